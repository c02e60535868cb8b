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


class SocketWriter:
    """Batches writes to sockets, players first and spectators in slices.

    Writing together is also quicker, as the kernel and Python do not evict each other's code.
    """

    def __init__(self) -> None:
        self._players: list[Callable[[], None]] = []
        self._crowd: deque[Callable[[], None]] = deque()
        self._is_serving_the_crowd = False

    def call(self, write: Callable[[], None], in_crowd: bool) -> None:
        """Calls `write` soon."""
        if not in_crowd:
            if not self._players:
                asyncio.get_running_loop().call_soon(self._serve_players)
            self._players.append(write)
            return
        if not self._is_serving_the_crowd:
            self._is_serving_the_crowd = True
            asyncio.get_running_loop().call_soon(self._serve_the_crowd)
        self._crowd.append(write)

    def _serve_players(self) -> None:
        players, self._players = self._players, []
        for write in players:
            try:
                write()
            except Exception:
                log.exception(_FAILED)

    def _serve_the_crowd(self) -> None:
        ends = perf_counter() + _SLICE_SECONDS
        while self._crowd and perf_counter() < ends:
            try:
                self._crowd.popleft()()
            except Exception:
                log.exception(_FAILED)
        self._is_serving_the_crowd = bool(self._crowd)
        if self._crowd:
            asyncio.get_running_loop().call_later(_SLICE_SECONDS, self._serve_the_crowd)
