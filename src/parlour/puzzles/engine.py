"""The rules of play. Nothing here reads a clock or stores anything."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from parlour import Text
from parlour.puzzles.answers import Outcome
from parlour.puzzles.errors import InvalidTeam, PuzzleRefused
from parlour.puzzles.limiter import Limiter, WindowLimiter
from parlour.puzzles.parts import Hint, Puzzle
from parlour.puzzles.progress import MAX_GUESSES, Progress, Solve, Uncovered, in_utc, stamp
from parlour.puzzles.scenario import Scenario


class Status(StrEnum):
    """A `Status` is where a team stands with one puzzle. Each equals its string."""

    LOCKED = "locked"
    """The team cannot play it yet."""
    OPEN = "open"
    """The team may guess, and ask for hints."""
    SOLVED = "solved"
    """The team has solved it, or it was skipped."""


class Step(Struct, frozen=True):
    """A `Step` says what one action changed in a team's progress."""

    progress: Progress
    """The team's progress after the step."""
    opened: tuple[str, ...] = ()
    """The puzzles that this step opened, in the scenario's `order()`."""
    completed: bool = False
    """Whether this is the one step that ends the scenario. What is open can still be played."""


class GuessResult(Step, frozen=True, kw_only=True):
    """A `GuessResult` is the `Step` that a guess made, with these fields besides."""

    outcome: Outcome
    """How the guess was judged, or that it was throttled."""
    message: str | None = None
    """The message for a guess that is nearly right."""
    retry_after: timedelta | None = None
    """How long a throttled team must wait."""


class HintResult(Struct, frozen=True):
    """A `HintResult` says which hint a team has uncovered."""

    hint: Hint
    """The `Hint`."""
    tier: int
    """Its place among the puzzle's hints, from 1."""
    left: int
    """How many hints the puzzle still has."""
    pushed: bool
    """Whether the hint was given without the team's asking."""
    progress: Progress
    """The team's progress after the hint."""


class PuzzleEngine:
    """A `PuzzleEngine` plays one scenario, for any number of teams.

    Each action takes a team's `Progress` and a puzzle's id, and its result has the next `progress`.
    Storing that, and letting one of two racing writes win, is the caller's job. The engine adds up
    no penalties. `now` is an aware `datetime`.

    >>> from datetime import UTC, datetime
    >>> engine = PuzzleEngine(Scenario("vault", [Puzzle("city", "The postcard", ["Łódź"])]))
    >>> engine.guess(Progress(), "city", "lodz", team="red", now=datetime.now(UTC)).completed
    True

    Args:
        scenario: The `Scenario` to play.
        limiter: What counts each team's attempts. By default, a `WindowLimiter`.
    """

    def __init__(self, scenario: Scenario, limiter: Limiter | None = None) -> None:
        self.scenario = scenario
        self.limiter = WindowLimiter() if limiter is None else limiter

    def status(self, progress: Progress, puzzle: str) -> Status:
        """Returns whether a puzzle is locked, open or solved."""
        unlock = self.scenario.puzzle(puzzle).unlock
        if puzzle in progress.solved:
            return Status.SOLVED
        is_open = puzzle in progress.opened if unlock.manual else unlock.is_met(progress.solved)
        return Status.OPEN if is_open else Status.LOCKED

    def require_open(self, progress: Progress, puzzle: str) -> Puzzle:
        """Returns the `Puzzle` if it is open, or else raises `PuzzleRefused`."""
        status = self.status(progress, puzzle)
        if status is Status.LOCKED:
            raise PuzzleRefused("locked", Text("That puzzle is still locked."))
        if status is Status.SOLVED:
            raise PuzzleRefused("solved", Text("That puzzle is already solved."))
        return self.scenario.puzzle(puzzle)

    def guess(
        self, progress: Progress, puzzle: str, text: str, *, team: str, now: datetime
    ) -> GuessResult:
        """Spends one of the team's attempts on a guess, and returns a `GuessResult`."""
        key, now = self._key(team, puzzle), in_utc(now)
        self.require_open(progress, puzzle)
        if (wait := self.limiter.spend(key, now)) is not None:
            return GuessResult(progress, outcome=Outcome.THROTTLED, retry_after=wait)
        judged = self.scenario.check(puzzle, text)
        count = min(progress.guesses.get(puzzle, 0) + 1, MAX_GUESSES)
        step = Step(replace(progress, guesses={**progress.guesses, puzzle: count}))
        if judged.outcome is Outcome.CORRECT:
            step = self._solve(step.progress, puzzle, Solve(now))
        return GuessResult(
            step.progress,
            step.opened,
            step.completed,
            outcome=judged.outcome,
            message=judged.message,
        )

    def retry_after(self, puzzle: str, *, team: str, now: datetime) -> timedelta | None:
        """Returns how long a throttled team must wait, or `None`. It spends nothing."""
        return self.limiter.wait(self._key(team, puzzle), in_utc(now))

    def hint(
        self, progress: Progress, puzzle: str, *, now: datetime, pushed: bool = False
    ) -> HintResult:
        """Uncovers a puzzle's next hint, and returns a `HintResult`."""
        hints = self.require_open(progress, puzzle).hints
        tier = progress.tier(puzzle) + 1
        if tier > len(hints):
            raise PuzzleRefused("no_hints_left", Text("That puzzle has no more hints."))
        uncovered = (*progress.hints, Uncovered(puzzle, tier, in_utc(now), pushed))
        after = replace(progress, hints=uncovered)
        return HintResult(hints[tier - 1], tier, len(hints) - tier, pushed, after)

    def push_hints(
        self, progress: Progress, tiers: Mapping[str, int], *, now: datetime
    ) -> Progress:
        """Uncovers, unasked, the hints of several puzzles up to these tiers, by puzzle id."""
        before, at, uncovered = progress.tiers(), in_utc(now), [*progress.hints]
        for puzzle, last in tiers.items():
            if last > len(self.require_open(progress, puzzle).hints):
                raise PuzzleRefused("no_hints_left", Text("That puzzle has no more hints."))
            uncovered += [Uncovered(puzzle, n + 1, at, True) for n in range(before[puzzle], last)]
        return replace(progress, hints=tuple(uncovered))

    def open(self, progress: Progress, puzzle: str, *, now: datetime) -> Step:
        """Opens a manual puzzle, and returns the `Step`."""
        if not self.scenario.puzzle(puzzle).unlock.manual:
            raise PuzzleRefused("not_manual", Text("That puzzle is not one that the host opens."))
        if self.status(progress, puzzle) is not Status.LOCKED:
            raise PuzzleRefused("already_open", Text("That puzzle has been opened already."))
        return Step(replace(progress, opened={**progress.opened, puzzle: in_utc(now)}), (puzzle,))

    def skip(self, progress: Progress, puzzle: str, *, now: datetime) -> Step:
        """Counts an open puzzle as solved, marks it as skipped, and returns the `Step`."""
        self.require_open(progress, puzzle)
        return self._solve(progress, puzzle, Solve(in_utc(now), skipped=True))

    def view(self, progress: Progress) -> dict[str, Any]:
        """Returns all that a team may know, as JSON: `scenario`, `completed` and `puzzles`.

        The puzzles are in `order()`, each with `id`, `status`, `title`, `hints` (the uncovered
        texts), `hints_left`, `guesses`, `solved_at` and `skipped`. A locked puzzle gives away only
        its id, so do not name a puzzle after its answer.
        """
        tiers = progress.tiers()
        return {
            "scenario": self.scenario.id,
            "completed": self.scenario.is_completed_by(progress.solved),
            "puzzles": [
                self._puzzle_view(progress, each, tiers[each]) for each in self.scenario.order()
            ],
        }

    def _puzzle_view(self, progress: Progress, puzzle_id: str, tier: int) -> dict[str, Any]:
        puzzle, status = self.scenario.puzzle(puzzle_id), self.status(progress, puzzle_id)
        shown = status is not Status.LOCKED
        hints = puzzle.hints if shown else ()
        uncovered = hints[:tier]
        solve = progress.solved.get(puzzle_id)
        return {
            "id": puzzle_id,
            "status": status.value,
            "title": puzzle.title if shown else None,
            "hints": [hint.text for hint in uncovered],
            "hints_left": len(hints) - len(uncovered),
            "guesses": progress.guesses.get(puzzle_id, 0) if shown else 0,
            "solved_at": stamp(solve.at) if solve else None,
            "skipped": solve is not None and solve.skipped,
        }

    def _solve(self, before: Progress, puzzle: str, solve: Solve) -> Step:
        after = replace(before, solved={**before.solved, puzzle: solve})
        opened = tuple(
            each
            for each in self.scenario.order()
            if self.status(before, each) is Status.LOCKED
            and self.status(after, each) is Status.OPEN
        )
        ends = self.scenario.is_completed_by
        return Step(after, opened, ends(after.solved) and not ends(before.solved))

    def _key(self, team: str, puzzle: str) -> str:
        if not team or "@" in team:
            # Keys end up in stores and logs, where nobody's address belongs.
            raise InvalidTeam("A team's id is an opaque word, and never holds an @.")
        return f"{self.scenario.id}/{puzzle}/{team}"
