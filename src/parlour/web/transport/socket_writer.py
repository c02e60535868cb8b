"""Writes to sockets in rounds, so that a crowd at one match cannot hold up the others."""

import asyncio
from collections import deque
from collections.abc import Callable
from time import perf_counter

from parlour.hall.errors import log

_FAILED = "A socket could not be written to."
_SLICE_SECONDS = 0.001
"""Those who only watch are served for this long, and then the loop rests from them as long.

Merely yielding would not do: a loop that is never idle starves the database's thread.
"""
_PLAYERS_SECONDS = 0.025
"""Players are served for this long at a time. Drawing a whole large table at once could pass for a
stall, which moves every deadline, and so would have the table drawn again.
"""


class SocketWriter:
    """Batches writes to sockets, players first and spectators in slices.

    Writing together is also quicker, as the kernel and Python do not evict each other's code.
    """

    def __init__(self) -> None:
        self._players: deque[Callable[[], None]] = deque()
        self._crowd: deque[Callable[[], None]] = deque()
        self._is_serving_players = self._is_serving_the_crowd = False

    def call(self, write: Callable[[], None], in_crowd: bool) -> None:
        """Calls `write` soon."""
        if not in_crowd:
            if not self._is_serving_players:
                self._is_serving_players = True
                asyncio.get_running_loop().call_soon(self._serve_players)
            self._players.append(write)
            return
        if not self._is_serving_the_crowd:
            self._is_serving_the_crowd = True
            asyncio.get_running_loop().call_soon(self._serve_the_crowd)
        self._crowd.append(write)

    def _serve_players(self) -> None:
        self._is_serving_players = _serve(self._players, _PLAYERS_SECONDS, self._serve_players)

    def _serve_the_crowd(self) -> None:
        self._is_serving_the_crowd = _serve(self._crowd, _SLICE_SECONDS, self._serve_the_crowd)


def _serve(writes: deque[Callable[[], None]], seconds: float, again: Callable[[], None]) -> bool:
    """Writes for `seconds`, and says whether writes are left. If so, it schedules `again`."""
    ends = perf_counter() + seconds
    while writes and perf_counter() < ends:
        try:
            writes.popleft()()
        except Exception:
            log.exception(_FAILED)
    if writes:
        asyncio.get_running_loop().call_later(_SLICE_SECONDS, again)
    return bool(writes)
