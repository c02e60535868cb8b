"""A step is one change to a match, written as plain data so that it can be stored and retaken."""

from datetime import datetime
from typing import Any, Generic, Literal, Protocol, Self, TypeVar

from msgspec import Struct

from parlour.engine.rules.messages import Events


class _Match(Protocol):
    def _take(self, step: "Step[datetime]") -> tuple[Self, Events]: ...


M = TypeVar("M", bound=_Match)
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

    def after(self: "Step[datetime]", match: M) -> tuple[M, Events]:
        """Takes this one step, and gives the new match and the events."""
        return match._take(self)
