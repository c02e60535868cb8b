"""Tells open sockets promptly when an outage stops the clocks, and when it is over."""

import asyncio
from collections.abc import Callable

from parlour.hall.time import HallTime

_BETWEEN_LOOKS = 0.5


class Outages:
    """Watches the hall's time for as long as anyone listens, with one timer for all of them."""

    def __init__(self, time: HallTime) -> None:
        self.clocks_are_stopped = False
        self._time, self._was_healthy = time, True
        self._listeners: set[Callable[[], None]] = set()
        self._next_look: asyncio.TimerHandle | None = None

    def add(self, listener: Callable[[], None]) -> None:
        """The listener is called whenever `clocks_are_stopped` has changed."""
        if self._next_look is None:
            self._look()
        self._listeners.add(listener)

    def discard(self, listener: Callable[[], None]) -> None:
        self._listeners.discard(listener)
        if self._next_look is not None and not self._listeners:
            self._next_look.cancel()
            self._next_look = None

    def _look(self) -> None:
        self._next_look = asyncio.get_running_loop().call_later(_BETWEEN_LOOKS, self._look)
        # It takes two looks in a row, so that one slow commit is not news for every socket.
        is_healthy = self._time.is_healthy
        are_stopped, self._was_healthy = not (is_healthy or self._was_healthy), is_healthy
        if are_stopped != self.clocks_are_stopped:
            self.clocks_are_stopped = are_stopped
            for listener in list(self._listeners):
                listener()
