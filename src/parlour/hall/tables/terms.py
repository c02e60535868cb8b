"""All that is stored of a table besides its seats and its match."""

from collections.abc import Container
from typing import Any, Literal

from msgspec import Struct

from parlour.engine import Standing, TimeControl


class TimeBank(Struct, frozen=True, forbid_unknown_fields=True):
    seconds: float
    increment: float = 0


class FormerSeat(Struct, frozen=True):
    seat: int
    holder: str | None
    name: str
    chips: int | None
    """What it cashed out with, if it did."""
    net: int | None = None
    """What its player has won here so far, over all the times that they have cashed out."""


class Place(Struct, frozen=True):
    """A seat that is kept for someone at a rematch."""

    seat: int
    name: str


class Terms(Struct, frozen=True, omit_defaults=True):
    seats: int
    """How many it takes to start."""
    options: Any = None
    stake: int = 0
    private: bool = False
    clock: float | None = None
    """Seconds for each wait, after which a move is made for the seat."""
    host: str | None = None
    """A plugin's word for whoever holds the seat `HOST`. The people's host is `maker`."""
    asked_as: str | None = None
    """A digest of the request that made the table, when that had a key."""
    rematch: str | None = None
    called_off: Literal["void", "expired", "abandoned"] | None = None
    limited: bool = False
    """The limit on a match's size applies. It does not to one that began before there was any."""
    time_bank: TimeBank | None = None
    out_of_time: tuple[int, ...] = ()
    """The seats whose bank ran out."""

    max_payout: int | None = None
    """The host's cap, as it was when the table was made."""
    practice: bool = False
    """The rules count chips as usual, and none of the players' own move."""
    left_behind: int = 0
    """What those who have cashed out put in, less what they were paid."""
    former: tuple[FormerSeat, ...] = ()
    """The latest of the seats that left in play."""
    leaving: tuple[int, ...] = ()
    """Seats that asked to leave, and that the rules did not let go at once."""
    away: tuple[int, ...] = ()
    """The seats that are kept for players who have left, in a game with an `away`."""
    stood_in_at: dict[int, int] = {}
    """By seat, the match time at which a bot last took over from a player who was absent."""

    quick: bool = False
    rematch_by: str | None = None
    """The name of whoever offers `rematch`."""
    rematch_for: tuple[str, ...] | None = None
    """Who is playing in it, once it can be joined no more."""
    rematch_of: str | None = None
    places: dict[str, Place] = {}

    ratings: dict[str, int] = {}
    """By holder, for those who are signed in: as they sat down, and then as the match left it."""
    unmoved: tuple[int, ...] = ()
    """In a rated match, the seats whose players have not yet made a move of their own."""
    rating_changes: dict[str, int] = {}

    standings: tuple[Standing, ...] = ()
    """They are fixed when the match ends. Read them through `ending.standings_at`."""
    payouts: dict[int, int] | None = None
    """What each seat is paid, where someone's leaving has made it differ from the rules' result."""

    made_by: str | None = None
    """The player who chose these terms. Unlike `maker`, this never changes."""
    maker: str | None = None
    """The player who runs the table: whoever made it, or has been handed it."""
    maker_name: str = ""
    maker_stands: bool = False
    """They took no seat, and so do not stop being the host by having none."""
    host_stood: bool = False
    """Whether the table was made by a host who took no seat, whatever they have done since."""
    sat_at: dict[str, int] = {}
    """By holder, the revision at which a newcomer sat down. They hear nothing said before it."""
    code: str | None = None
    locked: bool = False
    removed: tuple[str, ...] = ()
    """The holders who may not come back."""
    muted: dict[str, str] = {}
    """Their names, by the word that stands for them in the chat."""

    def sat_at_among(self, staying: Container[str | None]) -> dict[str, int]:
        """Gives `sat_at` without those who have left. A host stays in it, as a host still hears."""
        return {x: at for x, at in self.sat_at.items() if x in staying or x == self.maker}

    @property
    def time_control(self) -> TimeControl | None:
        if self.time_bank is not None:
            return TimeControl(self.time_bank.seconds, self.time_bank.increment)
        return None if self.clock is None else TimeControl(self.clock)
