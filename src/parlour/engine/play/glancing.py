"""Shows a thread's stack to a function twenty times a second, and raises what that function asks.

The main thread looks at itself, in a signal's handler. Only a thread that no signal can reach has
its stack read by another, and nothing can wake that thread from a sleep.
"""

import atexit
import gc
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any, NamedTuple

GLANCE = 0.05
"""The seconds between two glances."""
_SIGNAL = getattr(signal, "SIGVTALRM", 0)


class Interruption(NamedTuple):
    """An error to raise in the thread. Any thread but the main one simply gets it at once."""

    error: type[BaseException]
    at_once: bool = True
    at_next_line_of: Sequence[FrameType] = ()
    """It is also raised in whichever of these frames next begins a line."""


Glance = Callable[[list[FrameType]], Interruption | None]

_glances: list[tuple[int, Glance]] = []
"""Each with its thread. Only a thread's latest is called."""
_lock = threading.Lock()
_handling = threading.Lock()
"""Keeps the signal's handler from running inside itself."""
_watcher: threading.Thread | None = None


@contextmanager
def glancing(glance: Glance) -> Iterator[None]:
    """Calls `glance` now and then with this thread's stack, until the block ends."""
    global _watcher
    mine = threading.get_ident(), glance
    with _lock:
        _glances.append(mine)
        if _watcher is None:
            _watcher = threading.Thread(target=_watch, name="parlour-watchdog", daemon=True)
            _watcher.start()
        _take_the_signal()
    try:
        yield
    finally:
        with _lock:
            _glances.remove(mine)


def stack_from(frame: FrameType | None) -> list[FrameType]:
    """Returns a frame and those that called it, outermost first."""
    frames = []
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    return frames[::-1]


def _watch() -> None:
    global _watcher
    while True:
        time.sleep(GLANCE)
        with _lock:
            if not _glances:
                _watcher = None
                _set_timer(0)
                return
            for thread, glance in dict(_glances).items():
                if thread == threading.main_thread().ident and _has_the_signal():
                    signal.pthread_kill(thread, _SIGNAL)  # It wakes a sleep or a blocked read too.
                elif interruption := glance(_stack_of(thread)):
                    _raise_in(thread, interruption.error)


def _on_signal(number: int, top: FrameType | None) -> None:
    glance = dict(_glances).get(threading.get_ident())
    if glance is None or _handling.locked():
        return
    with _handling:
        interruption = glance(stack_from(top))
    if interruption and interruption.at_next_line_of:
        _raise_at_the_next_line(interruption.at_next_line_of, interruption.error)
    if interruption and interruption.at_once:
        raise interruption.error


def _raise_at_the_next_line(frames: Sequence[FrameType], error: type[BaseException]) -> None:
    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line" or (event == "return" and frame is frames[0]):
            sys.settrace(None)  # Tracing would slow all that the thread does from now on.
            for each in frames:
                each.f_trace = None
        if event == "line":
            raise error
        return frame.f_trace

    for frame in frames:
        frame.f_trace = trace
    sys.settrace(lambda *_: None)


def _take_the_signal() -> None:
    """A timer sends it too, since a regular expression can keep the watcher from running."""
    if _SIGNAL and threading.current_thread() is threading.main_thread():
        if signal.getsignal(_SIGNAL) is signal.SIG_DFL:
            signal.signal(_SIGNAL, _on_signal)
            atexit.register(_set_timer, 0)
        if not signal.getitimer(signal.ITIMER_VIRTUAL)[1]:
            _set_timer(5 * GLANCE)


def _has_the_signal() -> bool:
    return bool(_SIGNAL) and signal.getsignal(_SIGNAL) is _on_signal


def _set_timer(seconds: float) -> None:
    if _has_the_signal():
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)


def _stack_of(thread: int) -> list[FrameType]:
    """Python 3.11 may collect garbage while it makes a frame's object. If a finalizer then lets
    the other thread run on, the object is made from memory that has been used again."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return stack_from(sys._current_frames().get(thread))
    finally:
        if was_collecting:
            gc.enable()


def _raise_in(thread: int, error: type[BaseException]) -> None:
    import ctypes  # Few processes ever need it.

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))
