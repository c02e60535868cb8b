"""A match as the server sends it, and the terms of a new one. `make clients` writes this file."""

from datetime import datetime
from typing import Any, Literal, TypedDict

from msgspec import Struct

from parlour.engine import Result, Standing


class PlayersClock(Struct, frozen=True):
    """This is one seat's part of the table's clock."""

    left: float
    """The seconds that it had at the last step."""
    deadline: datetime | None
    """When its time ends, if it is running."""
    missed: int
    """How many turns in a row it has let run out."""


class Player(Struct, frozen=True):
    """A `Player` is whoever sits in one seat of a match."""

    seat: int
    """The seat's number."""
    name: str
    """Their name at this table."""
    bot: str | None
    """The bot that plays the seat, if one does."""
    connected: bool
    """Whether they have the match's page or socket open."""
    team: str | None = None
    """Their team. Whoever has not chosen one is placed at the start."""
    role: str | None = None
    """Their role in that team."""
    clock: PlayersClock | None = None
    """Their time, at a table with a clock."""
    away: bool = False
    """Whether they have left, and their seat is kept for them."""
    rating: int | None = None
    """Their rating at this game, if they are signed in and the match may be rated."""
    rating_change: int | None = None
    """What the match did to their rating, once it has ended."""


class Waiting(Struct, frozen=True):
    """A `Waiting` is one open request. Only your own have a name, moves, a prompt and data."""

    seat: int
    """The seat that is asked."""
    deadline: datetime | None
    """When its time to answer ends, if it does."""
    name: str | None = None
    """The name of the wait in the rules."""
    moves: list[str] = []
    """The types of move that would answer it."""
    prompt: str | None = None
    """What the rules ask, in words."""
    data: Any = None
    """What the rules show along with the question."""
    ongoing: bool = False
    """Whether the request may stay open after a move, as that of a lobby or a trade does."""


class FormerPlayer(Struct, frozen=True):
    """This is someone who left the match while it was being played."""

    seat: int
    """The seat that they had."""
    name: str
    """Their name at this table."""
    chips: int | None
    """What they cashed out with, if they did."""


class Member(Struct, frozen=True):
    """A `Member` is one line of a room's tally."""

    name: str
    """Their name at the last table where they played."""
    played: int
    """How many of the room's matches they have played to a result."""
    won: int
    """How many of those they won."""


class Muted(Struct, frozen=True):
    """This is someone whom the host has muted."""

    speaker: str
    """The word that stands for them in the chat."""
    name: str
    """Their name."""


class TimeBank(Struct, frozen=True):
    """A time bank is each seat's time for the whole match."""

    seconds: float
    """What each seat starts with."""
    increment: float = 0
    """The seconds that a seat gains for each turn that it ends."""


class Match(Struct, frozen=True, kw_only=True):
    """A `Match` is a match as your seat sees it, or else as a spectator does."""

    id: str
    """The match's id."""
    game: str
    """The game's name."""
    status: Literal["open", "playing", "done", "parked"]
    """Whether it is waiting for players, in play, over, or set aside until its rules are mended."""
    seq: int
    """The steps so far: 0 while it is open, and 1 after the deal."""
    seat: int | None
    """Your seat, if you have one."""
    now: datetime
    """The server's time, to count down from."""
    seats: int
    """How many it takes to start, and in play how many there are."""
    players: list[Player]
    """Whoever has each seat that is taken."""
    options: dict[str, Any] | None = None
    """The game's own options."""
    free_seats: int = 0
    """In a game that takes latecomers, how many more may sit down."""
    cannot_join: str | None = None
    """Why the game would refuse a newcomer just now."""
    view: Any
    """What your seat sees. There is none while the match is open or parked."""
    waiting: list[Waiting]
    """The open requests, less those that are other seats' secrets."""
    legal: list[dict[str, Any]]
    """Your moves that can be listed."""
    choices: list[dict[str, Any]] = []
    """Your moves that have a field left open, as a range, a subset or amounts."""
    events: list[dict[str, Any]] = []
    """The events that you may see, of the steps that this tells of."""
    can_undo: bool = False
    """Whether you have a step to take back."""
    cannot_undo: str | None = None
    """Why the step that you have just made stands, though your turn goes on."""
    result: Result | None
    """How the match ended. A match that was called off has none."""
    standings: list[Standing] = []
    """The final order, the best first, once the match has a result."""
    called_off: str | None = None
    """Why the match ended with no result."""
    stake: int = 0
    """The chips that each seat puts in."""
    out_of_time: list[int] = []
    """The seats whose time bank ran out."""
    quick: bool = False
    """Whether Play now opened the table."""
    code: str | None = None
    """The room code, while there is a free seat. At a room's later tables, until the end."""
    former: list[FormerPlayer] = []
    """The last twelve who left in play."""
    claim_from: datetime | None = None
    """From this time you may claim the win, since only stand-ins are left against you."""
    host: str | None = None
    """The host's name."""
    is_host: bool = False
    """Whether you are the host."""
    host_moves: list[dict[str, Any]] = []
    """For the host alone: their own moves that can be listed."""
    host_choices: list[dict[str, Any]] = []
    """For the host alone: their own moves that have a field left open."""
    next: str | None = None
    """The id of the room's next match, if you are in the room."""
    tally: list[Member] = []
    """Between a room's matches: the twelve who have won the most of them, the best first."""
    locked: bool = False
    """Whether the host has locked the room."""
    muted: list[Muted] = []
    """For the host alone: those who are muted."""
    rematch: str | None = None
    """The id of the rematch, while you can join it or are playing in it."""
    practice: bool = False
    """Whether the rules count chips as usual, while none of the players' own move."""
    clock: float | None = None
    """The seconds for each wait, after which a move is made for the seat."""
    time_bank: TimeBank | None = None
    """Each seat's time for the whole match. Whoever runs out loses."""
    private: bool = False
    """Whether the table is left out of the lobby. Whoever has its id may still join or watch."""
    for_friends: bool = False
    """Whether Play now passes the table over. It does so anyway if the clock is long."""
    notices: bool = False
    """Whether the host's webhook is told of this table. Only an owner of the server may set it."""

    @property
    def my_turn(self) -> bool:
        """Whether your seat is being asked for a move."""
        return any(each.seat == self.seat for each in self.waiting)


class NewTerms(TypedDict, total=False):
    """These are keywords of `Client.create`."""

    practice: bool
    """Whether the rules count chips as usual, while none of the players' own move."""
    clock: float | None
    """The seconds for each wait, after which a move is made for the seat."""
    private: bool
    """Whether the table is left out of the lobby. Whoever has its id may still join or watch."""
    for_friends: bool
    """Whether Play now passes the table over. It does so anyway if the clock is long."""
    notices: bool
    """Whether the host's webhook is told of this table. Only an owner of the server may set it."""
