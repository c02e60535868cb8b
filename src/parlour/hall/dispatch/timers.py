"""Wakes matches when they are due. Far deadlines live only on disk."""

import asyncio
from functools import partial

from parlour.hall.dispatch.queue import Queue
from parlour.hall.features.upkeep import Wake
from parlour.hall.time import SECOND, HallTime
from parlour.store import matches
from parlour.store.database import Database

_HORIZON = 2 * SECOND
_SWEEP = 5000
_MOST_WAKING = 64
"""The rest wait here, so that thousands that are due together do not stand before every move."""


class Timers:
    def __init__(self, database: Database, time: HallTime, queue: Queue) -> None:
        self._database, self._time, self._queue = database, time, queue
        self._armed: dict[str, tuple[int, asyncio.TimerHandle]] = {}
        self._due: dict[str, None] = {}
        self._waking: set[str] = set()
        self._newer: set[str] | None = None
        """During a sweep: the matches of which more is known than the database will say."""

    def set(self, match_id: str, due_at: int | None) -> None:
        if self._newer is not None:
            self._newer.add(match_id)
        if armed := self._armed.get(match_id):
            if armed[0] == due_at:
                return
            self._armed.pop(match_id)[1].cancel()
        if due_at is not None and (delay := due_at - self._time.now()) < _HORIZON:
            # The loop's timers are good to a millisecond, and must not come early.
            seconds = max(delay, 0) / SECOND + 0.001
            handle = asyncio.get_running_loop().call_later(seconds, self._fire, match_id)
            self._armed[match_id] = due_at, handle

    def _fire(self, match_id: str) -> None:
        del self._armed[match_id]
        if match_id not in self._waking:
            self._due[match_id] = None
            self._wake_more()

    def _wake_more(self) -> None:
        while self._due and len(self._waking) < _MOST_WAKING:
            del self._due[match_id := next(iter(self._due))]
            self._waking.add(match_id)
            self._queue.send(match_id, Wake(), partial(self._woken, match_id))

    def _woken(self, match_id: str, outcome: object) -> None:
        self._waking.discard(match_id)
        asyncio.get_running_loop().call_soon(self._wake_more)

    async def sweep(self) -> None:
        """Sets a timer for each stored match that will soon be due."""
        self._newer = newer = set[str]()
        try:
            soon = await self._database.read(
                matches.due_before(self._time.now() + _HORIZON, _SWEEP)
            )
        finally:
            self._newer = None
        for match_id, due_at in soon:
            if match_id not in newer and match_id not in self._due and match_id not in self._waking:
                self.set(match_id, due_at)

    def close(self) -> None:
        self._due.clear()
        for _, handle in self._armed.values():
            handle.cancel()
