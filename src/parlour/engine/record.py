"""A match's record: enough to play it again, step by step, to the same end."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from parlour.engine.game import Features, Game
from parlour.engine.match import Match
from parlour.engine.messages import Events


class RecordedStep(Struct, frozen=True, omit_defaults=True):
    kind: Literal["move", "tick", "join", "resign", "leave", "undo", "timeout"]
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
        if self.kind == "leave":
            return match.leave(self.seat, self.at)
        if self.kind == "undo":
            return match.undo(self.seat, self.at)
        if self.kind == "timeout":
            return match._run_out(self.seat, self.move or {}, self.at)
        return match.apply(self.seat, self.move or {}, self.at)


class Record(Struct, frozen=True, kw_only=True):
    """Read one with `msgspec.json.decode(data, type=Record)`. It holds all the match's secrets."""

    format: Literal[1, 2] = 1
    """2 has `features`, and the steps `leave`, `undo` and `timeout`."""
    game: str
    version: int
    seats: int
    options: Any
    house: Any
    seed: str
    started: datetime
    steps: list[RecordedStep] = []
    features: Features | UnsetType = UNSET

    def replay(self, game: Game[Any]) -> Iterator[tuple[Match[Any], Events]]:
        """The match and its events after the deal, and after each step."""
        dealt = self.seats, self.options, self.house, self.seed, self.started
        match, events = game._start(*dealt, self.features or Features())
        yield match, events
        for step in self.steps:
            match, events = step.after(match)
            yield match, events
