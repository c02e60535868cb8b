"""What a server does unasked: timers, bots' turns, and following other servers."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager, suppress

from parlour.hall.dispatch.bots import BotRunner
from parlour.hall.dispatch.dispatcher import Dispatcher
from parlour.hall.dispatch.timers import Timers
from parlour.hall.realtime.audience import Audience
from parlour.hall.tables.commands import Look, Refresh, Wake
from parlour.hall.tables.table import Table
from parlour.hall.time import HallTime
from parlour.store import matches
from parlour.store.database import Database, Unavailable


class Background:
    def __init__(
        self,
        dispatcher: Dispatcher,
        database: Database,
        time: HallTime,
        audience: Audience,
        sources: Mapping[str, str],
        bot_seconds: float,
    ) -> None:
        self._dispatcher, self._database, self._time = dispatcher, database, time
        self._audience, self._queue = audience, dispatcher.queue
        self._timers = Timers(database, time, self._wake, self._refresh_those_in_doubt)
        self._bots = BotRunner(sources, bot_seconds, self._queue)
        self._is_running = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._is_running, self._dispatcher.serving_since = True, self._time.now()
        self._dispatcher.on_settled = self._look_at
        work = (self._timers.run(), self._database.listen(self._refresh), self._resume_the_parked())
        tasks = [asyncio.create_task(each) for each in work]
        try:
            yield
        finally:
            self._is_running = False
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._bots.close()
            await self._dispatcher.drain()
            with suppress(Unavailable):
                await self._time.beat()

    def _look_at(self, table: Table) -> None:
        if self._is_running:
            self._timers.set(table.id, table.due_at)
            self._bots.look_at(table)

    def _wake(self, match_id: str) -> None:
        if self._is_running:
            self._queue.send(match_id, Wake())

    def _refresh(self, match_ids: Iterable[str] | None) -> None:
        """Reads again those of these matches that are watched here. None stands for all."""
        for match_id in self._audience.matches() if match_ids is None else match_ids:
            if self._audience.latest(match_id) is not None:
                self._queue.send(match_id, Refresh())

    def _refresh_those_in_doubt(self) -> None:
        in_doubt, self._dispatcher.in_doubt = self._dispatcher.in_doubt, set()
        self._refresh(in_doubt)

    async def _resume_the_parked(self) -> None:
        last = ""
        with suppress(Unavailable):
            while ids := await self._database.read(matches.ids_by_status("parked", last, 50)):
                looks = [self._queue.ask(each, Look()) for each in ids]
                await asyncio.gather(*looks, return_exceptions=True)
                last = ids[-1]
