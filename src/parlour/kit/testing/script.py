"""A match as the little that it takes to play it again: how it was dealt, and each step."""

from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import msgspec
from msgspec import Struct

from parlour.engine import Events, Game, Match

START = datetime(2030, 1, 1, tzinfo=UTC)
_INSTANT = timedelta(microseconds=1)


class Setup(Struct, frozen=True):
    seed: int | str = 0
    seats: int | None = None
    options: Any = None
    house: Any = None

    def deal(self, game: Game[Any]) -> "Position":
        return Position(*game.start(self.seats, self.options, self.house, self.seed, START), START)


class Action(Struct, frozen=True):
    act: Literal["play", "wait", "time_out", "join", "resign", "leave", "undo", "away", "back"]
    seat: int = 0
    move: Any = None
    """In its JSON form."""
    seconds: float = 0

    @classmethod
    def play(cls, seat: int, move: object) -> "Action":
        return cls("play", seat, msgspec.to_builtins(move))

    def __str__(self) -> str:
        arguments = {
            "play": f"{self.seat}, {self.move!r}",
            "wait": f"{self.seconds!r}",
            **dict.fromkeys(("resign", "leave", "undo", "away", "back"), f"{self.seat}"),
        }
        return f"{self.act}({arguments.get(self.act, '')})"


class Position(Struct, frozen=True):
    match: Match[Any]
    events: Events
    """Those of the step that led here."""
    now: datetime
    """Later than the match's own time, if some has passed in which nothing happened."""

    def after(self, step: Action) -> "Position":
        match, now = self.match, self.now + timedelta(seconds=step.seconds)
        if step.act == "play":
            return Position(*match.apply(step.seat, step.move, now), now)
        if step.act == "join":
            return Position(*match.join(now), now)
        if step.act in ("resign", "leave", "undo"):
            match, events = getattr(match, step.act)(step.seat, now)
            return Position(match, events, now)
        if step.act in ("away", "back"):
            return Position(*match.away(step.seat, step.act == "away", now), now)
        if step.act == "time_out" and match.deadline is not None:
            now = max(now, match.deadline + _INSTANT)
        return Position(*match.tick(now), now)

    def holding(self, match: Match[Any]) -> "Position":
        return Position(match, self.events, self.now)


class Script(Struct):
    setup: Setup
    steps: list[Action] = []

    def as_python(self, game: str) -> str:
        """A program that plays this match. `game` is the expression that gives its game."""
        given = msgspec.structs.asdict(self.setup).items()
        arguments = "".join(f", {name}={value!r}" for name, value in given if value is not None)
        lines = ["from parlour.testing import start", "", f"match = start({game}{arguments})"]
        return "\n".join([*lines, *(f"match.{step}" for step in self.steps)])
