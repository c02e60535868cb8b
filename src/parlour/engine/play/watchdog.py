"""Interrupts an author's code that never returns, for the server, its bots and the tools.

The engine's own budget covers only the loops in flows. The watchdog glances at the stack twenty
times a second, so a call that behaves pays nothing.
A call is charged only with what its own thread spends.
"""

import os
import sys
import sysconfig
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import takewhile
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar

from parlour.engine.play.glancing import Interruption, glancing, stack_from
from parlour.engine.play.stopwatch import Spent, Stopwatch

F = TypeVar("F", bound=Callable[..., Any])

PATIENCE = 3.0
"""The seconds that one call of the rules may compute, or stand still."""
SHORT_PATIENCE = 0.25
"""The same for a function that has run away in the last `_MEMORY` seconds."""
_MEMORY = 600
MOST_BYTES = 512 * 2**20
"""By how much one call may raise the process's peak of memory."""

_IDLE = 0.05
"""A call is standing still if it computes for less than this share of the time that it could."""
_PACKAGE = Path(__file__).parents[2]
_CALLERS = ("engine", "flows", "bots", "hall", "kit", "dev", "cli", "web")
_OWN = tuple(f"{_PACKAGE / part}{os.sep}" for part in _CALLERS)
OURS = (*_OWN, "<")
"""How the file names of the code that calls the rules begin."""
_PYTHONS = sysconfig.get_path("stdlib")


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
    """Marks a function by which a server enters an author's code. Its caller catches `Runaway`.

    Entries may nest. Each is judged by its own time, which includes that of the entries within it.
    """
    _entries.add(function.__code__)
    return function


def is_an_entry(frame: FrameType) -> bool:
    return frame.f_code in _entries


def is_the_authors(frame: FrameType) -> bool:
    return not is_pythons(file := frame.f_code.co_filename) and not file.startswith(OURS)


def is_pythons(file: str) -> bool:
    """Whether a file is of the standard library."""
    return file.startswith(_PYTHONS) and "-packages" not in file


def why_unfit_to_serve() -> str | None:
    """Says why a server must not run on this Python, or returns None if it may."""
    if not sysconfig.get_config_var("Py_GIL_DISABLED"):
        return None
    return (
        "Parlour does not serve on a free-threaded Python. Without the GIL it cannot be sure to "
        "interrupt a game's endless loop, which would hang every match. Use an ordinary build."
    )


def watched(
    is_a_call: Callable[[FrameType], bool] = is_the_authors, *, extra_patience: float = 0
) -> AbstractContextManager[None]:
    """Raises `Runaway` inside any one call, on this thread, that outlasts `PATIENCE`.

    `extra_patience` is the seconds that a call is meant to take, such as those of a bot's turn.
    """
    return glancing(_Watch(is_a_call, extra_patience).glance)


class _Call:
    """One call of an author's code, and what it has spent since the first glance that found it."""

    def __init__(self, frames: list[FrameType]) -> None:
        self.lasting = frames
        """The call's own frame, and those within it that every glance has found."""
        self.spent = Spent()
        self.was_interrupted = self.was_excused = False

    @property
    def culprits(self) -> list[FrameType]:
        """The author's frames in which it is stuck. If it is stuck in Parlour's own code, there
        are none: the frames outside that, such as a web framework's, are every request's."""
        inner = takewhile(lambda x: not x.f_code.co_filename.startswith(_OWN), self.lasting[::-1])
        return [*filter(is_the_authors, inner)][::-1]

    def verdict(self, extra_patience: float) -> type[Runaway] | None:
        now, spent = time.monotonic(), self.spent
        authors = [frame.f_code for frame in self.lasting if is_the_authors(frame)]
        is_known = any(now - _offenders.get(code, -_MEMORY) < _MEMORY for code in authors)
        patience = extra_patience + (min(SHORT_PATIENCE, PATIENCE) if is_known else PATIENCE)
        if spent.computed > patience:
            error = Runaway
        elif spent.unhindered > max(patience, spent.computed / _IDLE):
            error = Asleep
        elif spent.memory > MOST_BYTES:
            error = Hoarding
        else:
            return None
        if not is_known and (culprits := self.culprits):
            _offenders[culprits[-1].f_code] = now
        return error


class _Watch:
    """A `with watched()` that is under way."""

    def __init__(self, is_a_call: Callable[[FrameType], bool], extra_patience: float) -> None:
        self._is_a_call, self._extra_patience = is_a_call, extra_patience
        self._outside = {*stack_from(sys._getframe(2))}
        self._stopwatch = Stopwatch()
        self._calls: list[_Call] = []
        """The calls that the last glance found, outermost first."""

    def glance(self, stack: list[FrameType]) -> Interruption | None:
        """Judges the innermost call that has lasted since the last glance."""
        stack = [frame for frame in stack if frame not in self._outside]
        starts = [n for n, frame in enumerate(stack) if self._is_a_call(frame)]
        starts[1:] = [n for n in starts[1:] if is_an_entry(stack[n])]
        if not starts or _is_at_a_breakpoint(stack):
            self._calls = []
            return None
        lap, found = self._stopwatch.lap(), set(stack)
        old = [call for call in self._calls if call.lasting[0] in found]
        for call in old:
            call.lasting = [frame for frame in call.lasting if frame in found]
            call.spent = call.spent.plus(lap)
        self._calls = old + [_Call(stack[n:]) for n in starts[len(old) :]]
        error = old[-1].verdict(self._extra_patience) if old else None
        return self._interruption(old[-1], error) if error else None

    def _interruption(self, guilty: _Call, error: type[Runaway]) -> Interruption:
        for call in self._calls:
            # The calls around it are excused the lost time, but only once, or they could loop.
            if call is guilty or not call.was_excused:
                call.spent, call.was_excused = Spent(), True
        is_stubborn, guilty.was_interrupted = guilty.was_interrupted, True
        if guilty is not self._calls[-1] and guilty.culprits:
            # The sound call that it is making must not get the blame.
            return Interruption(error, at_once=False, at_next_line_of=guilty.culprits)
        authors = [*filter(is_the_authors, guilty.lasting)]
        # A loop with a bare `except` swallows an interruption, but not one from its own handler.
        return Interruption(error, at_next_line_of=authors if is_stubborn else ())


def _is_at_a_breakpoint(frames: list[FrameType]) -> bool:
    modules = (str(frame.f_globals.get("__name__")) for frame in frames)
    return any(name in ("bdb", "pdb") or "pydevd" in name for name in modules)
