"""How far one team has come."""

from collections import Counter
from datetime import UTC, datetime
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct, field

from parlour.puzzles.errors import InvalidProgress
from parlour.puzzles.scenario import Scenario
from parlour.puzzles.shapes import quoted

MAX_GUESSES = 1_000_000

Moment = Annotated[datetime, Meta(tz=True)]


class Solve(Struct, frozen=True, forbid_unknown_fields=True):
    at: Moment
    skipped: bool = False


class Uncovered(Struct, frozen=True, forbid_unknown_fields=True):
    puzzle: str
    tier: int
    at: Moment
    pushed: bool = False


class Progress(Struct, frozen=True, forbid_unknown_fields=True):
    """A value: the engine gives a new one, and never changes this."""

    solved: dict[str, Solve] = field(default_factory=dict)
    opened: dict[str, Moment] = field(default_factory=dict)
    """The manual puzzles that the host has opened."""
    hints: tuple[Uncovered, ...] = ()
    guesses: dict[str, Annotated[int, Meta(ge=0, le=MAX_GUESSES)]] = field(default_factory=dict)

    def tier(self, puzzle: str) -> int:
        """How many of a puzzle's hints are uncovered."""
        return sum(each.puzzle == puzzle for each in self.hints)

    def to_dict(self) -> dict[str, Any]:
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
        return progress


def in_utc(moment: datetime) -> datetime:
    if moment.utcoffset() is None:
        raise ValueError("A time needs its zone, as in datetime.now(UTC).")
    return moment.astimezone(UTC)


def stamp(moment: datetime) -> str:
    return in_utc(moment).isoformat(timespec="microseconds")
