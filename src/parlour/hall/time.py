"""Hall time: the wall clock, less all the time in which moves could not be committed."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from parlour.store import heartbeat
from parlour.store.database import Database, Unavailable, WallClock, wall_time

SECOND = 1_000_000
LONGEST_SILENCE = 5 * SECOND // 2
"""A longer gap between all servers' beats is an outage."""
LONGEST_PAUSE = SECOND
"""A batch, or a standstill of this process, that takes longer is a stall."""
GLANCE = SECOND // 4
"""How often a server looks for a stall, and how old its reading of the others' time may be."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_datetime(microseconds: int) -> datetime:
    return _EPOCH + microseconds * _MICROSECOND


def to_microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


class HallTime:
    """When no server can beat, the gap is downtime. When one can beat and yet cannot commit,
    each of its beats sets hall time back, for all servers, to where its stall began.
    """

    def __init__(self, database: Database, serving: bool, wall: WallClock = wall_time) -> None:
        """A command that runs beside a server, or with none, reads the time but never beats."""
        self.serving, self.wall = serving, wall
        self._database = database
        self._asking = asyncio.Lock()
        self._beat_at = self._own_beat_at = self._read_at = self._skew = 0
        self._glanced_at = wall()
        self._stalled_at: int | None = None
        """The hall time at which a stall began that has yet to be given back."""
        self.downtime = 0
        """This machine's wall time less hall time: all downtime, and its clock's own error."""
        self.interrupted = True
        """Play has been impossible since the last beat, however short a time that is."""
        self.busy_since: int | None = None
        """The wall time at which the batch that is under way began."""
        self.is_blocked = False
        """A write has failed, and the database has not yet shown that it would take it."""

    def now(self) -> int:
        """Stands still while the heartbeat does, so that no deadline passes in an outage."""
        wall, latest = self.wall(), self._beat_at + LONGEST_SILENCE
        return (wall if wall < latest else latest) - self.downtime

    @property
    def is_stalled(self) -> bool:
        since = self.busy_since
        return self.is_blocked or (since is not None and self.wall() - since > LONGEST_PAUSE)

    @property
    def is_healthy(self) -> bool:
        """Whether this server's beats and commits are getting through."""
        is_silent = abs(self.wall() - self._own_beat_at) > LONGEST_SILENCE
        return not (self.interrupted or self.is_stalled or is_silent)

    def be_idle(self) -> None:
        """The batch is over, and may have been a stall that no glance has seen."""
        self._glance()
        self.busy_since = None

    def interrupt(self) -> None:
        """The batch that is under way has failed for want of the database."""
        self.interrupted = True
        if self._stalled_at is None and self.busy_since is not None:
            self._stalled_at = self.busy_since - self.downtime

    @contextmanager
    def standing_by(self) -> Iterator[None]:
        """Within this the server does not beat, so the time is an outage unless another serves."""
        self.serving = False
        try:
            yield
        finally:
            self.serving = self.interrupted = True
            self._glanced_at, self._stalled_at = self.wall(), None

    async def keep_up(self) -> None:
        """Makes `now` true again after an outage or a stall, whichever server's it was."""
        wall = self._glance()
        if self._is_behind() or not self.serving or abs(wall - self._read_at) > GLANCE:
            async with self._asking:
                if self._is_behind():
                    await self._beat()
                elif not self.serving or abs(self.wall() - self._read_at) > GLANCE:
                    self._adopt(self.wall(), await self._database.read(heartbeat.last_beat()))

    async def beat_if_due(self) -> None:
        """A server calls it at every `GLANCE`."""
        if abs(self._glance() - self._own_beat_at) > SECOND - GLANCE or self._is_behind():
            await self.beat()

    async def beat(self) -> None:
        self._glance()
        async with self._asking:
            await self._beat()

    def _glance(self) -> int:
        wall = self.wall()
        since = min(self._glanced_at, self.busy_since or wall)
        if self._stalled_at is None and (wall - since > LONGEST_PAUSE or self.is_blocked):
            self._stalled_at = since - self.downtime
        self._glanced_at = wall
        return wall

    def _is_behind(self) -> bool:
        return self.serving and (
            self.interrupted
            or self._stalled_at is not None
            or abs(self.wall() - self._beat_at) > LONGEST_SILENCE
        )

    async def _beat(self) -> None:
        back_to, goes_on = self._stalled_at, self.is_stalled
        try:
            query = heartbeat.beat(0 if self.interrupted else LONGEST_SILENCE, back_to)
            self._adopt(self.wall(), await self._database.write(query))
        except Unavailable:
            self.interrupted = True
            raise
        self.interrupted = False
        self._own_beat_at = self._beat_at
        if back_to is not None:
            self._stalled_at = self._beat_at - self.downtime if goes_on else None
            # The wait for this very beat has been given back with the rest.
            self._glanced_at = self._read_at
            self.busy_since = self.busy_since and (self.busy_since if goes_on else self._read_at)

    def _adopt(self, asked_at: int, pulse: heartbeat.Pulse) -> None:
        # The database read its clock between our two readings: move the skew only as far as needed.
        self._skew = min(max(self._skew, pulse.now - self.wall()), pulse.now - asked_at)
        self._beat_at, self.downtime = pulse.beat_at - self._skew, pulse.downtime - self._skew
        self._read_at = pulse.now - self._skew
