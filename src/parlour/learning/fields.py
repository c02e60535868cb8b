"""How one field of a move is chosen in small steps, each of which is an action."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from parlour.engine import Amounts, Between, Domain, Subset, as_json

MOST_PICKED = 100
"""A longer range than this is chosen by its digits."""

Steps = tuple[int, ...]
"""Action numbers, in the order in which they are taken."""


class FieldActions(ABC):
    """The run of action numbers by which one field of a move is chosen."""

    def __init__(self, name: str, first: int, labels: list[str]) -> None:
        self.name, self.labels = name, labels
        self.actions = range(first, first + len(labels))

    @abstractmethod
    def spell(self, value: Any) -> Steps | None:
        """The steps that choose `value`, or None if none do."""

    @abstractmethod
    def following(self, taken: Steps) -> Sequence[int]:
        """The actions that could come next. There are none once the field is filled."""

    def own(self, steps: Steps) -> Steps:
        """Those of a move's steps that belong to this field."""
        return tuple(step for step in steps if step in self.actions)

    def completions(self, domain: Domain, taken: Steps) -> Iterator[Any]:
        """Yields the values of `domain` whose steps begin with `taken`."""
        for value in domain.each():
            if (steps := self.spell(value)) and steps[: len(taken)] == taken:
                yield value


class Pick(FieldActions):
    """One of a few values, in one step."""

    def __init__(self, name: str, first: int, values: Iterable[Any]) -> None:
        texts = [*dict.fromkeys(map(as_json, values))]
        super().__init__(name, first, [text.decode() for text in texts])
        self._numbers = dict(zip(texts, self.actions, strict=True))

    def spell(self, value: Any) -> Steps | None:
        number = self._numbers.get(as_json(value))
        return None if number is None else (number,)

    def following(self, taken: Steps) -> Sequence[int]:
        return () if taken else self.actions


class Digits(FieldActions):
    """A number, a decimal digit at a time from the highest. Each place has ten actions."""

    def __init__(self, name: str, first: int, values: range) -> None:
        self._zero, self._last = min(values[0], 0), values[-1]
        self._places = [10**power for power in range(len(str(self._last - self._zero)))][::-1]
        labels = [f"+{digit}×{place}" for place in self._places for digit in range(10)]
        super().__init__(name, first, labels)

    def spell(self, value: Any) -> Steps | None:
        if type(value) is not int or not self._zero <= value <= self._last:
            return None
        places = zip(self.actions[::10], self._places, strict=True)
        return tuple(first + (value - self._zero) // place % 10 for first, place in places)

    def following(self, taken: Steps) -> Sequence[int]:
        return self.actions[10 * len(taken) :][:10]

    def completions(self, domain: Domain, taken: Steps) -> Iterator[Any]:
        if not isinstance(domain, Between):
            return super().completions(domain, taken)
        low, span = self._zero, 10 * self._places[0]
        for step, span in zip(taken, self._places, strict=False):
            low += (step - self.actions.start) % 10 * span
        values = domain.values
        start = max(values.start, low + (values.start - low) % values.step)
        return iter(range(start, min(values.stop, low + span, self._last + 1), values.step))


class Items(FieldActions):
    """A list, an item at a time, and then an action that ends it."""

    def __init__(self, name: str, first: int, items: Iterable[Any]) -> None:
        texts = [*dict.fromkeys(map(as_json, items))]
        super().__init__(name, first, [*(f"+{text.decode()}" for text in texts), "done"])
        self._numbers = dict(zip(texts, self.actions, strict=False))
        self._done = self.actions[-1]

    def spell(self, value: Any) -> Steps | None:
        if not isinstance(value, list | tuple | set | frozenset):
            return None
        try:
            steps = [self._numbers[as_json(item)] for item in value]
        except KeyError:
            return None
        return (*(steps if isinstance(value, list | tuple) else sorted(steps)), self._done)

    def following(self, taken: Steps) -> Sequence[int]:
        return () if self._done in taken else self.actions

    def completions(self, domain: Domain, taken: Steps) -> Iterator[Any]:
        """A subset's items may be taken in any order."""
        if not isinstance(domain, Subset):
            yield from super().completions(domain, taken)
            return
        left, chosen = [*domain.items], []
        numbers = [self._numbers.get(as_json(item)) for item in left]
        for step in taken:
            if step in numbers:
                chosen.append(left.pop(numbers.index(step)))
                numbers.remove(step)
            elif step != self._done:
                return
        room = min(domain.most - len(chosen), 0 if self._done in taken else len(left))
        for rest in Subset(tuple(left), max(domain.least - len(chosen), 0), room).each():
            yield chosen + rest


class Counts(FieldActions):
    """A dict of amounts, one key after another. Each key's count is chosen as a range's is."""

    def __init__(self, name: str, first: int, pattern: Amounts) -> None:
        self._pattern = pattern
        self._parts: dict[str, FieldActions] = {}
        labels: list[str] = []
        for key, limit in pattern.by_name.items():
            counts = Between(range(min(limit, pattern.most) + 1))
            part = self._parts[key] = field_for(key, first + len(labels), counts)
            labels += [f"{key}={label}" for label in part.labels]
        super().__init__(name, first, labels)

    def spell(self, value: Any) -> Steps | None:
        if not isinstance(value, Mapping):
            return None
        counts = self._pattern.completed(value).values()
        parts = [part.spell(n) for part, n in zip(self._parts.values(), counts, strict=True)]
        if None in parts or sum(counts) != sum(value.values()):  # It has a key that we lack.
            return None
        return tuple(step for part in parts for step in part or ())

    def following(self, taken: Steps) -> Sequence[int]:
        following = (part.following(part.own(taken)) for part in self._parts.values())
        return next(filter(None, following), ())

    def completions(self, domain: Domain, taken: Steps) -> Iterator[Any]:
        if not isinstance(domain, Amounts):
            return super().completions(domain, taken)
        limits = domain.by_name

        def counts(keys: list[str], total: int) -> Iterator[dict[str, int]]:
            if not keys:
                yield {}
                return
            (key, *later), part = keys, self._parts[keys[0]]
            least = max(domain.least - total - sum(limits.get(each, 0) for each in later), 0)
            room = Between(range(least, min(limits.get(key, 0), domain.most - total) + 1))
            for count in part.completions(room, part.own(taken)):
                yield from ({key: count, **rest} for rest in counts(later, total + count))

        return map(domain.completed, counts([*self._parts], 0))


def field_for(name: str, first: int, field: Domain) -> FieldActions:
    if isinstance(field, Subset):
        return Items(name, first, field.items)
    if isinstance(field, Amounts):
        return Counts(name, first, field)
    if isinstance(field, Between) and field.is_more_than(MOST_PICKED):
        return Digits(name, first, field.values)
    return Pick(name, first, field.each())
