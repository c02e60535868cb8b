"""A real hall in a make-believe process, which can crash and start again."""

import asyncio
import contextvars
import itertools
from collections.abc import Awaitable, Callable
from typing import Any

from faults.simulation.games import GAMES
from faults.simulation.loop import Process, true_time
from faults.simulation.post import Post
from faults.simulation.store import EPOCH, Line, Store
from parlour.hall.hall import Hall
from parlour.hall.meter.visits import Visit
from parlour.hall.settings import Settings
from parlour.store.database import Unavailable

# Rate limits go by the real clock, so they would make one run differ from the next.
SETTINGS = Settings(
    starting_chips=1_000_000,
    unfinished_matches=1000,
    unlimited=True,
    notice_seconds=1,
    notice_webhook="http://127.0.0.1:9/never-called",
)
LINE: contextvars.ContextVar[Line] = contextvars.ContextVar("line")
_PATIENCE = 8
_COSTLY = 0.06


class NoAnswer(Exception):
    """A node was down, or too slow."""

    def __init__(self, request: asyncio.Task[Any] | None = None) -> None:
        self.request = request
        """This is the request, if a node that is only slow may yet carry it out."""


async def open_line(*_: object, **__: object) -> Line:
    """Stands in for `open_database`."""
    return LINE.get()


class Node:
    """It lives once. A restart is a new one."""

    def __init__(self, store: Store, post: Post, skew: float) -> None:
        """`skew` is by how many seconds its clock is wrong."""
        self.process, self.line = Process(), Line(store)
        self.hall: Hall | None = None
        self.is_dead, self._post = False, post
        self._skew, self._requests = skew, itertools.count()
        self._life = self.process.start(self._live())

    @property
    def can_commit(self) -> bool:
        return bool(self.hall) and not self.line.is_cut and self.process.frozen_until <= true_time()

    def _wall(self) -> int:
        return round((EPOCH + self._skew + asyncio.get_running_loop().time()) * 1e6)

    async def _live(self) -> None:
        LINE.set(self.line)
        try:
            async with Hall.open(SETTINGS, GAMES, clock=self._wall) as self.hall:
                self.hall.notices.couriers = dict.fromkeys(["push", "webhook"], self._post.deliver)
                await asyncio.Event().wait()
        except Unavailable:  # A server that cannot reach its database does not start.
            self.crash()

    def crash(self) -> None:
        """What it does as it unwinds reaches neither the store nor its clients."""
        self.hall, self.is_dead = None, True
        self.line.hang_up()
        self._life.cancel()

    async def ask(self, request: Callable[[Hall], Awaitable[Any]]) -> Any:
        async def work(hall: Hall) -> Any:
            return await request(hall)

        async def answer(hall: Hall) -> Any:
            number = next(self._requests)
            payer = hall.meter.payer(f"address {number % 2}", f"player {number % 5}")
            if number % 5 == 0:  # One player is costly, so that the meter holds some work back.
                payer.charge(_COSTLY, asyncio.get_running_loop().time())
            try:
                return await Visit(payer).run(work(hall))
            except Exception as error:
                return error

        if self.hall is None:
            raise NoAnswer
        task = self.process.start(answer(self.hall))
        await asyncio.wait([task], timeout=_PATIENCE)
        if self.is_dead or not task.done():
            raise NoAnswer(None if self.is_dead else task)
        if isinstance(task.result(), Exception):
            raise task.result()
        return task.result()
