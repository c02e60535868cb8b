"""Beats the heartbeat, and wakes matches when they are due. Far deadlines live only on disk."""

import asyncio
from collections.abc import Callable

from parlour.hall.errors import log, log_outage
from parlour.hall.time import SECOND, HallTime
from parlour.store import matches
from parlour.store.database import Database, Unavailable

_HORIZON = 2 * SECOND
_SWEEP = 5000


class Timers:
    def __init__(
        self,
        database: Database,
        time: HallTime,
        wake: Callable[[str], None],
        after_beat: Callable[[], None],
    ) -> None:
        self._database, self._time, self._wake = database, time, wake
        self._after_beat = after_beat
        self._armed: dict[str, tuple[int, asyncio.TimerHandle]] = {}

    def set(self, match_id: str, due_at: int | None) -> None:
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
        self._wake(match_id)

    async def run(self) -> None:
        try:
            while True:
                try:
                    await self._time.beat()
                    self._after_beat()
                    await self._sweep()
                except Unavailable as error:
                    log_outage(error)
                except Exception:
                    log.exception("A heartbeat failed.")
                await asyncio.sleep(1)
        finally:
            for _, handle in self._armed.values():
                handle.cancel()

    async def _sweep(self) -> None:
        soon = matches.due_before(self._time.now() + _HORIZON, _SWEEP)
        for match_id, due_at in await self._database.read(soon):
            # What was set since this read began is newer, unless this is sooner still.
            if match_id not in self._armed or due_at < self._armed[match_id][0]:
                self.set(match_id, due_at)
