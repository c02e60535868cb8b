"""Measures what one thread spends, apart from the other threads and the rest of the machine."""

import sys
import threading
import time
from typing import NamedTuple

from parlour.engine.play.glancing import GLANCE

if sys.platform != "win32":
    import resource


class Spent(NamedTuple):
    """What a thread has spent over some laps."""

    computed: float = 0
    """Seconds on a processor."""
    unhindered: float = 0
    """Seconds in which nothing was seen to keep it from computing."""
    memory: float = 0
    """Its share of the bytes by which the process's peak has risen."""

    def plus(self, other: "Spent") -> "Spent":
        return Spent(*map(sum, zip(self, other, strict=True)))


class _Counters(NamedTuple):
    seconds: float
    computed: float
    preemptions: float
    peak_bytes: float
    own_work: float
    """This and `all_work` count page faults where the system tells them by thread, or else time."""
    all_work: float


class Stopwatch:
    """A `Stopwatch` measures the thread that made it. It is most exact if that thread reads it."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()
        clock_of = getattr(time, "pthread_getcpuclockid", None)
        self._clock: int | None = clock_of(self._thread) if clock_of else None
        self._last: _Counters | None = None

    def lap(self) -> Spent:
        """Returns what the thread has spent since the last lap, which should be a glance ago."""
        now = self._read()
        last, self._last = self._last or now, now
        lap = _Counters(*(after - before for before, after in zip(last, now, strict=True)))
        # A lap runs late when the machine is busy, when other threads hold the GIL, or when the
        # process was stopped. So the later it is, the less of it counts.
        unhindered = 0 if lap.preemptions else min(lap.seconds, GLANCE**2 / (lap.seconds or 1))
        share = min(lap.own_work / (lap.all_work or 1), 1)
        return Spent(min(lap.computed, lap.seconds), unhindered, lap.peak_bytes * share)

    def _read(self) -> _Counters:
        is_own = threading.get_ident() == self._thread
        now, by_all = time.monotonic(), time.process_time()
        if self._clock is not None and sys.platform != "win32":
            computed = time.clock_gettime(self._clock)
        else:
            computed = time.thread_time() if is_own else by_all
        if sys.platform == "win32":
            return _Counters(now, computed, 0, 0, computed, by_all)
        process = resource.getrusage(resource.RUSAGE_SELF)
        peak = process.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        if is_own and sys.platform == "linux":
            own = resource.getrusage(resource.RUSAGE_THREAD)
            return _Counters(now, computed, own.ru_nivcsw, peak, own.ru_minflt, process.ru_minflt)
        return _Counters(now, computed, process.ru_nivcsw, peak, computed, by_all)
