"""What is counted of a batch of matches, and of all of them. Neither grows with their number."""

from collections import Counter, defaultdict

from msgspec import Struct, field

from parlour.kit.playtesting.choices import MoveTallies, Row
from parlour.kit.playtesting.naming import Name
from parlour.kit.playtesting.statistics import Sums

MOST_CRASHES = 10
_MOST_MEASURES = 2000
_MOST_ENDINGS = 200

Measure = tuple[str, str | int]
"""A kind of average, and which one: `("seat", 0)`, say, or `("event", "bought")`."""
Ending = tuple[str, str, str]
"""The outcome, the type of the last move, and that of the last event."""


class Crash(Struct):
    """A `Crash` stands for all the matches that failed at one place."""

    kind: str
    message: str
    detail: str
    index: int
    """The first of those matches."""
    games: int = 1


class Batch(Struct):
    """A `Batch` holds the totals of some matches. A worker sends it back."""

    games: int = 0
    measures: dict[Measure, list[float]] = {}
    """For each average, a total and the count to divide it by."""
    per_game: dict[Measure, float] = {}
    """The totals that are averaged over every match, and are zero where they are missing."""
    edges: dict[int, float] = {}
    """For each side, the sum of the squares of its result less the average side's."""
    lengths: Counter[int] = field(default_factory=Counter)
    first_of_length: dict[int, int] = {}
    margins: Counter[float] = field(default_factory=Counter)
    endings: Counter[Ending] = field(default_factory=Counter)
    extremes: dict[str, tuple[float, int]] = {}
    """The greatest margin and comeback, each with its match's index."""
    crashes: dict[str, Crash] = {}
    moves: dict[Name, Row] = {}
    options: Counter[str] = field(default_factory=Counter)
    teams: dict[str, list[int]] = {}
    seats: int = 0
    unlisted: set[str] = set()
    blind_spot: str | None = None

    def average(self, measure: Measure, total: float, count: float = 1) -> None:
        pair = self.measures.setdefault(measure, [0, 0])
        pair[0] += total
        pair[1] += count

    def count(self, measure: Measure, total: float) -> None:
        self.per_game[measure] = self.per_game.get(measure, 0) + total

    def extreme(self, kind: str, size: float, index: int) -> None:
        if size > self.extremes.get(kind, (0, 0))[0]:
            self.extremes[kind] = size, index

    def pair(self, measure: Measure) -> list[float]:
        """Gives a measure's total, and the count to divide it by."""
        if measure in self.measures or measure[0] in _OF_SOME_GAMES:
            return self.measures.get(measure, [0, 0])
        return [self.per_game.get(measure, 0), self.games]


_OF_SOME_GAMES = {"length", "margin", "lead", "led", "bot"}


class Averages(dict[Measure, Sums]):
    """`Averages` keeps the sums of each measure, over the batches of one run or of two."""

    def __init__(self, runs: int = 1) -> None:
        self._width = 2 * runs
        self._empty = Sums(self._width)
        """What a count that has been zero in every batch so far would have."""

    def add(self, *batches: Batch) -> None:
        for measure in [key for batch in batches for key in (*batch.measures, *batch.per_game)]:
            if measure not in self and len(self) < _MOST_MEASURES:
                is_of_all = measure[0] not in _OF_SOME_GAMES
                self[measure] = self._empty.copy() if is_of_all else Sums(self._width)
        for measure, sums in self.items():
            if any(row := [value for batch in batches for value in batch.pair(measure)]):
                sums.add(*row)
        self._empty.add(*(value for batch in batches for value in (0, batch.games)))

    def __missing__(self, measure: Measure) -> Sums:
        return Sums(self._width) if measure[0] in _OF_SOME_GAMES else self._empty


class Tally:
    """A `Tally` adds up the batches of one series under one variant. They must come in order."""

    def __init__(self) -> None:
        self.all = Batch()
        """The totals that need no interval."""
        self.averages = Averages()
        self.moves = MoveTallies()

    def add(self, batch: Batch) -> None:
        whole = self.all
        whole.games += batch.games
        whole.teams, whole.seats = batch.teams or whole.teams, max(batch.seats, whole.seats)
        whole.blind_spot = whole.blind_spot or batch.blind_spot
        for side, edge in batch.edges.items():
            whole.edges[side] = whole.edges.get(side, 0) + edge
        whole.unlisted |= batch.unlisted
        whole.lengths.update(batch.lengths)
        whole.margins.update(batch.margins)
        whole.options.update(batch.options)
        whole.first_of_length = batch.first_of_length | whole.first_of_length
        for ending, games in batch.endings.items():
            is_kept = ending in whole.endings or len(whole.endings) < _MOST_ENDINGS
            whole.endings[ending if is_kept else (ending[0], "", "")] += games
        for kind, (size, index) in batch.extremes.items():
            whole.extreme(kind, size, index)
        for place, crash in batch.crashes.items():
            if place in whole.crashes:
                whole.crashes[place].games += crash.games
            elif len(whole.crashes) < MOST_CRASHES:
                whole.crashes[place] = crash
        self.averages.add(batch)
        self.moves.add(batch.moves)

    def total(self, kind: str, which: str | int) -> int:
        """Gives the total of a count, such as the matches that a seat won."""
        return round(self.averages[kind, which].totals[0])


class Tallies:
    """`Tallies` holds all that a playtest has counted."""

    def __init__(self, variants: int) -> None:
        self.runs: list[defaultdict[str, Tally]] = [defaultdict(Tally) for _ in range(variants)]
        """For each variant, the tally of each series."""
        self.paired = [Averages(2) for _ in range(variants)]
        """For each variant, its batches side by side with the first variant's."""

    def add(self, series: str, batches: list[Batch]) -> None:
        for at, batch in enumerate(batches):
            self.runs[at][series].add(batch)
            if at and series == "main":
                self.paired[at].add(batch, batches[0])
