"""Writes to sockets in rounds, so that a crowd at one match cannot hold up the others."""

import asyncio
from collections import deque
from collections.abc import Callable
from time import perf_counter

_CROWD_SECONDS = 0.0005
"""The time that one turn of the event loop gives to those who only watch."""


class Courier:
    """Writing together is also quicker: the kernel and Python do not evict each other's code."""

    def __init__(self) -> None:
        self._players: list[Callable[[], None]] = []
        self._crowd: deque[Callable[[], None]] = deque()
        self._is_called = False

    def call(self, write: Callable[[], None], in_crowd: bool) -> None:
        """Calls `write` soon. It must not raise."""
        (self._crowd if in_crowd else self._players).append(write)
        if not self._is_called:
            self._is_called = True
            asyncio.get_running_loop().call_soon(self._make_a_round)

    def _make_a_round(self) -> None:
        players, self._players = self._players, []
        for write in players:
            write()
        ends = perf_counter() + _CROWD_SECONDS
        while self._crowd and perf_counter() < ends:
            self._crowd.popleft()()
        self._is_called = bool(self._players or self._crowd)
        if self._is_called:
            asyncio.get_running_loop().call_soon(self._make_a_round)
