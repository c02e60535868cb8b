"""`LiveView` keeps a socket up to date with something that changes, such as a match."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import Any, Self

from parlour.engine import as_json, reading
from parlour.hall.errors import Refused
from parlour.hall.plugins.matches import Snapshot
from parlour.hall.realtime.audience import Subscription
from parlour.web.transport.sockets import Binary, Socket

_REST_FOR_EACH_SECOND = 10
"""How much longer a view with a pause rests than it took to draw. This leaves time for moves."""


class Pace:
    """`Pace(seconds, act)` calls `act()` when it is asked to, but at most once in `seconds`.

    Any number of requests between two calls count as one. Close it when you are done.
    """

    def __init__(self, seconds: float, act: Callable[[], None]) -> None:
        self._seconds, self._act = seconds, act
        self._loop = asyncio.get_running_loop()
        self._not_before = 0.0
        self._timer: asyncio.Handle | None = None

    def ask(self) -> None:
        """Has `act` called as soon as the pace allows."""
        if self._timer is None:
            when = max(self._not_before, self._loop.time())
            # Counted from when this call is due, so that one late call does not delay the rest.
            self._not_before = when + self._seconds
            self._timer = self._loop.call_at(when, self._call)

    def rest(self, seconds: float) -> None:
        """Holds back any later request until this much time has passed."""
        self._not_before = max(self._not_before, self._loop.time() + seconds)

    def close(self) -> None:
        """Drops the call that is waiting, if there is one."""
        if self._timer is not None:
            self._timer.cancel()

    def _call(self) -> None:
        self._timer = None
        self._act()


class LiveView:
    """A `LiveView` sends a socket a new drawing whenever what it shows has changed.

    Make one with `LiveView(socket, draw, tell=None, pause=0)`, and use it in a `with` block.
    [The guide to plugins](plugins.md) has an example.

    `draw(news)` gives a message: JSON bytes, or a value to send as JSON. It is called only when
    the socket is ready to write, so a slow client skips to the latest drawing and costs little.
    `news` is the latest step of a match that the view follows, or what was passed to `refresh`.
    It is None if there has been no news since the last drawing.

    If the client must hear of every step, give `tell(news)` too. Its message is sent for each piece
    of news whose drawing is skipped. With a `pause`, drawings are at least that many seconds apart,
    and further apart if they are slow to make.
    """

    def __init__(
        self,
        socket: Socket,
        draw: Callable[[Any], object],
        *,
        tell: Callable[[Any], object] | None = None,
        pause: float = 0,
    ) -> None:
        self.matches: dict[str, Snapshot] = {}
        """By id, each match that the view follows, as it is now."""
        self._socket, self._draw, self._tell = socket, draw, tell
        self._pace = Pace(pause, self._post) if pause else None
        self._subscriptions: dict[str, Subscription] = {}
        self._news: object = None
        self._is_waiting = self._has_begun = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for subscription in self._subscriptions.values():
            subscription.close()
        if self._pace is not None:
            self._pace.close()

    async def follow(self, *ids: str) -> None:
        """Follows these matches and no others. It draws now, and again after each of their steps.

        An id that is not of one of the plugin's own game's matches is refused with a 404.
        """
        for id in ids:
            if id not in self._subscriptions:
                watching = self._socket.server.matches.watch(id, self._on_step)
                self._subscriptions[id], first = await watching
                self.matches.setdefault(id, first)  # A later step may have come already.
        for id in self._subscriptions.keys() - ids:
            self._subscriptions.pop(id).close()
            del self.matches[id]
        self._has_begun = True
        self.refresh()

    def refresh(self, news: object = None) -> None:
        """Has the view drawn again. Call it for a change that is no step of a followed match."""
        if news is not None:
            if self._tell is not None and (self._is_waiting or self._news is not None):
                self._skip_drawing(self._tell)
            self._news = news
        if self._pace is None:
            self._post()
        else:
            self._pace.ask()

    def _on_step(self, match: Snapshot) -> None:
        self.matches[match.id] = match
        if self._has_begun:
            self.refresh(match)

    def _post(self) -> None:
        if not self._is_waiting:
            self._is_waiting = True
            self._socket.post(self._drawing)

    def _skip_drawing(self, tell: Callable[[Any], object]) -> None:
        """Sends the news that has not been drawn, in the place of its drawing."""
        try:
            with reading(self._socket.reader):
                told = b"" if self._news is None else tell(self._news)
                text = told if type(told) is bytes else as_json(told)
        except Refused:
            text = b""  # The drawing that follows is refused too, and says why.
        if self._is_waiting:
            self._is_waiting = False
            self._socket.settle(self._drawing, text)
        else:
            self._socket.post(text)

    def _drawing(self) -> bytes:
        news, self._news, self._is_waiting = self._news, None, False
        if self._pace is None:
            drawn = self._draw(news)
        else:
            began = monotonic()
            drawn = self._draw(news)
            self._pace.rest(_REST_FOR_EACH_SECOND * (monotonic() - began))
        return drawn if type(drawn) is bytes or type(drawn) is Binary else as_json(drawn)
