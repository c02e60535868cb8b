"""Writes to sockets in rounds, so that a crowd at one match cannot hold up the others."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from time import perf_counter

from parlour.hall.errors import log
from parlour.hall.meter.shares import TRIFLING, Payer
from parlour.hall.meter.turns import SLICE

_PLAYERS_SECONDS = 0.01
"""Players are served for this long at a time. Spectators get a slice."""
_REST = SLICE
"""Merely yielding would not do: a loop that is never idle starves the database's thread."""

_Write = Callable[[], None]


class SocketWriter:
    """Batches writes to sockets, players first and spectators in slices.

    Writing together is also quicker, as the kernel and Python do not evict each other's code.
    Each write is charged to its socket's payer, and waits for a turn if the meter holds them back.
    """

    def __init__(self) -> None:
        self._players, self._crowd = _Round(_PLAYERS_SECONDS), _Round(SLICE)

    def call(self, write: _Write, in_crowd: bool, payer: Payer | None = None) -> None:
        """Calls `write` soon."""
        each = self._crowd if in_crowd else self._players
        if not each.is_under_way:
            each.is_under_way = True
            asyncio.get_running_loop().call_soon(each.serve)
        each.writes.append((write, payer))


class _Round:
    def __init__(self, seconds: float) -> None:
        self.writes: deque[tuple[_Write, Payer | None]] = deque()
        self.is_under_way, self._seconds = False, seconds

    def serve(self) -> None:
        writes, now = self.writes, perf_counter()
        ends = now + self._seconds
        while writes and now < ends:
            write, payer = writes.popleft()
            if payer is not None and payer.is_held(now):
                payer.meter.turns.wait(payer, partial(_write, write, payer))
            else:
                now = _write(write, payer, now)
        self.is_under_way = bool(writes)
        if writes:
            asyncio.get_running_loop().call_later(_REST, self.serve)


def _write(write: _Write, payer: Payer | None, began: float = 0) -> float:
    """Gives the time at which it ended."""
    began = began or perf_counter()
    try:
        write()
    except Exception:
        log.exception("A socket could not be written to.")
    now = perf_counter()
    if payer is not None:
        payer.unbilled += now - began
        if payer.unbilled > TRIFLING:
            payer.charge(0, now)
    return now
