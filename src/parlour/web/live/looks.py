"""Says when a page at a large table looks at the steps that it has held back."""

import asyncio
from collections.abc import Callable

_BETWEEN_LOOKS = 0.5
"""The least time between two looks, and the most for which a step is held back, in seconds."""
_LULL = 0.1
"""If a second step comes this soon after the first, the table is in a rush."""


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
