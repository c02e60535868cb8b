"""`amounts` leaves a dict of counts open, such as the goods in a trade."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from functools import lru_cache
from itertools import accumulate, count, islice
from random import Random
from typing import Any, Self, TypeVar, cast

from parlour.engine.choices.domain import NO_VALUES, Domain, remembered
from parlour.engine.rules.text import Text
from parlour.flows.errors import FlowError

K = TypeVar("K")


class Amounts(Domain, frozen=True):
    """The dicts that have up to so many of each key, and from `least` to `most` in all."""

    keys = {"amounts", "least", "most"}
    kinds: tuple[Any, ...]
    """The dict's keys, as the author gave them."""
    limits: tuple[int, ...]
    least: int
    most: int

    @property
    def by_name(self) -> dict[str, int]:
        """Each key's limit, by the key as JSON spells it."""
        return dict(zip(map(_name_of, self.kinds), self.limits, strict=True))

    def refusal(self, value: Any) -> str | None:
        if self.least > self.most or not isinstance(value, Mapping):
            return NO_VALUES
        limits = self.by_name
        for kind, amount in value.items():
            if type(amount) is not int or amount < 0:
                return Text("Each amount is a whole number, from 0 up.")
            if amount and (name := _name_of(kind)) not in limits:
                return Text("Choose only from what is on offer.")
            if amount and amount > limits[name]:
                return Text(
                    "Choose at most {most:,} of {name}, not {n:,}.",
                    most=limits[name],
                    name=name,
                    n=amount,
                )
        if self.least <= (total := sum(value.values())) <= self.most:
            return None
        if self.least == self.most:
            return Text("Choose {most:,} in all, not {n:,}.", most=self.most, n=total)
        return Text(
            "Choose {least:,} to {most:,} in all, not {n:,}.",
            least=self.least,
            most=self.most,
            n=total,
        )

    def completed(self, value: Mapping[Any, int]) -> dict[Any, int]:
        given = {_name_of(kind): amount for kind, amount in value.items()}
        return {kind: given.get(_name_of(kind), 0) for kind in self.kinds}

    def each(self) -> Iterator[dict[Any, int]]:
        limits, counts, start = self.limits, [0] * len(self.limits), 0
        while self.least <= self.most:
            # From `start` on, it takes the fewest that reach `least`, and from the last keys.
            short = self.least - sum(counts[:start])
            for at in reversed(range(start, len(limits))):
                counts[at] = max(min(short, limits[at]), 0)
                short -= counts[at]
            yield self._of(counts)
            totals = enumerate(accumulate(counts))
            can_grow = [at for at, total in totals if total < self.most and counts[at] < limits[at]]
            if not can_grow:
                return
            counts[can_grow[-1]] += 1
            start = can_grow[-1] + 1

    def is_more_than(self, count: int) -> bool:
        return _is_more_than(self.limits, self.least, self.most, count)

    def spread(self) -> Iterator[dict[Any, int]]:
        return map(self._of, remembered(_spread, self.limits, self.least, self.most))

    def sample(self, dice: Random) -> dict[Any, int]:
        return self._of(_shared_out(self.limits, dice.randint(self.least, self.most), dice))

    def sample_near(self, value: Mapping[Any, int], dice: Random) -> dict[Any, int]:
        """It adds one, drops one or exchanges one."""
        counts = [*self.completed(value).values()]
        room = range(self.least - sum(counts), self.most - sum(counts) + 1)
        changes = [each for each in ((1,), (-1,), (-1, 1)) if sum(each) in room]
        for change in dice.choice(changes or [()]):
            places = [at for at, n in enumerate(counts) if 0 <= n + change <= self.limits[at]]
            if not places:
                break
            counts[dice.choice(places)] += change
        return self._of(counts)

    def describe(self) -> dict[str, Any]:
        return {"amounts": self.by_name, "least": self.least, "most": self.most}

    @classmethod
    def from_description(cls, described: Mapping[str, Any]) -> Self:
        limits = described["amounts"]
        return cls((*limits,), (*limits.values(),), described["least"], described["most"])

    @property
    def in_words(self) -> str:
        if self.least == self.most:
            return Text("{most:,} in all", most=self.most)
        if self.least:
            return Text("{least:,} to {most:,} in all", least=self.least, most=self.most)
        return Text("up to {most:,} in all", most=self.most)

    def _of(self, counts: Sequence[int]) -> dict[Any, int]:
        return dict(zip(self.kinds, counts, strict=True))


def _name_of(kind: object) -> str:
    return str(kind.value if isinstance(kind, Enum) else kind)


@lru_cache(maxsize=512)
def _is_more_than(limits: tuple[int, ...], least: int, most: int, count: int) -> bool:
    values = Amounts((*range(len(limits)),), limits, least, most).each()
    return next(islice(values, count, None), None) is not None


def _shared_out(limits: Sequence[int], total: int, dice: Random) -> list[int]:
    counts, room = [0] * len(limits), sum(limits)
    for at in dice.sample(range(len(limits)), len(limits)):
        room -= limits[at]
        counts[at] = dice.randint(max(total - room, 0), min(total, limits[at]))
        total -= counts[at]
    return counts


def _spread(limits: tuple[int, ...], least: int, most: int) -> Iterator[list[int]]:
    dice = Random(0)
    yield from (_shared_out(limits, total, dice) for total in (least, most))
    few = max(least, 1)
    for at, limit in enumerate(limits):
        if few <= min(limit, most):
            yield [few * (each == at) for each in range(len(limits))]
    for turn in count():
        if turn % 6 == 0:
            yield _shared_out(limits, dice.randint(least, most), dice)
            continue
        # A few of one kind matter most, and two such seldom overlap, as a trade's sides must not.
        counts, total = [0] * len(limits), min(few + int(dice.random() * 4), most)
        for step in range(start := int(dice.random() * len(limits)), start + len(limits)):
            at = step % len(limits)
            counts[at] = min(total, limits[at])
            total -= counts[at]
        yield counts


def amounts(limits: Mapping[K, int], least: int = 0, most: int | None = None) -> dict[K, int]:
    """Leaves a dict open in a wait's `options`, as in `Give(goods=amounts(hand, least=1))`.

    The player may choose from 0 up to `limits[key]` of each key, and from `least` to `most` in all.
    A key that they leave out counts as 0, and the rules get every key. The keys are text, whole
    numbers or members of an enum.
    """
    if not isinstance(limits, Mapping) or not all(isinstance(x, str | int | Enum) for x in limits):
        raise FlowError('amounts takes a dict of limits, as in amounts({"wood": 3, "ore": 1}).')
    if not all(type(each) is int for each in (*limits.values(), least, most or 0)):
        raise FlowError("amounts(limits, least, most) takes whole numbers for its limits.")
    counts = tuple(max(each, 0) for each in limits.values())
    most = sum(counts) if most is None else min(most, sum(counts))
    return cast(dict[K, int], Amounts(tuple(limits), counts, max(least, 0), most))
