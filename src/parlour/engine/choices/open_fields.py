"""The ways in which an author leaves a field of a move open: `between`, `subset` and `amounts`.

To add another, write a subclass of `Domain`, and list it in `DOMAINS` and its function in
`OPENERS`. Lists of moves, bots and saves need nothing more.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count, cycle, islice
from math import comb, prod
from random import Random
from typing import Any, Self, TypeVar, cast

from parlour.engine.choices.amounts import Amounts, amounts
from parlour.engine.choices.domain import NO_VALUES, Domain, remembered
from parlour.engine.play.display import as_json, as_plain_data
from parlour.engine.rules.text import Text
from parlour.flows.errors import FlowError

T = TypeVar("T")

MOST_SPELT_OUT = 100
"""An open move that stands for more moves than this is listed as a spread."""
_MARKS = 8
"""Into how many parts a long range, or the sizes of a subset, are cut for a spread."""


class Between(Domain, frozen=True):
    """A range of whole numbers."""

    keys = {"between", "step"}
    values: range

    def each(self) -> Iterator[int]:
        return iter(self.values)

    def is_more_than(self, count: int) -> bool:
        return bool(self.values[count:])

    def spread(self) -> Iterator[int]:
        values = self.values
        last = (values[-1] - values[0]) // values.step
        return map(values.__getitem__, remembered(_steps_in_a_range, last))

    def refusal(self, value: Any) -> str | None:
        values = self.values
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is int and value in values:
            return None
        if not values:
            return NO_VALUES
        ends = {"low": values[0], "high": values[-1], "step": values.step}
        if values.step > 1:
            return Text("Choose a number from {low:,} to {high:,}, in steps of {step:,}.", **ends)
        return Text("Choose a number from {low:,} to {high:,}.", **ends)

    def sample(self, dice: Random) -> int:
        return dice.randrange(self.values[0], self.values[-1] + 1, self.values.step)

    def sample_near(self, value: int, dice: Random) -> int:
        """Each order of magnitude is as likely a distance as the next."""
        low, high, step = self.values[0], self.values[-1], self.values.step
        longest = 1 << dice.randrange(((high - low) // step).bit_length() or 1)
        distance = step * dice.randint(longest // 2 + 1, longest)
        return min(max(value + dice.choice((-distance, distance)), low), high)

    def describe(self) -> dict[str, Any]:
        return {"between": [self.values[0], self.values[-1]], "step": self.values.step}

    @classmethod
    def from_description(cls, described: Mapping[str, Any]) -> Self:
        low, high = described["between"]
        return cls(range(low, high + 1, described["step"]))

    @property
    def in_words(self) -> str:
        low, high, step = self.values[0], self.values[-1], self.values.step
        if step > 1:
            return Text("{low:,} to {high:,}, in steps of {step:,}", low=low, high=high, step=step)
        return Text("{low:,} to {high:,}", low=low, high=high)


class Subset(Domain, frozen=True):
    """The lists of `least` to `most` of some items."""

    keys = {"subset", "least", "most"}
    items: tuple[Any, ...]
    least: int
    most: int

    def alike(self) -> dict[bytes, list[Any]]:
        """The items, grouped by what a client would send for them."""
        groups: dict[bytes, list[Any]] = {}
        for item in self.items:
            groups.setdefault(as_json(item), []).append(item)
        return groups

    def each(self) -> Iterator[list[Any]]:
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
        for places in remembered(_places_in_a_subset, len(items), self.least, self.most):
            yield [items[place] for place in places]

    def refusal(self, value: Any) -> str | None:
        if self.least > self.most or not isinstance(value, list | tuple | set | frozenset):
            return NO_VALUES
        if not self.least <= len(value) <= self.most:
            counts = {"least": self.least, "most": self.most, "n": len(value)}
            if self.least == self.most:
                return Text("Choose {most}, not {n}.", **counts)
            return Text("Choose {least} to {most}, not {n}.", **counts)
        left = self.alike()
        for item in value:
            if not (group := left.get(as_json(item))):
                return Text("Choose only from what is on offer, and each thing once.")
            group.pop()
        return None

    def sample(self, dice: Random) -> list[Any]:
        places = dice.sample(range(len(self.items)), dice.randint(self.least, self.most))
        return [self.items[place] for place in sorted(places)]

    def sample_near(self, value: Sequence[Any], dice: Random) -> list[Any]:
        """It adds an item, drops one or exchanges one, and keeps the order of `items`."""
        wanted = Counter(map(as_json, value))
        inside: list[int] = []
        outside: list[int] = []
        for place, text in enumerate(map(as_json, self.items)):
            (inside if wanted[text] > 0 else outside).append(place)
            wanted[text] -= 1
        room = range(self.least - len(inside), self.most - len(inside) + 1)
        changes = [pair for pair in ((0, 1), (1, 0), (1, 1)) if pair[0] - pair[1] in room]
        more, fewer = dice.choice(changes or [(0, 0)])
        kept = dice.sample(inside, max(len(inside) - fewer, 0))
        added = dice.sample(outside, min(more, len(outside)))
        return [self.items[place] for place in sorted(kept + added)]

    def describe(self) -> dict[str, Any]:
        return {"subset": as_plain_data([*self.items]), "least": self.least, "most": self.most}

    @classmethod
    def from_description(cls, described: Mapping[str, Any]) -> Self:
        return cls(tuple(described["subset"]), described["least"], described["most"])

    @property
    def in_words(self) -> str:
        return self.instruction.removeprefix("Choose ").removesuffix(".")

    @property
    def instruction(self) -> Text:
        """The limits as a whole sentence."""
        least, most = self.least, self.most
        if least == most:
            return Text("Choose {n}.", n=most) if most else Text("Choose none.")
        if most == len(self.items) and least:
            return Text("Choose at least {n}.", n=least)
        if most == len(self.items):
            return Text("Choose any number, or none.")
        if least:
            return Text("Choose {least} to {most}.", least=least, most=most)
        return Text("Choose up to {n}, or none.", n=most)


class OneOf(Domain, frozen=True):
    """The values of a `bool`, an enum or a `Literal`. Only the engine makes one."""

    values: tuple[Any, ...]

    def __contains__(self, value: Any) -> bool:
        return value in self.values

    def each(self) -> Iterator[Any]:
        return iter(self.values)

    def spread(self) -> Iterator[Any]:
        yield from (self.values[0], self.values[-1])
        dice = Random(repr(self.values))
        while True:
            yield dice.choice(self.values)


DOMAINS = (Between, Subset, Amounts)
"""The domains that authors can make. A save names each by its class, as in `parlour.Between`."""


def domains_in(choice: Mapping[str, Any]) -> dict[str, Domain]:
    """Gives the open fields of one of a seat's `choices`, which is in its JSON form."""
    return {
        name: kind.from_description(value)
        for name, value in choice.items()
        if isinstance(value, dict)
        for kind in DOMAINS
        if value.keys() == kind.keys
    }


def values_if_few(
    domains: Collection[Domain], most: int = MOST_SPELT_OUT
) -> list[list[Any]] | None:
    """Lists each domain's values, or gives None if they combine in more than `most` ways."""
    if any(domain.is_more_than(most) for domain in domains):
        return None
    values = [[*islice(domain.each(), most + 1)] for domain in domains]
    return None if prod(map(len, values)) > most else values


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


OPENERS = (between, subset, amounts)
"""The functions that make those domains, in the same order."""
