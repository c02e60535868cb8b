"""Stops rules that never return. A flow's own loops have a budget; its helpers' have this."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from parlour.engine.match import Match
from parlour.engine.run import Run
from parlour.flows.errors import FlowError

SECONDS = 3
_WAYS_INTO_THE_RULES = (Run.within.__code__, Match.apply.__code__)


@contextmanager
def watchdog() -> Iterator[None]:
    """For the main thread of a process that is ours. On Windows it does nothing."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    last_call: FrameType | None = None
    seconds = 0

    def on_each_second(_: int, frame: FrameType | None) -> None:
        nonlocal last_call, seconds
        while frame is not None and frame.f_code not in _WAYS_INTO_THE_RULES:
            frame = frame.f_back
        seconds = seconds + 1 if frame is not None and frame is last_call else 0
        last_call = frame
        if seconds >= SECONDS:
            raise FlowError(f"The rules computed for more than {SECONDS} seconds in one step.")

    # Seconds of computing, not of the clock: a busy machine is no fault of the rules.
    before = signal.signal(signal.SIGVTALRM, on_each_second)
    signal.setitimer(signal.ITIMER_VIRTUAL, 1, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
