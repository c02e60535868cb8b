"""What a server does unasked: its heartbeat, timers, bots' turns, and following other servers."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress

from parlour.hall.dispatch.bots import BotRunner
from parlour.hall.dispatch.dispatcher import Dispatcher
from parlour.hall.dispatch.jobs import Job
from parlour.hall.dispatch.timers import Timers
from parlour.hall.errors import log, log_outage
from parlour.hall.features import news_of, rooms
from parlour.hall.features.moves import MakeMove
from parlour.hall.features.upkeep import Park, Refresh, Resume
from parlour.hall.realtime.attendance import Attendance
from parlour.hall.realtime.audience import Audience
from parlour.hall.realtime.chat import Chat
from parlour.hall.table.commands import Look
from parlour.hall.table.table import Table
from parlour.hall.time import GLANCE, SECOND, HallTime
from parlour.store import matches
from parlour.store.chat import NOTICE
from parlour.store.database import Database, Unavailable

_RESUMED_AT_ONCE = 50


class Background:
    def __init__(
        self,
        dispatcher: Dispatcher,
        database: Database,
        time: HallTime,
        audience: Audience,
        attendance: Attendance,
        bots: BotRunner,
        chat: Chat,
        chores: Iterable[tuple[float, Callable[[], Awaitable[None]]]],
    ) -> None:
        """`chores` is further work, each with the seconds between one run and the next."""
        self._dispatcher, self._database, self._time = dispatcher, database, time
        self._audience, self._attendance, self._queue = audience, attendance, dispatcher.queue
        self._timers = Timers(database, time, self._queue)
        self._bots, self._chat, self._chores = bots, chat, chores
        self._is_running = False
        self._tried: dict[str, int] | None = None
        """The revision at which this server last looked at each parked match."""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._is_running = True
        self._dispatcher.on_settled = self._look_at
        work = (
            _every(GLANCE / SECOND, self._time.beat_if_due),
            _every(GLANCE / SECOND, self._settle_doubts),
            _every(1, self._timers.sweep),
            _every(1, self._park_the_unshown),
            _every(2, self._attendance.take),
            _every(2, self._resume_the_parked),
            *(_every(seconds, chore) for seconds, chore in self._chores),
            self._database.listen(self._on_notice),
        )
        tasks = [asyncio.create_task(each) for each in work]
        try:
            yield
        finally:
            self._is_running = False
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._timers.close()
            await self._bots.close()
            await self._dispatcher.drain()
            with suppress(Unavailable):
                await self._time.beat()

    def _look_at(self, table: Table, jobs: list[Job]) -> None:
        if self._is_running:
            self._timers.set(table.id, table.due_at)
            if table.has_bots:
                is_asked = not all(job.command.is_unasked for job in jobs)
                if any(type(job.command) is MakeMove for job in jobs):
                    self._bots.hear_a_person(table.id)
                self._bots.look_at(table, is_asked or self._audience.latest(table.id) is not None)
            if (earlier := rooms.Kept.of(table).follows) and _may_have_news(table, jobs):
                for match_id in earlier:
                    self._queue.send(match_id, news_of(table))

    def _on_notice(self, ids: list[str] | None) -> None:
        self._refresh(ids)
        self._chat.look_for_news(ids and [x.removeprefix(NOTICE) for x in ids if NOTICE in x])

    def _refresh(self, match_ids: Iterable[str] | None) -> None:
        """Reads again those of these matches that are watched here. None stands for all."""
        for match_id in self._audience.matches() if match_ids is None else match_ids:
            if self._audience.latest(match_id) is not None:
                self._queue.send(match_id, Refresh())

    async def _settle_doubts(self) -> None:
        await self._dispatcher.doubts.settle(lambda match_id: self._refresh([match_id]))

    async def _park_the_unshown(self) -> None:
        """A player who cannot see their match must not lose a stake in it meanwhile."""
        for table in self._dispatcher.unshown():
            if table.has_chips:
                self._queue.send(table.id, Park(None))

    async def _resume_the_parked(self) -> None:
        """Another server may have parked a match that fits the rules here.

        The first time, those that failed are tried too, since this start may have mended them.
        """
        parked = await self._database.read(matches.parked_revisions())
        self._dispatcher.totals.parked = len(parked)
        command, tried = (Resume(), {}) if self._tried is None else (Look(), self._tried)
        fresh = [each for each, revision in parked.items() if tried.get(each) != revision]
        for first in range(0, len(fresh), _RESUMED_AT_ONCE):
            ids = fresh[first : first + _RESUMED_AT_ONCE]
            looks = [self._queue.ask(each, command) for each in ids]
            outcomes = await asyncio.gather(*looks, return_exceptions=True)
            for match_id, outcome in zip(ids, outcomes, strict=True):
                if getattr(outcome, "status", None) == 503:
                    del parked[match_id]
        self._tried = parked


def _may_have_news(table: Table, jobs: list[Job]) -> bool:
    """Whether a room's earlier tables should hear of this one.

    Reading a table that is not in play tells them again, in case a crash lost the news.
    """
    if rooms.Kept.of(table).offer:
        return False  # A later table speaks for the room.
    steps = (step for job in jobs for step in job.steps)
    return table.status != "playing" or table.seq == 1 or any(not x.move for x in steps)


async def _every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await work()
        except Unavailable as error:
            log_outage(error)
        except Exception:
            log.exception("The server's upkeep failed.")
        await asyncio.sleep(seconds)
