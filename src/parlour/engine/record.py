"""A match's record: enough to play it again, step by step, to the same end."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from parlour.engine.game import Game
from parlour.engine.match import Match
from parlour.engine.messages import Events


class RecordedStep(Struct, frozen=True, omit_defaults=True):
    kind: Literal["move", "tick", "join", "resign"]
    at: datetime
    seat: int | None = None
    move: dict[str, Any] | None = None

    def after(self, match: Match[Any]) -> tuple[Match[Any], Events]:
        if self.kind == "tick":
            return match.tick(self.at)
        if self.kind == "join":
            return match.join(self.at)
        if self.seat is None:
            raise ValueError(f"A {self.kind} step needs a seat.")
        if self.kind == "resign":
            return match.resign(self.seat, self.at)
        return match.apply(self.seat, self.move or {}, self.at)


class Record(Struct, frozen=True, kw_only=True):
    """Read one with `msgspec.json.decode(data, type=Record)`. It holds all the match's secrets."""

    format: Literal[1] = 1
    game: str
    version: int
    seats: int
    options: Any
    house: Any
    seed: str
    started: datetime
    steps: list[RecordedStep] = []

    def replay(self, game: Game[Any]) -> Iterator[tuple[Match[Any], Events]]:
        """The match and its events after the deal, and after each step."""
        match, events = game.start(self.seats, self.options, self.house, self.seed, self.started)
        yield match, events
        for step in self.steps:
            match, events = step.after(match)
            yield match, events
