"""Counts how often each move is offered and taken, and how those who take it or pass fare.

Where a move is picked at random from `n`, and `k` of those are the same move, each seat that passes
it over counts as `k / (n - k)` of a seat. The passers then weigh as much as the takers in every
kind of position, so a move that only leaders are offered is set against leaders alone.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from math import sqrt

from msgspec import Struct
from msgspec.structs import replace

from parlour.kit.playtesting.naming import MOST_OF_A_TYPE, Name, Numbering, the_rest
from parlour.kit.playtesting.statistics import FEWEST_BATCHES, Estimate, Sums

FEWEST_TIMES = 20
"""How often a move must be taken, and passed over, before anything is said of its worth."""

Decision = tuple[int, list[int], int]
"""A seat, the numbers of the moves that it was offered, and the place of the one that it took."""


class Row(Struct):
    """A `Row` is one move's totals in one batch."""

    offered: int = 0
    taken: int = 0
    forced: int = 0
    """The times that there was no other move. They count as offered and taken, and no further."""
    takers_won: int = 0
    passers: float = 0
    passers_won: float = 0


class Choices:
    """A `Choices` counts the decisions of one batch. This is the hot path of a playtest."""

    def __init__(self) -> None:
        self.numbering = Numbering()
        # Each is by whether the seat won. A complex number adds a count and a weight in one go.
        self._offered: list[list[complex]] = [[], []]
        self._taken: list[list[complex]] = [[], []]
        self._forced: defaultdict[int, int] = defaultdict(int)
        self._widths: defaultdict[int, int] = defaultdict(int)

    def add(self, decisions: Iterable[Decision], winners: Collection[int]) -> None:
        if more := len(self.numbering.names) - len(self._taken[0]):
            for totals in (*self._offered, *self._taken):
                totals += [0j] * more
        all_offered, all_taken, widths = self._offered, self._taken, self._widths
        for seat, numbers, at in decisions:
            won, took, count = seat in winners, numbers[at], len(numbers)
            offered, different = all_offered[won], set(numbers)
            widths[took] += count
            if len(different) == 1:
                self._forced[took] += 1
                continue
            once = 1 + 1j / (count - 1)
            for number in different:
                offered[number] += once
            if len(different) < count:
                copies = Counter(numbers)
                for number, each in copies.most_common(count - len(different)):
                    offered[number] += 1 + 1j * each / (count - each) - once
                once = 1 + 1j * copies[took] / (count - copies[took])
            all_taken[won][took] += once

    def rows(self) -> dict[Name, Row]:
        rows = {}
        for number, name in enumerate(self.numbering.names[: len(self._taken[0])]):
            lost, won = self._taken[0][number], self._taken[1][number]
            passed_won = self._offered[1][number] - won
            passed = self._offered[0][number] - lost + passed_won
            forced = self._forced[number]
            taken = round(lost.real + won.real) + forced
            if offered := taken + round(passed.real):
                weights = round(passed.imag, 9), round(passed_won.imag, 9)
                rows[name] = Row(offered, taken, forced, round(won.real), *weights)
        return rows

    def options_by_wait(self) -> Counter[str]:
        """Gives the number of moves that were listed, over all of each wait's decisions."""
        options: Counter[str] = Counter()
        for number, width in self._widths.items():
            options[self.numbering.names[number][0]] += width
        return options


class MoveTally:
    """A `MoveTally` is one move's totals over every batch."""

    __slots__ = ("forced", "offered", "sums", "taken")

    def __init__(self) -> None:
        self.offered = self.taken = self.forced = 0
        self.sums = Sums(4)

    def add(self, row: Row) -> None:
        self.offered += row.offered
        self.taken += row.taken
        self.forced += row.forced
        if row.offered > row.forced:
            self.sums.add(row.takers_won, row.taken - row.forced, row.passers_won, row.passers)

    @property
    def shares(self) -> tuple[float | None, float | None]:
        """The share that won of those who chose it, and of those who passed it over."""
        takers_won, takers, passers_won, passers = self.sums.totals
        return takers_won / takers if takers else None, passers_won / passers if passers else None

    def effect(self) -> Estimate | None:
        """Gives what taking it adds to the chance of winning, if it was always taken at random."""
        chosen, passed = self.taken - self.forced, self.offered - self.taken
        took, passed_over = self.shares
        if min(chosen, passed) < FEWEST_TIMES or self.sums.batches < FEWEST_BATCHES:
            return None
        # A few takers who all lose show no spread, so the error is at least that of coin tosses.
        mean = ((took or 0) + (passed_over or 0)) / 2
        least = sqrt(max(mean * (1 - mean), 0) * (1 / chosen + 1 / passed))
        found = self.sums.difference()
        return replace(found, error=max(found.error, least))


class MoveTallies(dict[Name, MoveTally]):
    """`MoveTallies` holds a bounded number of moves. Those that come later are counted together."""

    def __init__(self) -> None:
        self._sizes: Counter[tuple[str, str]] = Counter()

    def add(self, rows: dict[Name, Row]) -> None:
        for name, row in rows.items():
            if name not in self and self._sizes[name[:2]] >= MOST_OF_A_TYPE:
                name = the_rest(*name[:2])
            if name not in self:
                self[name] = MoveTally()
                self._sizes[name[:2]] += 1
            self[name].add(row)
