"""Shares out the few places in which long work is done, such as bots' processes."""

import asyncio
from collections.abc import Callable
from functools import partial
from time import perf_counter

from parlour.hall.meter.shares import Payer
from parlour.hall.meter.visits import unhindered

_MEMORY = 10
"""A second in a place counts against its payer for this many seconds."""
_LONGEST_DEBT = 60


class Places:
    """A free place goes to the address that has lately held one least, and then to its player."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._waiting: dict[asyncio.Future[None], Payer] = {}

    async def take(self, payer: Payer) -> Callable[[], None]:
        """Waits for a place, and gives the function that frees it."""
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting[turn] = payer
        self._fill()
        try:
            with unhindered():
                await turn
        except asyncio.CancelledError:
            if self._waiting.pop(turn, None) is None:
                self._leave(payer, perf_counter())
            raise
        return partial(self._leave, payer, perf_counter())

    def _leave(self, payer: Payer, since: float) -> None:
        now = perf_counter()
        for account in (payer, payer.address):
            debt = max(account.thought_until - now, 0) + (now - since) * _MEMORY
            account.thought_until = now + min(debt, _LONGEST_DEBT)
        self._free += 1
        self._fill()

    def _fill(self) -> None:
        while self._free and (waiting := [x for x in self._waiting.items() if not x[0].done()]):
            turn, _ = min(waiting, key=lambda x: (x[1].address.thought_until, x[1].thought_until))
            del self._waiting[turn]
            self._free -= 1
            turn.set_result(None)
