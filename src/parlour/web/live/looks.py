"""What a page at a large table puts off, so that a rush of moves is not held up by drawing."""

import asyncio
from collections.abc import Callable

from parlour.hall.table.updates import Update

_BETWEEN_LOOKS = 0.5
"""The least time between two looks, and the most for which a step is held back, in seconds."""
_LULL = 0.1
"""If a second step comes this soon after the first, the table is in a rush."""
_LONG_LINE = 8
"""With this many commands waiting at a table, they go before the drawing of a seat's own move."""
_BETWEEN_CHECKS = 0.03
_LONGEST_PUT_OFF = 0.25
"""A page that has no answer to its move in half a second sends it again."""


class Looks:
    """`Looks(look, last_step)` calls `look()` soon after it is asked to, and not too often.

    A look costs nearly as much as a drawing, and a table has hundreds of pages. So in a rush, as
    when a room answers a question, it waits as long as it may. By then there is often real news.
    """

    def __init__(self, look: Callable[[], None], last_step: Callable[[], object]) -> None:
        self.timer: asyncio.Handle | None = None
        """It is set while a look is due."""
        self._look, self._last_step = look, last_step
        self._loop = asyncio.get_running_loop()
        self._not_before = 0.0

    def ask(self, *, may_wait: bool) -> None:
        if self.timer is None:
            now = self._loop.time()
            soonest, latest = (now + _LULL, now + _BETWEEN_LOOKS) if may_wait else (now, now)
            when = max(soonest, self._not_before)
            self.timer = self._loop.call_at(when, self._unless_rushed, self._last_step(), latest)

    def close(self) -> None:
        if self.timer is not None:
            self.timer.cancel()

    def _unless_rushed(self, step: object, latest: float) -> None:
        if step != self._last_step() and self._loop.time() < latest:
            self.timer = self._loop.call_at(latest, self._call)
        else:
            self._call()

    def _call(self) -> None:
        self.timer, self._not_before = None, self._loop.time() + _BETWEEN_LOOKS
        self._look()


class OwnMove:
    """`OwnMove(show, line)` calls `show(step)` for a seat's own move, once `line()` is short.

    When a whole room answers at once, the last answer brings news for everyone. A drawing of each
    earlier answer would delay that, and be replaced a moment later.
    """

    def __init__(self, show: Callable[[Update], None], line: Callable[[], int]) -> None:
        self._show, self._line = show, line
        self._loop = asyncio.get_running_loop()
        self._put_off: tuple[Update, asyncio.Handle] | None = None

    def show_soon(self, step: Update) -> None:
        self.show_now()
        self._check(step, self._loop.time() + _LONGEST_PUT_OFF, _LONG_LINE)

    def show_now(self) -> None:
        """Shows the move that was put off, if there is one."""
        if self._put_off is not None:
            step = self._put_off[0]
            self.close()
            self._show(step)

    def close(self) -> None:
        if self._put_off is not None:
            self._put_off[1].cancel()
            self._put_off = None

    def _check(self, step: Update, latest: float, long_line: int = 1) -> None:
        """Once a move has been put off, it waits for the whole line."""
        if self._line() >= long_line and self._loop.time() < latest:
            self._put_off = step, self._loop.call_later(_BETWEEN_CHECKS, self._check, step, latest)
        else:
            self._put_off = None
            self._show(step)
