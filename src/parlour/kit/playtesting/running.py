"""Shares a plan's batches out among workers, and adds up what they send back."""

import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing, contextmanager

from parlour.kit.playtesting.batches import play_job
from parlour.kit.playtesting.plan import Job, Plan
from parlour.kit.playtesting.sources import CannotPlaytest
from parlour.kit.playtesting.tally import Batch, Tallies

_WORTH_A_POOL = 40_000
"""Less work than this is done before other processes could have started."""
_IN_FLIGHT = 256
"""The jobs that an executor of unknown size is given at once, unless `workers` says its size."""
_STOPS = signal.SIGINT, signal.SIGTERM

Played = tuple[Job, list[Batch]]


def play(
    plan: Plan,
    tallies: Tallies,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Plays the whole plan into `tallies`. If it is interrupted, they hold what was played."""
    if workers is not None and workers < 1:
        raise CannotPlaytest("A playtest needs at least one worker.")
    done = 0
    with _pool(plan, executor, workers) as (pool, window):
        results = _in_order(plan, pool, window, is_borrowed=executor is not None)
        with closing(results):
            for job, batches in results:
                with _uninterrupted():
                    tallies.add(job.series, batches)
                done += len(job.indexes) * len(batches)
                if progress:
                    progress(done, plan.matches)


def _in_order(
    plan: Plan, pool: Executor | None, window: int, is_borrowed: bool
) -> Generator[Played, None, None]:
    """Sums of floats depend on their order, so the results are taken as the jobs were given."""
    if pool is None:
        yield from ((job, play_job(plan, job)) for job in plan.jobs())
        return
    flying: deque[tuple[Job, Future[list[Batch]]]] = deque()

    def land() -> Played:
        batches = flying[0][1].result()
        return flying.popleft()[0], batches

    try:
        for job in plan.jobs():
            flying.append((job, pool.submit(play_job, plan, job)))
            if len(flying) >= window:
                yield land()
        while flying:
            yield land()
    except BrokenExecutor as error:
        raise CannotPlaytest(
            "A worker process died, or could not load what it was sent. "
            "With one worker, the playtest runs in this process and shows why."
        ) from error
    finally:
        for _, future in flying if is_borrowed else ():
            future.cancel()


@contextmanager
def _pool(
    plan: Plan, executor: Executor | None, workers: int | None
) -> Iterator[tuple[Executor | None, int]]:
    """Lends the executor, or None to play here, and says how many jobs to keep in flight."""
    if executor is not None:
        yield executor, 4 * workers if workers else _IN_FLIGHT
        return
    can_travel = all(each.source.can_travel for each in plan.variants)
    if workers == 1 or not can_travel or (workers is None and plan.work < _WORTH_A_POOL):
        yield None, 0
        return
    import loky  # Unlike the standard pool, it can end busy workers, and needs no `__main__` guard.

    workers = min(workers or loky.cpu_count(), plan.matches)
    if workers == 1:
        yield None, 0
        return
    pool = loky.ProcessPoolExecutor(workers, initializer=_become_a_worker, initargs=[os.getpid()])
    try:
        yield pool, 4 * workers
    finally:
        with _uninterrupted():
            pool.shutdown(kill_workers=True)


def _become_a_worker(parent: int) -> None:
    """Leaves stopping to the parent, keeps out of its JSON, and ends with it, however it ends."""

    def follow() -> None:
        while os.getppid() == began_under:
            time.sleep(0.5)
        os._exit(0)

    began_under = parent if os.name == "posix" else os.getppid()
    for number in _STOPS:
        signal.signal(number, signal.SIG_IGN)
    sys.stdout = sys.stderr
    gc.set_threshold(20_000, 20, 20)
    threading.Thread(target=follow, daemon=True).start()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Puts Ctrl+C and SIGTERM off until the block ends, so that no tally holds half of a batch."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    before = {x: signal.signal(x, lambda number, _: pressed.append(number)) for x in _STOPS}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if pressed:
        signal.raise_signal(pressed[0])
