"""An event loop on virtual time, shared by several make-believe processes."""

import asyncio
import contextvars
import heapq
import itertools
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, cast


@dataclass
class Process:
    """A callback belongs to the process in whose context it runs."""

    frozen_until: float = 0.0
    has_run_away: bool = False
    tasks: dict[asyncio.Task[Any], None] = field(default_factory=dict)

    def start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        context = contextvars.Context()
        context.run(RUNNING.set, self)
        return context.run(asyncio.create_task, work)

    def freeze(self, seconds: float) -> None:
        """If it is running just now, it is as though it had computed for so long."""
        self.frozen_until = max(self.frozen_until, asyncio.get_running_loop().time() + seconds)


RUNNING: contextvars.ContextVar[Process] = contextvars.ContextVar("process")


def true_time() -> float:
    """A process that is computing is ahead of this."""
    return cast(VirtualLoop, asyncio.get_running_loop()).now


@dataclass
class _Call:
    callback: Callable[..., object]
    arguments: tuple[Any, ...]
    context: contextvars.Context
    is_cancelled: bool = False

    def cancel(self) -> None:
        self.is_cancelled = True


class VirtualLoop(asyncio.AbstractEventLoop):
    """Time passes only when nothing is ready to run, and then at once."""

    def __init__(self) -> None:
        self.now = 0.0
        self.errors: list[str] = []
        """What callbacks and forgotten tasks raised."""
        self._calls: list[tuple[float, int, _Call]] = []
        self._order = itertools.count()

    def run(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio._set_running_loop(self)
        try:
            main = Process().start(work)
            while not main.done():
                self._run_next()
            main.result()
        finally:
            asyncio._set_running_loop(None)

    def _run_next(self) -> None:
        self.now, _, call = heapq.heappop(self._calls)
        if call.is_cancelled:
            return
        if (thaw := call.context[RUNNING].frozen_until) > self.now:
            heapq.heappush(self._calls, (thaw, next(self._order), call))
            return
        try:
            call.context.run(call.callback, *call.arguments)
        except Exception as error:
            self.call_exception_handler({"message": "A callback raised", "exception": error})

    def time(self) -> float:
        process = RUNNING.get(None)
        return max(self.now, process.frozen_until) if process else self.now

    def call_at(self, when: float, callback: Any, *arguments: Any, context: Any = None) -> Any:
        call = _Call(callback, arguments, context or contextvars.copy_context())
        heapq.heappush(self._calls, (max(when, self.now), next(self._order), call))
        return call

    def call_later(self, delay: float, callback: Any, *arguments: Any, context: Any = None) -> Any:
        return self.call_at(self.time() + delay, callback, *arguments, context=context)

    def call_soon(self, callback: Any, *arguments: Any, context: Any = None) -> Any:
        return self.call_later(0, callback, *arguments, context=context)

    def create_future(self) -> asyncio.Future[Any]:
        return asyncio.Future(loop=self)

    def create_task(self, coro: Any, **options: Any) -> asyncio.Task[Any]:
        task, tasks = asyncio.Task(coro, loop=self, **options), RUNNING.get().tasks
        tasks[task] = None
        task.add_done_callback(tasks.pop)
        return task

    def run_in_executor(self, executor: Any, func: Any, *arguments: Any) -> asyncio.Future[Any]:
        async def a_moment_later() -> Any:
            await asyncio.sleep(0.05)
            return func(*arguments)

        return self.create_task(a_moment_later())

    def get_debug(self) -> bool:
        return False

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        self.errors.append(f"{context['message']}: {context.get('exception')!r}")
