"""All that can be asked of a table. Each is plain data, so it can be logged, simulated or sent."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from parlour.hall.tables.table import Table
from parlour.hall.tables.terms import Terms
from parlour.store.matches import Seat
from parlour.store.receipts import Receipt

Met = Mapping[tuple[str, str], int]
"""By player and by the key of an item of content, how many more times they have met it."""

WhyCalledOff = Literal["void", "expired", "abandoned"]


class Dealing(Struct, frozen=True):
    """What a match is dealt from, made ready in case this command fills the table."""

    seed: str
    house: Any = None
    met: Met = {}


class Look(Struct, frozen=True, tag=True):
    """Only reads the table."""


class Refresh(Struct, frozen=True, tag=True):
    """Reads what another server did. It never parks or resumes a match, as every other command may.

    Otherwise two servers with different rules would undo each other for ever.
    """


class Wake(Struct, frozen=True, tag=True):
    """Does whatever is due. A timer may come early, or twice: then there is nothing to do."""


class Park(Struct, frozen=True, tag=True):
    """Sets aside a match that keeps failing, to be tried again after `seconds`."""

    seconds: int | None
    """With None, not until a server starts."""


class Resume(Struct, frozen=True, tag=True):
    """Tries a parked match again now."""


class MakeMove(Struct, frozen=True, tag=True):
    holder: str
    move: Any
    """A `Move`, or its JSON form."""
    key: str | None = None
    """A second move under one key has no effect."""
    seq: int | None = None
    """The step that its sender had seen."""
    game: str | None = None
    """If it is given, a match of any other game is refused."""


class MakeBotMove(Struct, frozen=True, tag=True):
    seat: int
    move: Any
    """None if the bot had nothing to choose from, and so resigns."""
    seq: int


class Undo(Struct, frozen=True, tag=True):
    holder: str
    key: str | None = None
    seq: int | None = None
    """Only if this is still the last step."""


class ComeBack(Struct, frozen=True, tag=True):
    """Takes a seat back from the bot that stood in."""

    holder: str


class Resign(Struct, frozen=True, tag=True):
    holder: str


class Claim(Struct, frozen=True, tag=True):
    """Ends the match as the others' resignation, when only their stand-ins are left."""

    holder: str


class Create(Struct, frozen=True, tag=True):
    """Does nothing if the match exists already."""

    match_id: str
    game: str
    terms: Terms
    seats: list[Seat]
    dealing: Dealing


class Sit(Struct, frozen=True, tag=True):
    """Takes a free seat, or a new one where the game lets seats join in play."""

    seat: Seat
    dealing: Dealing
    rating: int | None = None
    """Only someone who is signed in has one."""


class AddBot(Struct, frozen=True, tag=True):
    holder: str
    bot: Seat
    dealing: Dealing
    taken: int | None = None
    """Only while this many seats are, so that a repeat seats no second bot."""


class Leave(Struct, frozen=True, tag=True):
    """Before the start, or in play where the game has a `leave`."""

    holder: str


class Start(Struct, frozen=True, tag=True):
    """The host starts with those who are seated."""

    holder: str
    dealing: Dealing


class Remove(Struct, frozen=True, tag=True):
    holder: str
    seat: int
    name: str | None = None
    """Only while the seat has this name, so that a repeat removes nobody else."""


class Lock(Struct, frozen=True, tag=True):
    holder: str
    locked: bool


class HandOver(Struct, frozen=True, tag=True):
    holder: str
    seat: int
    name: str | None = None


class Mute(Struct, frozen=True, tag=True):
    holder: str
    speaker: str
    name: str | None
    """None lets them talk again."""


HostsCommand = Start | Remove | Lock | HandOver | Mute


class CallOff(Struct, frozen=True, tag=True):
    """Ends a match with no result, and gives every stake back."""

    why: WhyCalledOff
    revision: int | None = None
    """Only if the table has not changed since this."""


class OfferRematch(Struct, frozen=True, tag=True):
    match_id: str
    by: str
    """The name of whoever offers it."""


class CloseRematch(Struct, frozen=True, tag=True):
    """Withdraws the offer from all but those who are playing in it."""

    match_id: str
    playing: tuple[str, ...]

    @classmethod
    def of(cls, rematch: Table) -> "CloseRematch":
        holders = (seat.holder for seat in rematch.seats.values() if seat.holder)
        return cls(rematch.id, () if rematch.status == "done" else tuple(holders))


class Once(Struct, frozen=True, tag=True):
    """Carries out another command, and stores a receipt in the same commit."""

    command: "Command"
    receipt: Receipt


Command = (
    Once
    | Look
    | Refresh
    | Wake
    | Park
    | Resume
    | MakeMove
    | MakeBotMove
    | Undo
    | ComeBack
    | Resign
    | Claim
    | Create
    | Sit
    | AddBot
    | Leave
    | HostsCommand
    | CallOff
    | OfferRematch
    | CloseRematch
)
