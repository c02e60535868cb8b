"""Keeps a team from trying every answer."""

from datetime import datetime, timedelta
from typing import Protocol

from msgspec import Struct, field


class Limiter(Protocol):
    """A `Limiter` counts attempts by key. Write your own to share the counts between processes."""

    def wait(self, key: str, now: datetime) -> timedelta | None:
        """Returns how long it is until an attempt is allowed, or `None`. It spends nothing."""

    def spend(self, key: str, now: datetime) -> timedelta | None:
        """Spends an attempt and returns `None`. If none is left, it returns the wait instead."""


class Window(Struct, frozen=True):
    """A `Window` counts one key's attempts until it closes."""

    closes: datetime
    spent: int


class WindowLimiter(Struct):
    """A `WindowLimiter` is the default `Limiter`. It is a msgspec Struct, so it can be saved.

    Each scenario, team and puzzle has its own window, which opens with the first attempt. Once it
    is used up, guesses are throttled: they are not checked or counted, and do not delay its end.
    """

    limit: int = 10
    """How many attempts a window allows."""
    window: timedelta = timedelta(seconds=60)
    """How long a window lasts."""
    windows: dict[str, Window] = field(default_factory=dict)
    """Each key's window, oldest first."""

    def __post_init__(self) -> None:
        if self.limit < 1 or self.window <= timedelta():
            raise ValueError("A limiter allows at least one attempt, in a window of some length.")

    def wait(self, key: str, now: datetime) -> timedelta | None:
        window = self.windows.get(key)
        if window is None or window.closes <= now or window.spent < self.limit:
            return None
        return window.closes - now

    def spend(self, key: str, now: datetime) -> timedelta | None:
        if wait := self.wait(key, now):
            return wait
        self._forget_closed(now)
        window = self.windows.get(key)
        if window is None or window.closes <= now:
            window = Window(now + self.window, 0)
        self.windows[key] = Window(window.closes, window.spent + 1)
        return None

    def _forget_closed(self, now: datetime) -> None:
        while self.windows and self.windows[oldest := next(iter(self.windows))].closes <= now:
            del self.windows[oldest]
