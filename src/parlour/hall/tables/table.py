"""A match as the hall holds it: the engine's value, and who sits where on what terms."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, Literal

import msgspec
from msgspec import Struct

from parlour.engine import watchdog
from parlour.engine.chips import Result
from parlour.engine.errors import IncompatibleSave
from parlour.engine.game import Game
from parlour.engine.internal import open_waits
from parlour.engine.match import Match
from parlour.engine.messages import HOST
from parlour.hall.errors import place_of
from parlour.hall.time import to_datetime, to_microseconds
from parlour.store.matches import MatchRow, Seat, Status, Stored


class Terms(Struct, frozen=True, omit_defaults=True):
    seats: int
    options: Any = None
    stake: int = 0
    private: bool = False
    clock: float | None = None
    """Seconds for each turn, after which a legal move is made for the seat."""
    host: str | None = None
    """The holder who may make the host's moves."""
    asked_as: str | None = None
    """A digest of the request that made the table, when that had a key."""
    rematch: str | None = None
    called_off: Literal["void", "expired", "abandoned"] | None = None
    limited: bool = False
    """The limit on a match's size applies. It does not to one that began before there was any."""


class Table(Struct, frozen=True):
    id: str
    game_name: str
    game: Game[Any] | None
    status: Status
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

    def seat_of(self, holder: str | None) -> int | None:
        if holder is None:
            return None
        for number, seat in self.seats.items():
            if seat.holder == holder:
                return number
        return HOST if holder == self.terms.host else None

    @property
    def has_bots(self) -> bool:
        for seat in self.seats.values():  # noqa: SIM110 (any() takes twice as long)
            if seat.bot:
                return True
        return False

    def awaited(self) -> list[tuple[datetime, int]]:
        """Since when each seat has been asked, and the seat. Secret waits are among them."""
        waits = open_waits(self.match) if self.match else ()
        return [(wait.since, seat) for wait in waits for seat in wait.seats]

    def match_time(self, hall_time: int) -> datetime:
        moment, match = to_datetime(hall_time - self.offset), self.match
        return match.now if match and match.now > moment else moment

    def hall_time(self, match_time: datetime) -> int:
        return to_microseconds(match_time) + self.offset

    def turn_ends(self, since: datetime, deadline: datetime | None) -> datetime | None:
        """The earlier of a request's own deadline and the turn clock's."""
        if self.terms.clock is None:
            return deadline
        by_clock = since + timedelta(seconds=self.terms.clock)
        return by_clock if deadline is None else min(deadline, by_clock)

    def row(self, save: bytes | None) -> MatchRow:
        return MatchRow(
            self.id,
            self.game_name,
            self.status,
            int(not self.terms.private),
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


@watchdog.entry
def table_from(stored: Stored, games: Mapping[str, Game[Any]]) -> Table:
    row, seats = stored
    game = games.get(row.game)
    match, why_unfit = None, ""
    if game is None:
        why_unfit = f"This server has no game called {row.game}."
    elif row.save is not None:
        try:
            match = game.load(row.save)
        except IncompatibleSave as error:
            why_unfit = str(error)
        except BaseException as error:  # A migration or a codec may exit, or be interrupted.
            why_unfit = f"Its load failed:\n{place_of(error)}"
    return Table(
        row.id,
        row.game,
        game,
        row.status,
        msgspec.json.decode(row.terms, type=Terms),
        seats,
        row.created_at,
        row.active_at,
        row.time_offset,
        row.revision,
        row.seq,
        row.due_at,
        msgspec.json.decode(row.result, type=Result) if row.result else None,
        match,
        None if match else row.save,
        why_unfit,
    )
