"""Whether anyone is still at a table with a free seat. It is stored, so every node knows."""

from collections.abc import Iterable

from parlour.hall.realtime.audience import Audience
from parlour.hall.table.table import Table
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import SECOND, HallTime
from parlour.store import lobby
from parlour.store.database import Database

_LASTS = 45 * SECOND
"""After sitting down, reading the table or being seen connected to it."""
_RENEWED_AFTER = 15 * SECOND


class Attendance:
    def __init__(self, database: Database, time: HallTime, audience: Audience) -> None:
        self._database, self._time, self._audience = database, time, audience
        self._read: set[str] = set()
        self._connected: set[str] = set()
        self._stored_at: dict[str, int] = {}

    def note_read(self, table: Table, viewer: Viewer) -> None:
        """A program may wait by asking now and then."""
        if table.free_seats and viewer.is_at_the_table:
            self._read.add(table.id)

    async def attended(self, tables: Iterable[Table]) -> list[Table]:
        tables = list(tables)
        until = await self._database.read(lobby.attendance_at([table.id for table in tables]))
        now = self._time.now()

        def is_attended(table: Table) -> bool:
            seen = until.get(table.id, 0)
            return now < (seen if seen >= table.active_at else table.active_at + _LASTS)

        return [*filter(is_attended, tables)]

    async def take(self) -> None:
        """Stores who has come and gone. A server calls it every few seconds."""
        now, connected = self._time.now(), {*filter(self._has_a_player, self._audience.matches())}
        self._stored_at = {x: at for x, at in self._stored_at.items() if now - at < _RENEWED_AFTER}
        gone, here = self._connected - connected, (connected | self._read) - self._stored_at.keys()
        self._read = set()
        if gone - here:
            await self._database.write(lobby.attend([*gone - here], now))
            self._stored_at = {x: at for x, at in self._stored_at.items() if x not in gone}
        self._connected = connected
        if here:
            await self._database.write(lobby.attend([*here], now + _LASTS))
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
