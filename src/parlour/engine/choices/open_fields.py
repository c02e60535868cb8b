"""`between` and `subset`: what stands in a move's field, in `options`, for many values at once."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import count, cycle, islice
from math import comb
from random import Random
from typing import Any, TypeVar, cast

from msgspec import Struct

from parlour.engine.play.display import as_json, as_plain_data
from parlour.flows.errors import FlowError

T = TypeVar("T")

_REMEMBERED = 32
_MARKS = 8
"""Into how many parts a long range, or the sizes of a subset, are cut for a spread."""


class Open(Struct, frozen=True):
    """The values that one field may take. None of its methods costs more when there are more."""

    def every(self) -> Iterator[Any]:
        raise NotImplementedError

    def is_more_than(self, count: int) -> bool:
        """True only if there are surely more values than that. It spares counting them."""
        return False

    def spread(self) -> Iterator[Any]:
        """The two extremes, then values from all over, without end. It is the same each time."""
        raise NotImplementedError

    def refusal(self, value: Any) -> str | None:
        """A sentence that says why `value` will not do."""
        raise NotImplementedError

    def described(self) -> dict[str, Any]:
        """As clients are told of it."""
        raise NotImplementedError


class Between(Open, frozen=True):
    values: range

    def every(self) -> Iterator[int]:
        return iter(self.values)

    def is_more_than(self, count: int) -> bool:
        return bool(self.values[count:])

    def spread(self) -> Iterator[int]:
        values = self.values
        last = (values[-1] - values[0]) // values.step
        return map(values.__getitem__, _remembered(_steps_in_a_range, last))

    def refusal(self, value: Any) -> str | None:
        values = self.values
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is int and value in values:
            return None
        steps = f", in steps of {values.step:,}" if values.step > 1 else ""
        return f"Choose a number from {values[0]:,} to {values[-1]:,}{steps}." if values else _NONE

    def described(self) -> dict[str, Any]:
        return {"between": [self.values[0], self.values[-1]], "step": self.values.step}


class Subset(Open, frozen=True):
    items: tuple[Any, ...]
    least: int
    most: int

    def alike(self) -> dict[bytes, list[Any]]:
        """The items, grouped by what a client would send for them."""
        groups: dict[bytes, list[Any]] = {}
        for item in self.items:
            groups.setdefault(as_json(item), []).append(item)
        return groups

    def every(self) -> Iterator[list[Any]]:
        groups = list(self.alike().values())
        items = [item for group in groups for item in group]
        # Where the next group starts, since taking a later twin instead gives nothing new.
        onward: list[int] = []
        for group in groups:
            onward += [len(onward) + len(group)] * len(group)
        for size in range(self.least, self.most + 1):
            places = list(range(size))
            while True:
                yield [items[place] for place in places]
                for turning in reversed(range(size)):
                    if (start := onward[places[turning]]) + size - turning <= len(items):
                        places[turning:] = range(start, start + size - turning)
                        break
                else:
                    break

    def is_more_than(self, count: int) -> bool:
        kinds = len(set(map(as_json, self.items)))
        return any(comb(kinds, size) > count for size in range(self.least, self.most + 1))

    def spread(self) -> Iterator[list[Any]]:
        items = self.items
        for places in _remembered(_places_in_a_subset, len(items), self.least, self.most):
            yield [items[place] for place in places]

    def refusal(self, value: Any) -> str | None:
        if self.least > self.most or not isinstance(value, list | tuple | set | frozenset):
            return _NONE
        if not self.least <= len(value) <= self.most:
            span = f"{self.least}" if self.least == self.most else f"{self.least} to {self.most}"
            return f"Choose {span}, not {len(value)}."
        left = self.alike()
        for item in value:
            if not (group := left.get(as_json(item))):
                return "Choose only from what is on offer, and each thing once."
            group.pop()
        return None

    def described(self) -> dict[str, Any]:
        return {"subset": as_plain_data([*self.items]), "least": self.least, "most": self.most}


class OneOf(Open, frozen=True):
    """The values of a `bool`, an enum or a `Literal`."""

    values: tuple[Any, ...]

    def every(self) -> Iterator[Any]:
        return iter(self.values)

    def spread(self) -> Iterator[Any]:
        yield from (self.values[0], self.values[-1])
        dice = Random(repr(self.values))
        while True:
            yield dice.choice(self.values)


def _steps_in_a_range(last: int) -> Iterator[int]:
    yield from (0, last, min(1, last), last - 1)
    yield from (last * mark // _MARKS for mark in range(1, _MARKS))
    dice = Random(0)
    while True:
        # Small amounts matter most, so each order of magnitude gets its share.
        yield dice.randint(0, last >> dice.randrange(last.bit_length() or 1))


def _places_in_a_subset(total: int, least: int, most: int) -> Iterator[list[int]]:
    # Runs of each size go round the items, so that every item is soon in one.
    round_the_items = cycle(range(total))
    for size in (least, most, *(least + (most - least) * mark // _MARKS for mark in range(_MARKS))):
        yield sorted(islice(round_the_items, size))
    dice = Random(0)
    for turn in count():
        size = min(least + 1 + turn % 3, most) if turn % 2 else dice.randint(least, most)
        yield sorted(dice.sample(range(total), size))


def _remembered(draws: Callable[..., Iterator[T]], *sizes: int) -> Iterator[T]:
    """`draws(*sizes)`. A search asks for the same first few again and again."""
    yield from _first_of(draws, *sizes)
    yield from islice(draws(*sizes), _REMEMBERED, None)


@lru_cache(maxsize=512)
def _first_of(draws: Callable[..., Iterator[Any]], *sizes: int) -> list[Any]:
    return [*islice(draws(*sizes), _REMEMBERED)]


_NONE = "That move is not allowed now."


def between(low: int, high: int, step: int = 1) -> int:
    """Leaves a number open in a wait's `options`, as in `Raise(to=between(20, 500))`.

    The player may choose `low`, `low + step` and so on, up to and including `high`.
    """
    if not all(type(each) is int for each in (low, high, step)) or step < 1:
        raise FlowError("between(low, high, step) takes whole numbers, and a step of 1 or more.")
    return cast(int, Between(range(low, high + 1, step)))


def subset(items: Iterable[T], least: int = 0, most: int | None = None) -> list[T]:
    """Leaves a list open in a wait's `options`, as in `Discard(cards=subset(hand, 2, 2))`.

    The player may choose from `least` to `most` of the items, each at most as often as it is given.
    """
    if type(least) is not int or not (most is None or type(most) is int):
        raise FlowError("subset(items, least, most) takes whole numbers for its sizes.")
    given = sorted(items, key=as_json) if isinstance(items, set | frozenset) else list(items)
    most = len(given) if most is None else min(most, len(given))
    return cast(list[T], Subset(tuple(given), max(least, 0), most))
