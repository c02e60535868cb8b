"""Estimates and their intervals.

The moves of one match depend on each other, so no figure here treats them as separate trials. The
unit is a batch of whole matches, and an error is the spread between batches.
"""

from collections.abc import Sequence
from copy import deepcopy
from math import copysign, expm1, inf, log1p, sqrt
from statistics import NormalDist
from typing import Any

from msgspec import Struct

FEWEST_BATCHES = 10
"""With fewer, the spread between them is itself too unsure to support a finding."""

_NORMAL = NormalDist()
_Z_95 = _NORMAL.inv_cdf(0.975)


def as_z(t: float, freedom: int) -> float:
    """Gives the normal deviate that is as rare as this Student's t, by Wallace's approximation."""
    return copysign(_shrink(freedom) * sqrt(freedom * log1p(t * t / freedom)), t)


def t_for_95(freedom: int) -> float:
    """Gives the errors that a 95% interval reaches to each side."""
    return sqrt(freedom * expm1((_Z_95 / _shrink(freedom)) ** 2 / freedom))


def _shrink(freedom: int) -> float:
    return (8 * freedom + 1) / (8 * freedom + 3)


def chance_of(z: float) -> float:
    """Gives the chance of a normal deviate so far from zero, on either side."""
    return 2 * _NORMAL.cdf(-abs(z))


class Estimate(Struct, frozen=True):
    """An `Estimate` is a figure, with its standard error and the batches that it rests on."""

    value: float
    error: float
    batches: int

    @property
    def interval(self) -> list[float] | None:
        """The 95% interval, or None if one batch is all that there is."""
        if self.batches < 2:
            return None
        reach = t_for_95(self.batches - 1) * self.error
        return [round(self.value - reach, 4), round(self.value + reach, 4)]

    def chance(self, among: int = 1) -> float:
        """Gives the chance that luck would put any of `among` such figures so far from zero."""
        if self.batches < FEWEST_BATCHES or not self.value:
            return 1.0
        # If every batch agrees exactly, the evidence is that of so many tosses of a coin.
        by_signs = 2 * 0.5**self.batches
        t = self.value / self.error if self.error else inf
        return min(1.0, among * max(chance_of(as_z(t, self.batches - 1)), by_signs))

    def minus(self, other: "Estimate") -> "Estimate":
        """Gives the difference from an estimate that is taken to be independent."""
        error = sqrt(self.error**2 + other.error**2)
        return Estimate(self.value - other.value, error, min(self.batches, other.batches))

    def as_json(self, name: str = "mean") -> dict[str, Any]:
        return {name: round(self.value, 4), "interval": self.interval}


class Sums:
    """A `Sums` adds up a row of totals from each batch, and the products that their spread needs.

    Its size is fixed, however many batches it is given.
    """

    __slots__ = ("_products", "batches", "totals")

    def __init__(self, width: int = 2) -> None:
        self.batches = 0
        self.totals = [0.0] * width
        self._products = [[0.0] * width for _ in range(width)]

    def add(self, *row: float) -> None:
        self.batches += 1
        for at, value in enumerate(row):
            if value:
                self.totals[at] += value
                products = self._products[at]
                for other, factor in enumerate(row):
                    products[other] += value * factor

    def copy(self) -> "Sums":
        return deepcopy(self)

    def ratio(self) -> Estimate:
        """Gives the first total over the second, such as moves over matches."""
        top, bottom = self.totals[:2]
        mean = top / bottom if bottom else 0.0
        return self._estimate(mean, [1 / bottom, -mean / bottom] if bottom else [])

    def difference(self) -> Estimate:
        """Gives the first total over the second, less the third over the fourth."""
        a, b, c, d = self.totals
        if not b or not d:
            return Estimate(0.0, 0.0, 0)
        return self._estimate(a / b - c / d, [1 / b, -a / b / b, -1 / d, c / d / d])

    def _estimate(self, value: float, slopes: Sequence[float]) -> Estimate:
        """`slopes` say how the value moves with each total. This is the delta method."""
        places = list(enumerate(slopes))
        spread = sum(x * y * self._products[i][j] for i, x in places for j, y in places)
        count = self.batches
        return Estimate(value, sqrt(max(spread, 0) * count / max(count - 1, 1)), count)


def quantile(counts: dict[Any, int], share: float) -> Any:
    """Gives the least value that this share of those counted do not exceed, or None."""
    wanted, seen = share * sum(counts.values()), 0
    for value in sorted(counts):
        if (seen := seen + counts[value]) >= wanted:
            return value
    return None
