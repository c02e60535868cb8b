"""A step is one change to a match, written as plain data so that it can be stored and retaken."""

from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from msgspec import Struct

from parlour.engine.rules.messages import Events

if TYPE_CHECKING:
    from parlour.engine.play.match import Match

When = TypeVar("When", covariant=True)


class Step(Struct, Generic[When], frozen=True, omit_defaults=True):
    """One change to a match. In a log or a record, `at` is a time. A script may use a `Delay`.

    A `tick` ends the waits whose deadlines have passed. A `timeout` is a move that was made for a
    seat whose time on the table's clock was up.
    """

    kind: Literal["move", "tick", "join", "resign", "leave", "undo", "timeout", "away", "back"]
    at: When
    seat: int | None = None
    move: dict[str, Any] | None = None

    @property
    def mover(self) -> int | None:
        """The seat, if this step is its own move."""
        return self.seat if self.kind == "move" else None

    def after(self: "Step[datetime]", match: "Match[Any]") -> "tuple[Match[Any], Events]":
        """Takes this one step, and gives the new match and the events."""
        if self.kind == "tick":
            return match._end_waits(self.at)
        if self.kind == "join":
            return match.join(self.at)
        if self.seat is None:
            raise ValueError(f"A {self.kind} step needs a seat.")
        if self.kind == "resign":
            return match.resign(self.seat, self.at)
        if self.kind == "leave":
            return match.leave(self.seat, self.at)
        if self.kind in ("away", "back"):
            return match.away(self.seat, self.kind == "away", self.at)
        if self.kind == "undo":
            return match.undo(self.seat, self.at)
        if self.kind == "timeout":
            return match._run_out(self.seat, self.move or {}, self.at)
        return match.apply(self.seat, self.move or {}, self.at)
