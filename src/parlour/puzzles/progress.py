"""How far one team has come."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct, field

from parlour.puzzles.errors import InvalidProgress
from parlour.puzzles.graph import solving_order
from parlour.puzzles.scenario import Scenario
from parlour.puzzles.shapes import quoted

MAX_GUESSES = 1_000_000
_MAPS = ("solved", "opened", "guesses")

AwareTime = Annotated[datetime, Meta(tz=True)]


class Solve(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Solve` records when a puzzle was solved or skipped."""

    at: AwareTime
    skipped: bool = False


class Uncovered(Struct, frozen=True, forbid_unknown_fields=True):
    """An `Uncovered` records that a team was shown one hint."""

    puzzle: str
    tier: int
    at: AwareTime
    pushed: bool = False


class Progress(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Progress` is how far one team has come. It never changes: the engine returns a new one."""

    solved: dict[str, Solve] = field(default_factory=dict)
    """Each solved puzzle by its id, with the time `at` and whether it was `skipped`."""
    opened: dict[str, AwareTime] = field(default_factory=dict)
    """When each manual puzzle was opened by the host."""
    hints: tuple[Uncovered, ...] = ()
    """The hints that have been uncovered, in order."""
    guesses: dict[str, Annotated[int, Meta(ge=0, le=MAX_GUESSES)]] = field(default_factory=dict)
    """How many guesses each puzzle has had."""

    def tier(self, puzzle: str) -> int:
        """Returns how many of a puzzle's hints are uncovered."""
        return self.tiers()[puzzle]

    def tiers(self) -> Counter[str]:
        """Returns the `tier` of every puzzle, by id, in the time that one takes."""
        return Counter([each.puzzle for each in self.hints])

    def to_dict(self) -> dict[str, Any]:
        """Returns the progress as plain JSON, for your own database."""
        return {
            "solved": {
                puzzle: {"at": stamp(solve.at), "skipped": solve.skipped}
                for puzzle, solve in self.solved.items()
            },
            "opened": {puzzle: stamp(at) for puzzle, at in self.opened.items()},
            "hints": [
                {**msgspec.structs.asdict(each), "at": stamp(each.at)} for each in self.hints
            ],
            "guesses": dict(self.guesses),
        }

    @classmethod
    def from_dict(cls, scenario: Scenario, values: object) -> Self:
        """Reads what `to_dict` wrote. Raises `InvalidProgress` if no play could have led to it."""
        if isinstance(values, Mapping):  # PHP writes an empty map as [].
            values = {k: {} if k in _MAPS and v == [] else v for k, v in values.items()}
        try:
            progress = msgspec.convert(values, cls)
            progress.to_dict()  # A time at the very end of the calendar may have no UTC form.
        except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
            raise InvalidProgress(f"This progress is malformed: {error}.") from None
        hinted = [each.puzzle for each in progress.hints]
        known = set(scenario.order())
        for puzzle in (*progress.solved, *progress.opened, *hinted, *progress.guesses):
            if puzzle not in known:
                raise InvalidProgress(f"{scenario.id} has no puzzle {quoted(puzzle)}.")
        tiers: Counter[str] = Counter()
        for each in progress.hints:
            tiers[each.puzzle] += 1
            if each.tier != tiers[each.puzzle]:
                raise InvalidProgress(f"The hints of {each.puzzle} are out of order.")
            if each.tier > len(scenario.puzzle(each.puzzle).hints):
                raise InvalidProgress(f"{each.puzzle} has no hint {each.tier}.")
        _check_unlocks(scenario, progress)
        return progress


def _check_unlocks(scenario: Scenario, progress: Progress) -> None:
    """Refuses progress at a locked puzzle. It ignores times and order, which are unreliable."""
    for puzzle in progress.opened:
        if not scenario.puzzle(puzzle).unlock.manual:
            raise InvalidProgress(f"{puzzle} was opened by the host, but it is not manual.")
    let_in = [p for p in scenario.puzzles if not p.unlock.manual or p.id in progress.opened]
    # From nothing upwards, so that two solves cannot each count as the other's key.
    earned = set(solving_order([each for each in let_in if each.id in progress.solved]))
    unlocked = {each.id for each in let_in if each.unlock.is_met(earned)}
    for deed, puzzles in [
        ("solved", progress.solved),
        ("given a hint", [each.puzzle for each in progress.hints]),
        ("guessed at", [each for each, count in progress.guesses.items() if count]),
    ]:
        if locked := sorted(set(puzzles) - unlocked):
            raise InvalidProgress(f"{locked[0]} was {deed}, but it is locked.")


def in_utc(moment: datetime) -> datetime:
    if moment.utcoffset() is None:
        raise ValueError("A time needs its zone, as in datetime.now(UTC).")
    return moment.astimezone(UTC)


def stamp(moment: datetime) -> str:
    return in_utc(moment).isoformat(timespec="microseconds")
