"""Interrupts an author's code that never returns, for the server, its bots and the tools.

The engine's own budget covers only the loops in flows. This looks at the stack from another
thread, so a call that behaves pays nothing.
"""

import atexit
import ctypes
import gc
import os
import signal
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

PATIENCE = 3.0
"""The seconds that one call of the rules may compute, or stand still."""
SHORT_PATIENCE = 0.25
"""The same for a function that has run away in the last `_MEMORY` seconds."""
_MEMORY = 600
MOST_BYTES = 512 * 2**20
"""By how much one call may raise the process's peak of memory."""

_GLANCE = 0.05
_IDLE = 0.05
"""A call that gets less than this share of a processor is standing still."""
_PACKAGE = Path(__file__).parents[2]
_CALLERS = ("engine", "flows", "bots", "hall", "kit", "dev", "cli", "web")
OURS = (*(f"{_PACKAGE / part}{os.sep}" for part in _CALLERS), "<")
"""How the file names of the code that calls the rules begin."""
_PYTHONS = sysconfig.get_path("stdlib")
_SIGNAL = getattr(signal, "SIGVTALRM", 0)


class Runaway(BaseException):
    """Not an `Exception`, so that the rules cannot catch it by accident."""

    def __str__(self) -> str:
        return "The rules ran too long without waiting or returning."


class Asleep(Runaway):
    def __str__(self) -> str:
        return "The rules slept or blocked."


class Hoarding(Runaway):
    def __str__(self) -> str:
        return f"The rules took over {MOST_BYTES >> 20} MB of memory in one call."


_entries: set[CodeType] = set()
_offenders: dict[CodeType, float] = {}
"""When each last used up the whole of `PATIENCE`."""


def entry(function: F) -> F:
    """Marks a function by which a server enters an author's code. Its caller catches `Runaway`."""
    _entries.add(function.__code__)
    return function


def is_an_entry(frame: FrameType) -> bool:
    return frame.f_code in _entries


def is_the_authors(frame: FrameType) -> bool:
    return not is_pythons(file := frame.f_code.co_filename) and not file.startswith(OURS)


def is_pythons(file: str) -> bool:
    """Whether a file is of the standard library."""
    return file.startswith(_PYTHONS) and "-packages" not in file


class _Block:
    """A `with watched()` that is under way, and the call of the rules that it is in."""

    def __init__(self, is_a_call: Callable[[FrameType], bool]) -> None:
        self.thread, self._is_a_call = threading.get_ident(), is_a_call
        self._outside = {*_stack(sys._getframe())}
        self.verdict: tuple[FrameType, type[Runaway], bool] | None = None
        """The call to interrupt, with what, and whether it has caught that once already."""
        self._interrupted: FrameType | None = None
        self._start([])

    def _start(self, frames: list[FrameType]) -> None:
        self._lasting = frames
        """The call's own frame, and those within it that every look has found."""
        self._computed, self._peak = time.process_time(), _peak_bytes()
        self._passed, self._looked_at = 0.0, time.monotonic()

    def look(self, stack: list[FrameType]) -> None:
        inside = [frame for frame in stack if frame not in self._outside]
        first = next(filter(self._is_a_call, inside), None)
        frames = inside[inside.index(first) :] if first else []
        lasting = [was for was, now in zip(self._lasting, frames, strict=False) if was is now]
        if not lasting or _is_at_a_breakpoint(frames):
            self._interrupted = None
            self._start(frames)
            return
        self._lasting, now = lasting, time.monotonic()
        # A process that was stopped, or a laptop that slept, is no fault of the rules.
        self._passed += min(now - self._looked_at, 4 * _GLANCE)
        self._looked_at = now
        authors = [frame.f_code for frame in lasting if is_the_authors(frame)]
        is_known = any(now - _offenders.get(code, -_MEMORY) < _MEMORY for code in authors)
        if error := self._judge(min(SHORT_PATIENCE, PATIENCE) if is_known else PATIENCE):
            if authors and not is_known:
                _offenders[authors[-1]] = now
            self.verdict = lasting[0], error, lasting[0] is self._interrupted
            self._interrupted = lasting[0]
            self._start(frames)

    def _judge(self, patience: float) -> type[Runaway] | None:
        computed = time.process_time() - self._computed
        if computed > patience:
            return Runaway
        if self._passed > patience and computed < _IDLE * self._passed:
            return Asleep
        return Hoarding if _peak_bytes() - self._peak > MOST_BYTES else None


_blocks: list[_Block] = []
_lock = threading.Lock()
_watcher: threading.Thread | None = None


@contextmanager
def watched(is_a_call: Callable[[FrameType], bool] = is_the_authors) -> Iterator[None]:
    """Raises `Runaway` inside any one call, on this thread, that outlasts `PATIENCE`."""
    global _watcher
    block = _Block(is_a_call)
    with _lock:
        _blocks.append(block)
        if _watcher is None:
            _watcher = threading.Thread(target=_watch, name="parlour-watchdog", daemon=True)
            _watcher.start()
        _take_the_signal()
    try:
        yield
    finally:
        with _lock:
            _blocks.remove(block)


def _watch() -> None:
    global _watcher
    while True:
        time.sleep(_GLANCE)
        with _lock:
            if not _blocks:
                _watcher = None
                _set_timer(0)
                return
            for block in {each.thread: each for each in _blocks}.values():
                block.look(_stack_of(block.thread))
                if block.verdict:
                    _interrupt(block, block.verdict[1])


def _interrupt(block: _Block, error: type[Runaway]) -> None:
    if block.thread == threading.main_thread().ident and _has_the_signal():
        signal.pthread_kill(block.thread, _SIGNAL)  # It ends a sleep or a blocked read too.
    else:
        block.verdict = None
        thread = ctypes.c_ulong(block.thread)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(error))


def _on_signal(number: int, top: FrameType | None) -> None:
    """The timer sends it too, since a regular expression can keep the other thread from running."""
    mine = [block for block in _blocks if block.thread == threading.get_ident()]
    if not mine:
        return
    block = mine[-1]
    if block.verdict is None and _lock.acquire(blocking=False):
        try:
            block.look(_stack(top))
        finally:
            _lock.release()
    verdict, block.verdict = block.verdict, None
    if verdict and verdict[0] in (frames := _stack(top)):
        call, error, is_stubborn = verdict
        if is_stubborn:
            _raise_at_the_next_line(frames[frames.index(call) :], error)
        raise error


def _raise_at_the_next_line(frames: list[FrameType], error: type[Runaway]) -> None:
    """A loop with a bare `except` swallows an interruption, but not one from its own handler."""

    def again(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise error
        return again

    for frame in filter(is_the_authors, frames):
        frame.f_trace = again
    sys.settrace(lambda *_: None)


def _take_the_signal() -> None:
    if _SIGNAL and threading.current_thread() is threading.main_thread():
        if signal.getsignal(_SIGNAL) is signal.SIG_DFL:
            signal.signal(_SIGNAL, _on_signal)
            atexit.register(_set_timer, 0)
        if not signal.getitimer(signal.ITIMER_VIRTUAL)[1]:
            _set_timer(SHORT_PATIENCE)


def _has_the_signal() -> bool:
    return bool(_SIGNAL) and signal.getsignal(_SIGNAL) is _on_signal


def _set_timer(seconds: float) -> None:
    if _has_the_signal():
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def _stack(frame: FrameType | None) -> list[FrameType]:
    """Outermost first."""
    frames = []
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    return frames[::-1]


def _stack_of(thread: int) -> list[FrameType]:
    """Python 3.11 may collect garbage while it makes a frame's object. If a finalizer then lets
    the other thread run on, the object is made from memory that has been used again."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _stack(sys._current_frames().get(thread))
    finally:
        if was_collecting:
            gc.enable()


def _is_at_a_breakpoint(frames: list[FrameType]) -> bool:
    modules = (str(frame.f_globals.get("__name__")) for frame in frames)
    return any(name in ("bdb", "pdb") or "pydevd" in name for name in modules)
