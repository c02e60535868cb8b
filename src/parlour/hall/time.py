"""Hall time: the wall clock, less all the time in which nothing could be played."""

import asyncio
from datetime import UTC, datetime, timedelta

from parlour.store import heartbeat
from parlour.store.database import Database, Unavailable, WallClock, wall_time

SECOND = 1_000_000
_SILENCE = 5 * SECOND // 2
"""A longer gap between beats is an outage."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_datetime(microseconds: int) -> datetime:
    return _EPOCH + microseconds * _MICROSECOND


def to_microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


class HallTime:
    def __init__(self, database: Database, serving: bool, wall: WallClock = wall_time) -> None:
        """A command that runs beside a server, or with none, reads the time but never beats."""
        self.serving, self.wall = serving, wall
        self._database = database
        self._beating = asyncio.Lock()
        self._beat_at = 0
        self._skew = 0
        self.downtime = 0
        """This machine's wall time less hall time: all downtime, and its clock's own error."""
        self.interrupted = True
        """Play has been impossible since the last beat, however short a time that is."""

    def now(self) -> int:
        """Stands still while the heartbeat does, so that no deadline passes in an outage."""
        wall, latest = self.wall(), self._beat_at + _SILENCE
        return (wall if wall < latest else latest) - self.downtime

    async def keep_up(self) -> None:
        """Makes `now` true again after an outage."""
        if not self.serving:
            self._adopt(self.wall(), await self._database.read(heartbeat.last_beat()))
        elif self._is_behind():
            async with self._beating:
                if self._is_behind():
                    await self._beat()

    async def beat(self) -> None:
        async with self._beating:
            await self._beat()

    def _is_behind(self) -> bool:
        return self.interrupted or abs(self.wall() - self._beat_at) > _SILENCE

    async def _beat(self) -> None:
        try:
            query = heartbeat.beat(0 if self.interrupted else _SILENCE)
            self._adopt(self.wall(), await self._database.write(query))
        except Unavailable:
            self.interrupted = True
            raise
        self.interrupted = False

    def _adopt(self, asked_at: int, pulse: heartbeat.Pulse) -> None:
        # The database read its clock between our two readings: move the skew only as far as needed.
        self._skew = min(max(self._skew, pulse.now - self.wall()), pulse.now - asked_at)
        self._beat_at, self.downtime = pulse.beat_at - self._skew, pulse.downtime - self._skew
