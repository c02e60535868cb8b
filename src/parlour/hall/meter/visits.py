"""Runs a request's or a socket's code one step at a time, and charges its payer for each.

A step is all that a coroutine does from one wait to the next. So code need not know of the meter:
it only has to wait now and then, as `in_slices` does.
"""

import asyncio
import types
from collections.abc import AsyncIterator, Callable, Coroutine, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from itertools import count
from time import perf_counter
from typing import Any, TypeVar

from parlour.engine import ORIGINAL, READER, watchdog
from parlour.hall.meter.shares import Payer
from parlour.hall.meter.turns import SLICE

T = TypeVar("T")

_SHORT = 0.005
"""A visit is short until it has used this many seconds."""
_serials = count(1)


class Visit:
    """A visit is one request or socket, with all the tasks that it starts."""

    __slots__ = ("brings_moves", "has_ended", "on_long", "payer", "serial", "used")

    def __init__(self, payer: Payer) -> None:
        self.payer, self.serial, self.used, self.has_ended = payer, next(_serials), 0.0, False
        self.brings_moves = False
        """If so it waits only while its payer is held, since a move that waited could be late."""
        self.on_long: Callable[[], None] | None = None
        """It is called once, when the visit first has to wait or is no longer short."""

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        token = VISIT.set(self)
        try:
            return await _in_steps(work, self)
        finally:
            if VISIT.get() is self:  # It is not, if a task that never ended is being collected.
                VISIT.reset(token)

    def call(self, function: Callable[[T], None], argument: T) -> bool:
        """Calls a function at once as a step of the visit, unless the payer is held back."""
        if self.payer.is_held(began := perf_counter()):
            return False
        token = VISIT.set(self)
        try:
            function(argument)
        finally:
            VISIT.reset(token)
            now = perf_counter()
            self.payer.charge(now - began, now)
        return True

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Runs the visit in a task of its own."""
        task = start_unmetered(self.run(work))
        task.add_done_callback(lambda _: work.close())  # It may be cancelled before it starts.
        return task


VISIT: ContextVar[Visit | None] = ContextVar("parlour.visit", default=None)
_UNHINDERED: ContextVar[bool] = ContextVar("parlour.unhindered", default=False)


def current_payer() -> Payer | None:
    visit = VISIT.get()
    return visit.payer if visit else None


def name_the_visitor(name: str) -> None:
    """From now on a stranger's visit is charged to this player, at the same address."""
    if (visit := VISIT.get()) is not None and not visit.payer.name:
        visit.payer = visit.payer.meter.payer(visit.payer.network, name)


@contextmanager
def unhindered() -> Iterator[None]:
    """Within this, a visit is charged but never waits, as it holds something that others need."""
    before = _UNHINDERED.get()
    _UNHINDERED.set(True)
    try:
        yield
    finally:
        _UNHINDERED.set(before)


class SharedLock:
    """A `SharedLock` is a lock that many visitors need. Its holder never waits for a turn."""

    def __init__(self) -> None:
        self._lock, self._was_unhindered = asyncio.Lock(), False

    async def __aenter__(self) -> None:
        with unhindered():
            await self._lock.acquire()
        self._was_unhindered = _UNHINDERED.get()
        _UNHINDERED.set(True)

    async def __aexit__(self, *_: object) -> None:
        _UNHINDERED.set(self._was_unhindered)
        self._lock.release()


async def in_slices(items: Iterable[T]) -> AsyncIterator[T]:
    """Gives the items to an `async for`, and lets other work in about once a millisecond."""
    ends = perf_counter() + SLICE
    for item in items:
        yield item
        if perf_counter() > ends:
            await asyncio.sleep(0)
            ends = perf_counter() + SLICE


def start_unmetered(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Starts a task that works for everyone, and so is no part of the visit that set it off."""
    context = copy_context()
    context.run(VISIT.set, None)
    context.run(READER.set, ORIGINAL)
    return context.run(asyncio.create_task, work)


class _MeteredTasks:
    """This task factory makes the tasks that a visit starts a part of it, and leaves others be."""

    def __init__(self, before: Any) -> None:
        self._before = before

    def __call__(self, loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> Any:
        visit = (options.get("context") or copy_context()).get(VISIT)
        is_metered = visit is not None and not visit.has_ended
        whole = _as_a_task(work, visit) if visit and is_metered else work
        if self._before is None:
            task = asyncio.Task(whole, loop=loop, **options)
        else:
            task = self._before(loop, whole, **options)
        if is_metered:
            task.add_done_callback(lambda _: work.close())  # It may be cancelled before it starts.
        return task


def meter_tasks(loop: asyncio.AbstractEventLoop) -> None:
    if not isinstance(before := loop.get_task_factory(), _MeteredTasks):
        loop.set_task_factory(_MeteredTasks(before))


async def _as_a_task(work: Coroutine[Any, Any, T], visit: Visit) -> T:
    _UNHINDERED.set(False)
    return await _in_steps(work, visit)


@types.coroutine
def _in_steps(work: Coroutine[Any, Any, T], visit: Visit) -> Generator[Any, None, T]:
    error: BaseException | None = None
    while True:
        began, payer = perf_counter(), visit.payer
        may_wait = not (_UNHINDERED.get() or isinstance(error, asyncio.CancelledError))
        must_wait = payer.is_held(began) if visit.brings_moves else payer.is_busy(began)
        if may_wait and must_wait and VISIT.get() is visit:
            _note_as_long(visit)
            try:
                yield from _until_its_turn(visit)
            except BaseException as interruption:
                error = interruption
            began = perf_counter()
        try:
            awaited = _step(work, error)
        except StopIteration as end:
            outcome: T = end.value
            return outcome
        finally:
            error, now = None, perf_counter()
            # A web server may start its next request from within this one's.
            if VISIT.get() is visit:
                visit.used += now - began
                visit.payer.charge(now - began, now)
        if visit.used > _SHORT:
            _note_as_long(visit)
        try:
            yield awaited
        except BaseException as thrown:
            error = thrown


def _until_its_turn(visit: Visit) -> Generator[Any, None, None]:
    turns = visit.payer.meter.turns
    # Short visits go first. Long ones go by age, so that few are half done at a time.
    rank = visit.serial if visit.used > _SHORT else 0
    yield from turns.take(visit.payer, rank)
    while not turns.has_time_left(perf_counter()):
        yield from turns.take(visit.payer, rank or -1)


@watchdog.entry
def _step(work: Coroutine[Any, Any, Any], error: BaseException | None) -> Any:
    return work.send(None) if error is None else work.throw(error)


def _note_as_long(visit: Visit) -> None:
    if (on_long := visit.on_long) is not None:
        visit.on_long = None
        on_long()
