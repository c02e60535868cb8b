"""Whether anyone is still at a table with a free seat. It is stored, so every node knows."""

from collections.abc import Callable

from parlour.hall.realtime.audience import Audience
from parlour.hall.table.table import Table
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import SECOND, HallTime
from parlour.store import lobby
from parlour.store.database import Database, Query
from parlour.store.matches import MatchStatus

_LASTS = 45 * SECOND
"""After sitting down, reading the table or being seen connected to it."""
_RENEWED_AFTER = 15 * SECOND


class Attendance:
    def __init__(
        self, database: Database, time: HallTime, audience: Audience, origin: Callable[[str], str]
    ) -> None:
        """`origin(match_id)` gives a tag for the address that a table comes from."""
        self._origin = origin
        self._database, self._time, self._audience = database, time, audience
        self._read: set[str] = set()
        self._connected: set[str] = set()
        self._stored_at: dict[str, int] = {}

    def note_read(self, table: Table, viewer: Viewer) -> None:
        """A program may wait by asking now and then."""
        if table.free_seats and viewer.is_at_the_table:
            self._read.add(table.id)

    def attended(self, status: MatchStatus, game: str | None, limit: int) -> Query[list[str]]:
        return lobby.attended(status, game, self._time.now(), _LASTS, limit)

    async def is_attended(self, table: Table) -> bool:
        return await self._database.read(lobby.is_attended(table.id, self._time.now(), _LASTS))

    async def take(self) -> None:
        """Stores who has come and gone. A server calls it every few seconds."""
        now, connected = self._time.now(), {*filter(self._has_a_player, self._audience.matches())}
        self._stored_at = {x: at for x, at in self._stored_at.items() if now - at < _RENEWED_AFTER}
        gone, here = self._connected - connected, (connected | self._read) - self._stored_at.keys()
        self._read = set()
        if gone - here:
            await self._database.write(lobby.attend(dict.fromkeys(gone - here, ""), now))
            self._stored_at = {x: at for x, at in self._stored_at.items() if x not in gone}
        self._connected = connected
        if here:
            await self._database.write(
                lobby.attend({x: self._origin(x) for x in here}, now + _LASTS)
            )
            await self._database.write(lobby.forget_attendance(now - _LASTS))
            self._stored_at |= dict.fromkeys(here, now)

    def _has_a_player(self, match_id: str) -> bool:
        latest, holders = self._audience.latest(match_id), self._audience.connected(match_id)
        if latest is None or not latest.table.free_seats:
            return False
        table = latest.table
        return table.terms.maker in holders or any(
            x.holder in holders for x in table.seats.values()
        )
