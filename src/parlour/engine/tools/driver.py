"""The driver plays a match with no server. The arena, `parlour play` and `parlour check` use it."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from parlour.engine.play.match import Match
from parlour.engine.play.step import Step
from parlour.engine.play.timer import INSTANT
from parlour.engine.rules.messages import Events

Delay = float | None
"""The seconds since the step before. None stands for just after the next deadline."""

TIME_OUT: Step[Delay] = Step("tick", None)
"""The step that lets the next deadline pass."""


class Position(Struct, frozen=True):
    """A match, together with the time and the events of the step that led to it."""

    match: Match[Any]
    events: Events
    now: datetime
    """It is later than the match's own time if some has passed in which nothing happened."""

    def timed(self, step: Step[datetime | Delay]) -> Step[datetime]:
        """Gives a step with the time at which it would be taken."""
        now = self.now
        if isinstance(step.at, datetime):
            now = step.at
        elif step.at is not None:
            now += timedelta(seconds=step.at)
        elif (deadline := self.match.deadline) is not None:
            now = max(now, deadline + INSTANT)
        timed: Step[Any] = replace(step, at=now)
        return timed

    def after(self, step: Step[datetime | Delay]) -> "Position":
        """Takes a step. It raises `IllegalMove` if the step is refused."""
        match, timed = self.match, self.timed(step)
        taken = match.tick(timed.at) if step.kind == "tick" else timed.after(match)
        return Position(*taken, timed.at)

    def holding(self, match: Match[Any]) -> "Position":
        return Position(match, self.events, self.now)


def drive(
    position: Position,
    propose: Callable[[Position], Iterable[Step[Any]]],
    take: Callable[[Position, Step[Any]], Position | None] = Position.after,
    taken: list[Step[Any]] | None = None,
) -> Iterator[Position]:
    """Yields the position that it is given, and then the one after each step.

    At each position it tries the steps that `propose` gives, until `take` accepts one. `take` gives
    None to refuse a step. If none is accepted, the next deadline passes. The driver stops when the
    match has a result, or when it is stuck with no deadline running.

    Each step is added to `taken`. If `take` raises, that list ends with the step at fault.
    """
    taken = [] if taken is None else taken
    yield position
    while position.match.result is None:
        for step in chain(propose(position), [TIME_OUT] if position.match.deadline else []):
            taken.append(step)
            if (after := take(position, step)) is not None:
                break
            taken.pop()
        else:
            return
        yield (position := after)
