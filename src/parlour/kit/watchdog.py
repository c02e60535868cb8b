"""Interrupts rules that never return. The engine's own budget covers only the loops in flows."""

import ctypes
import os
import signal
import sys
import sysconfig
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

PATIENCE = 3.0
"""The seconds that one call of the rules may compute, or stand still."""

_IDLE = 0.05
"""A call that gets less than this share of a processor is standing still."""
_PACKAGE = Path(__file__).parents[1]
OURS = (*(f"{_PACKAGE / part}{os.sep}" for part in ("engine", "flows", "kit", "cli", "web")), "<")
"""How the file names of the code that calls the rules begin."""
_PYTHONS = sysconfig.get_path("stdlib")
_NUDGE = getattr(signal, "SIGURG", None)


class Runaway(BaseException):
    """Not an `Exception`, so that the rules cannot catch it by accident."""


class Asleep(Runaway):
    """The rules neither returned nor computed."""


class _Block:
    """A `with watched()` that is under way, and the call of the rules that it is in."""

    def __init__(self) -> None:
        self.thread = threading.get_ident()
        self.outside = _stack(sys._getframe())
        self.start(None)

    def start(self, call: FrameType | None) -> None:
        self.call, self.computed, self.since = call, time.process_time(), time.monotonic()

    def look(self) -> None:
        stack = _stack(sys._current_frames().get(self.thread))
        inside = [frame for frame in stack if frame not in self.outside]
        call = next(filter(_is_the_authors, inside), None)
        if call is None:
            return
        computed, passed = time.process_time() - self.computed, time.monotonic() - self.since
        if call is not self.call or _is_at_a_breakpoint(inside):
            self.start(call)
        elif computed > PATIENCE:
            self.interrupt(Runaway)
        elif passed > PATIENCE and computed < _IDLE * passed:
            self.interrupt(Asleep)

    def interrupt(self, error: type[Runaway]) -> None:
        self.start(None)
        # Unlike a signal, this works on Windows and outside the main thread.
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self.thread), ctypes.py_object(error)
        )
        if _NUDGE is not None:
            signal.pthread_kill(self.thread, _NUDGE)  # Ends a long sleep, where that can be done.


_blocks: list[_Block] = []
_lock = threading.Lock()
_watcher: threading.Thread | None = None


@contextmanager
def watched() -> Iterator[None]:
    """Raises `Runaway` inside any one call of the author's code that outlasts `PATIENCE`."""
    global _watcher
    block = _Block()
    with _lock:
        _blocks.append(block)
        if _watcher is None:
            _listen_for_nudges()
            _watcher = threading.Thread(target=_watch, name="parlour-watchdog", daemon=True)
            _watcher.start()
    try:
        yield
    finally:
        with _lock:
            _blocks.remove(block)


def _watch() -> None:
    global _watcher
    while True:
        time.sleep(0.1)
        with _lock:
            if not _blocks:
                _watcher = None
                return
            for block in {each.thread: each for each in _blocks}.values():
                block.look()


def _listen_for_nudges() -> None:
    is_main = threading.current_thread() is threading.main_thread()
    if _NUDGE is not None and is_main and signal.getsignal(_NUDGE) is signal.SIG_DFL:
        signal.signal(_NUDGE, lambda number, frame: None)


def _stack(frame: FrameType | None) -> dict[FrameType, None]:
    """Outermost first."""
    frames = []
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    return dict.fromkeys(reversed(frames))


def _is_the_authors(frame: FrameType) -> bool:
    return not is_pythons(file := frame.f_code.co_filename) and not file.startswith(OURS)


def is_pythons(file: str) -> bool:
    """Whether a file is of the standard library."""
    return file.startswith(_PYTHONS) and "-packages" not in file


def _is_at_a_breakpoint(frames: list[FrameType]) -> bool:
    modules = (str(frame.f_globals.get("__name__")) for frame in frames)
    return any(name in ("bdb", "pdb") or "pydevd" in name for name in modules)
