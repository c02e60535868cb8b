"""Interrupts rules that never return. The engine's own budget covers only the loops in flows."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE = 3.0
"""In seconds of processor time, so neither a busy machine nor a breakpoint counts."""


class Runaway(BaseException):
    """Not an `Exception`, so that the rules cannot catch it by accident."""


_watched: dict[int, float] = {}
_lock = threading.Lock()
_watcher: threading.Thread | None = None


@contextmanager
def watched() -> Iterator[None]:
    """Raises `Runaway` inside the block once it has used up `PATIENCE`."""
    global _watcher
    thread = threading.get_ident()
    with _lock:
        _watched[thread] = time.process_time()
        if _watcher is None:
            _watcher = threading.Thread(target=_watch, name="parlour-watchdog", daemon=True)
            _watcher.start()
    try:
        yield
    finally:
        with _lock:
            _watched.pop(thread, None)


def _watch() -> None:
    global _watcher
    while True:
        time.sleep(0.1)
        with _lock:
            if not _watched:
                _watcher = None
                return
            for thread, since in list(_watched.items()):
                if time.process_time() - since > PATIENCE:
                    del _watched[thread]
                    # Unlike a signal, this works on Windows and outside the main thread.
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(Runaway)
                    )
