"""A match as the hall holds it: the engine's value, and who sits where on what terms."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import (
    HOST,
    Game,
    Match,
    Result,
    Turns,
    is_at_its_first_pause,
    menu_of,
    open_waits,
    side_of,
    turns_of,
)
from parlour.hall.table.terms import FormerSeat, Terms
from parlour.hall.time import to_datetime, to_microseconds
from parlour.store.matches import MatchRow, MatchStatus, Seat

MOST_NAMED = 12
LONG_CLOCK = 3600
"""A turn clock or a time bank is long from so many seconds."""


def is_a_hosted_crowd(game: Game[Any] | None) -> bool:
    """Whether a game is run by a host, for any number of players who turn up."""
    return bool(game and game.hosted and game.seats[-1] > MOST_NAMED)


class Table(Struct, frozen=True):
    """A table is a value: each step gives a new one."""

    id: str
    game_name: str
    game: Game[Any] | None
    status: MatchStatus
    terms: Terms
    seats: dict[int, Seat]
    created_at: int
    active_at: int
    """The hall time of the last step. While it is parked, that at which its clock stopped."""
    offset: int
    revision: int = 0
    seq: int = 0
    due_at: int | None = None
    result: Result | None = None
    match: Match[Any] | None = None
    """None before the start, and where the save does not fit today's rules."""
    unfit: bytes | None = None
    """That save, kept as it is."""
    why_unfit: str = ""
    runaways: set[tuple[int, int | None]] = set()
    """The revisions and seats at which showing it had to be interrupted. It is not stored."""
    unshown: set[tuple[int, int]] = set()
    """Each revision and `active_at` at which it could not be shown to a seat. Nor is this."""

    def with_terms(self, **fields: object) -> "Table":
        return replace(self, terms=replace(self.terms, **fields))

    def with_seat(self, seat: int, **fields: object) -> "Table":
        return replace(self, seats={**self.seats, seat: replace(self.seats[seat], **fields)})

    def is_set_as(self, other: "Table | None") -> bool:
        """Whether it has the very seats, terms and status of another, as after an ordinary move."""
        return (
            other is not None
            and self.seats is other.seats
            and self.terms is other.terms
            and self.status == other.status
        )

    def seat_of(self, holder: str | None) -> int | None:
        if holder is None:
            return None
        for number, seat in self.seats.items():
            if seat.holder == holder:
                return number
        return HOST if holder == self.terms.host else None

    def is_run_by(self, holder: str | None) -> bool:
        return holder is not None and holder == self.terms.maker

    def seat_for(self, holder: str, move: object) -> int | None:
        """`HOST` where the maker sends one of the host's moves, which their own seat has not."""
        seat, match = self.seat_of(holder), self.match
        if match is None or not match.game.hosted or holder != self.terms.maker:
            return seat
        takers = [x.host for x in match.game.anytime if menu_of(x.moves).type_of(move)]
        return HOST if any(takers) and (seat is None or all(takers)) else seat

    def side_of(self, seat: int) -> list[int]:
        """Gives the seats that win or lose with this one in play, itself included."""
        return side_of(self.match.teams if self.match else None, seat)

    @property
    def starts_when_full(self) -> bool:
        """A table with teams waits for its host instead, so that the last to come can choose."""
        return not (self.game and self.game.teams and self.terms.maker)

    @property
    def is_large(self) -> bool:
        """Too many sit here for a page to name them all, or to be drawn for each one's move."""
        return len(self.seats) > MOST_NAMED or self.terms.seats > MOST_NAMED

    @property
    def is_for_a_crowd(self) -> bool:
        """It is large, or its game is run by a host for any number who turn up."""
        return self.is_large or is_a_hosted_crowd(self.game)

    @property
    def is_a_party(self) -> bool:
        """Its host says when a game starts, and opens the next for the whole room."""
        return self.terms.maker is not None and (self.terms.maker_stands or self.is_for_a_crowd)

    @property
    def is_staked(self) -> bool:
        return bool(self.terms.stake) or self.has_chips

    @property
    def has_bots(self) -> bool:
        for seat in self.seats.values():  # noqa: SIM110 (any() takes twice as long)
            if seat.bot:
                return True
        return False

    @property
    def has_chips(self) -> bool:
        return any(seat.stake for seat in self.seats.values())

    @property
    def has_a_long_clock(self) -> bool:
        """Whether it is meant to be played over days, so that its players may be slow to come."""
        terms: Any = self.terms  # It has the clocks' terms too.
        return (terms.clock or (terms.time_bank and terms.time_bank.seconds) or 0) >= LONG_CLOCK

    @property
    def has_a_deadline(self) -> bool:
        return bool(self.match and self.match.deadline)

    @property
    def can_idle(self) -> bool:
        """Whether it ends if nobody plays. One that waits for a plugin's host to start does not."""
        if self.status != "playing" or self.match is None:
            return False
        return self.terms.host is None or not is_at_its_first_pause(self.match)

    def awaited(self) -> list[tuple[datetime, int]]:
        """Since when each seat has been asked, and the seat. Secret waits are among them."""
        waits = open_waits(self.match) if self.match else ()
        return [(wait.since, seat) for wait in waits for seat in wait.seats]

    def awaited_bots(self) -> list[int]:
        """The seats that are asked, and that bots play."""
        asked = self.awaited() if self.status == "playing" else ()
        return [seat for _, seat in asked if self.seats[seat].bot]

    def match_time(self, hall_time: int) -> datetime:
        moment, match = to_datetime(hall_time - self.offset), self.match
        return match.now if match and match.now > moment else moment

    def hall_time(self, match_time: datetime) -> int:
        return to_microseconds(match_time) + self.offset

    @property
    def turns(self) -> Turns | None:
        return turns_of(self.match) if self.match else None

    @property
    def free_seats(self) -> int:
        """How many more people could sit down now."""
        if self.status == "open":
            return self.terms.seats - len(self.seats)
        can_join = self.status == "playing" and self.game is not None and self.game.join
        return self.game.seats[-1] - len(self.seats) if self.game and can_join else 0

    @property
    def is_for_cash(self) -> bool:
        """Whether players leave this table one by one, each with their own chips."""
        if self.game and self.game.leave and (self.terms.stake or self.terms.practice):
            return True
        return any(each.chips is not None for each in self.terms.former)

    @property
    def goes_by_chips(self) -> bool:
        """Whether it is a cash table that ended with no winner named, so chips give the order."""
        result = self.result
        return result is not None and not (result.winners or result.places) and self.is_for_cash

    @property
    def has_private_marks(self) -> bool:
        """Whether this may be a class, so that only its host may see how everyone did."""
        return self.terms.host_stood or is_a_hosted_crowd(self.game)

    def capped(self, seat: Seat | None, chips: int) -> int:
        """The host's cap is on the house's chips. A pot of like stakes is always paid whole."""
        most = self.terms.max_payout
        if most is None or seat is None:
            return chips
        return min(chips, max(most, seat.stake * max(self.terms.seats, 1)))

    def former_seat_of(self, holder: str | None) -> FormerSeat | None:
        left = (each for each in reversed(self.terms.former) if each.holder == holder)
        return next(left, None) if holder is not None else None

    def row(self, save: bytes | None) -> MatchRow:
        return MatchRow(
            self.id,
            self.game_name,
            self.status,
            int(not (self.terms.private or (self.status == "done" and self.has_private_marks))),
            _encode(self.terms),
            _encode(self.result) if self.result else None,
            self.created_at,
            self.offset,
            self.due_at,
            self.revision,
            self.seq,
            self.active_at,
            save,
        )

    def save(self) -> bytes | None:
        return self.match.save() if self.match else self.unfit


_encode = msgspec.json.Encoder().encode
