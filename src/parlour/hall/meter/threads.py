"""Charges for work that is done off the loop, which still takes Python's time from everyone."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from time import perf_counter, thread_time
from typing import Any, TypeVar

from parlour.hall.meter.shares import Payer
from parlour.hall.meter.visits import VISIT, unhindered
from parlour.store.database import Database, Query

T = TypeVar("T")

_BETWEEN_SWITCHES = 0.0003


class MeteredThreads(ThreadPoolExecutor):
    """This pool charges each call's processor time to the visit that asked for it."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        if (visit := VISIT.get()) is None:
            return super().submit(fn, *args, **kwargs)
        loop = asyncio.get_running_loop()

        def timed() -> T:
            began = thread_time()
            try:
                return fn(*args, **kwargs)
            finally:
                with suppress(RuntimeError):  # The loop may have closed meanwhile.
                    loop.call_soon_threadsafe(_charge, visit.payer, thread_time() - began)

        return super().submit(timed)


class YieldingThreads(MeteredThreads):
    """While this pool works, Python changes threads often, so a move does not wait long for it.

    That is a setting of the whole process, and it would slow a busy server if it were left on.
    """

    def __init__(self) -> None:
        super().__init__()
        self._usual, self._calls = sys.getswitchinterval(), set[object]()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        self._calls.add(call := super().submit(fn, *args, **kwargs))
        sys.setswitchinterval(_BETWEEN_SWITCHES)
        call.add_done_callback(self._end)
        return call

    def _end(self, call: object) -> None:
        self._calls.discard(call)
        sys.setswitchinterval(_BETWEEN_SWITCHES if self._calls else self._usual)


def _charge(payer: Payer, seconds: float) -> None:
    payer.charge(seconds, perf_counter())


class MeteredDatabase:
    """This `Database` charges each query to the visit that made it."""

    def __init__(self, database: Database) -> None:
        self._database, self.dialect = database, database.dialect

    async def read(self, query: Query[T]) -> T:
        return await self._run(self._database.read, query)

    async def write(self, query: Query[T]) -> T:
        return await self._run(self._database.write, query)

    async def listen(self, changed: Callable[[list[str] | None], None]) -> None:
        await self._database.listen(changed)

    async def close(self) -> None:
        await self._database.close()

    async def _run(self, run: Callable[[Query[T]], Awaitable[T]], query: Query[T]) -> T:
        if (visit := VISIT.get()) is None:
            return await run(query)
        if self.dialect == "sqlite":  # It runs a whole query in a thread of its own.
            spent: list[float] = []
            try:
                return await run(_timed(query, spent))
            finally:
                _charge(visit.payer, sum(spent))
        with unhindered():  # An open transaction holds locks, and one of few connections.
            outcome = await run(query)
        if visit.payer.is_busy(perf_counter()):
            await asyncio.sleep(0)
        return outcome


def _timed(query: Query[T], spent: list[float]) -> Query[T]:
    began = thread_time()
    try:
        return (yield from query)
    finally:
        spent.append(thread_time() - began)
