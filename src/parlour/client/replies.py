"""What the server says. Fields that a later server adds are ignored."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from parlour.engine import Result, Standing


class Me(Struct, frozen=True):
    id: str
    name: str
    chips: int


class Player(Struct, frozen=True):
    seat: int
    name: str
    bot: str | None
    connected: bool


class Waiting(Struct, frozen=True):
    seat: int
    deadline: datetime | None
    name: str | None = None
    """Only your own requests have a name, moves, a prompt and data."""
    moves: list[str] = []
    prompt: str | None = None
    data: Any = None


class Match(Struct, frozen=True, kw_only=True):
    """A match as your seat sees it. The view, moves and events are the game's own JSON."""

    id: str
    game: str
    status: Literal["open", "playing", "done", "parked"]
    seq: int
    seat: int | None
    now: datetime
    view: Any
    waiting: list[Waiting]
    legal: list[dict[str, Any]]
    choices: list[dict[str, Any]] = []
    """The moves with a field left open, as a range or a subset."""
    result: Result | None
    seats: int
    players: list[Player]
    options: dict[str, Any] | None = None
    stake: int = 0
    called_off: str | None = None
    standings: list[Standing] = []
    """The final order, the best first, once the match has a result."""
    claim_from: datetime | None = None
    """From this time you may claim the win, since only stand-ins are left against you."""
    can_undo: bool = False
    code: str | None = None
    """The room code, while there is a seat to be had."""
    events: list[dict[str, Any]] = []

    @property
    def my_turn(self) -> bool:
        return any(each.seat == self.seat for each in self.waiting)
