"""Hall time: the wall clock, less all the time in which nothing could be played."""

import time
from datetime import UTC, datetime, timedelta

from parlour.store import heartbeat
from parlour.store.database import Database, Unavailable

SECOND = 1_000_000
_SILENCE = 5 * SECOND // 2
"""A longer gap between beats is an outage."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def wall_time() -> int:
    return time.time_ns() // 1000


def to_datetime(microseconds: int) -> datetime:
    return _EPOCH + microseconds * _MICROSECOND


def to_microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


class HallTime:
    def __init__(self, database: Database, serving: bool) -> None:
        """A command that runs beside a server, or with none, reads the time but never beats."""
        self.serving = serving
        self._database = database
        self._beat_at = 0
        self.downtime = 0
        self.interrupted = True
        """Play has been impossible since the last beat, however short a time that is."""

    def now(self) -> int:
        """Stands still while the heartbeat does, so that no deadline passes in an outage."""
        return min(wall_time(), self._beat_at + _SILENCE) - self.downtime

    async def keep_up(self) -> None:
        """Makes `now` true again after an outage."""
        if not self.serving:
            self._beat_at, self.downtime = await self._database.read(heartbeat.last_beat())
        elif self.interrupted or abs(wall_time() - self._beat_at) > _SILENCE:
            await self.beat()

    async def beat(self) -> None:
        now = wall_time()
        try:
            query = heartbeat.beat(now, 0 if self.interrupted else _SILENCE)
            self.downtime = await self._database.write(query)
        except Unavailable:
            self.interrupted = True
            raise
        self._beat_at, self.interrupted = now, False
