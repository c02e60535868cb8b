"""What the server says. Fields that a later server adds are ignored."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from parlour.engine import Result, Standing


class Me(Struct, frozen=True):
    """`Me` is the player whose token the client has."""

    id: str
    """The player's id."""
    name: str
    """The name that others see."""
    chips: int
    """The chips that the player has."""


class Player(Struct, frozen=True):
    """A `Player` is whoever sits in one seat of a match."""

    seat: int
    """The seat's number."""
    name: str
    """The name that others see."""
    bot: str | None
    """The name of the bot that plays the seat, or `None` for a person."""
    connected: bool
    """Whether the player is following the match now."""


class Waiting(Struct, frozen=True):
    """A `Waiting` says that one seat is being asked for a move."""

    seat: int
    """The seat that is asked."""
    deadline: datetime | None
    """When its time runs out, or `None`."""
    name: str | None = None
    """The wait's name. Only your own requests have this and the fields below."""
    moves: list[str] = []
    """The `type` of each move that would answer it."""
    prompt: str | None = None
    """The wait's words for you."""
    data: Any = None
    """Whatever else the wait tells you."""


class Match(Struct, frozen=True, kw_only=True):
    """A `Match` is a match as your seat sees it, with [the API's fields](api.md)."""

    id: str
    """The match's id."""
    game: str
    """The game's name."""
    status: Literal["open", "playing", "done", "parked"]
    """`"open"`, `"playing"`, `"done"` or `"parked"`."""
    seq: int
    """How many steps have been taken."""
    seat: int | None
    """Your seat, or `None` if you have none."""
    now: datetime
    """The server's time."""
    view: Any
    """What your seat sees, as the game's own JSON."""
    waiting: list[Waiting]
    """Who is being asked. Another seat's secret wait has no entry."""
    legal: list[dict[str, Any]]
    """Your moves that can be listed, as JSON."""
    choices: list[dict[str, Any]] = []
    """The moves with a field left open, as a range or a subset."""
    result: Result | None
    """The `Result`, with any `scores`. It is `None` until the end, or if it was called off."""
    seats: int
    """How many seats the table has."""
    players: list[Player]
    """Who is seated."""
    options: dict[str, Any] | None = None
    """The options with which the match was made."""
    stake: int = 0
    """The chips that each seat puts in."""
    called_off: str | None = None
    """Why the match was called off, if it was."""
    standings: list[Standing] = []
    """The final order, the best first, once the match has a result."""
    claim_from: datetime | None = None
    """From this time you may claim the win, since only stand-ins are left against you."""
    can_undo: bool = False
    """Whether you may take back your last step."""
    code: str | None = None
    """The room code, while there is a seat to be had."""
    events: list[dict[str, Any]] = []
    """The events that came with this reply, as JSON."""

    @property
    def my_turn(self) -> bool:
        """Whether your seat is being asked for a move."""
        return any(each.seat == self.seat for each in self.waiting)
