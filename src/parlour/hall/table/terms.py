"""All that is stored of a table besides its seats and its match."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

from msgspec import Struct

from parlour.engine import LARGEST_VIEW, MOST_LISTED, Standing


class FormerSeat(Struct, frozen=True):
    """A former seat is one that left the match while it was being played."""

    seat: int
    holder: str | None
    name: str
    chips: int | None
    """What it cashed out with, if it did."""
    net: int | None = None
    """What its player has won here so far, over all the times that they have cashed out."""


WhyCalledOff = Literal["void", "expired", "abandoned"]


class Terms(Struct, frozen=True, omit_defaults=True):
    """The terms are all that is stored of a table besides its seats and its match.

    These are the ones that the table's own mechanics read. `features.StoredTerms` adds the rest.
    """

    limits: ClassVar[tuple[Callable[[Any, Any], Any], ...]] = ()
    """The features' `limit` functions, through which each `Viewer` passes."""
    renames: ClassVar[tuple[Callable[[Any, str, str], dict[str, Any]], ...]] = ()
    """The features' `rename` functions."""

    seats: int
    """How many it takes to start."""
    options: Any = None
    private: bool = False
    host: str | None = None
    """A plugin's word for whoever holds the seat `HOST`. The people's host is `maker`."""
    called_off: WhyCalledOff | None = None
    largest_match_kb: int | None = None
    """This table's own limit, in place of the setting of that name."""
    largest_view: int = LARGEST_VIEW
    most_listed: int = MOST_LISTED
    """A table that began before there were these limits has far higher ones."""

    bots_rest: bool = False
    """Whether its bots and its time have stopped, since nobody had been there for long."""

    stake: int = 0
    practice: bool = False
    max_payout: int | None = None
    """The host's cap, as it was when the table was made."""
    left_behind: int = 0
    """What those who have cashed out put in, less what they were paid."""

    former: tuple[FormerSeat, ...] = ()
    """The latest of the seats that left in play."""
    leaving: tuple[int, ...] = ()
    """Seats that asked to leave, and that the rules did not let go at once."""
    away: tuple[int, ...] = ()
    """The seats that are kept for players who have left, in a game with an `away`."""
    out_of_time: tuple[int, ...] = ()
    """The seats whose time bank ran out."""
    removed: tuple[str, ...] = ()
    """The holders who may not come back."""
    shut_out: tuple[str, ...] = ()
    """The holders who were barred from the site, or erased, and have a part here or in the room."""

    standings: tuple[Standing, ...] = ()
    """They are fixed when the match ends. Read them through `ending.standings_at`."""
    payouts: dict[int, int] | None = None
    """What each seat is paid, where someone's leaving has made it differ from the rules' result."""

    made_by: str | None = None
    """The player who chose these terms. Unlike `maker`, this never changes."""
    first_host: str | None = None
    """The room's host when this table opened, if someone else asked for it as a rematch."""
    maker: str | None = None
    """The player who runs the table: whoever made it, or has been handed it."""
    maker_name: str = ""
    marks_for: str | None = None
    """A host who left a class in play. Its marks stay theirs, and the table is if they return."""
    maker_stands: bool = False
    """Whether the host chose not to play. Such a host stays the host without a seat."""
    host_stood: bool = False
    """Whether the table was made by a host who took no seat, whatever they have done since."""
