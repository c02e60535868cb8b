"""The line in which busy payers' work waits. It lets a millisecond through at a time."""

import asyncio
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from time import perf_counter
from typing import Protocol

from parlour.hall.errors import log

SLICE = 0.001
"""The seconds of work that are let through between two looks at the network."""
_LEAST_STEP = 0.0001
_LONG_STEP = 0.005


class _Debtor(Protocol):
    paid_at: float


class _Waiter(_Debtor, Protocol):
    """This is what the line needs to know of a `Payer`."""

    usual: float

    @property
    def address(self) -> _Debtor: ...

    def is_over_its_own_share(self, now: float) -> bool: ...

    def rest_left(self, now: float) -> float: ...


_Line = list[tuple[float, int, _Waiter, Callable[[], object]]]


class Turns:
    """The address that has used least goes first, and then its player who has used least."""

    def __init__(self) -> None:
        self._lines: dict[tuple[_Debtor, _Waiter | None], _Line] = {}
        """An address has one line for each player who is over their share, and one for the rest."""
        self._serials = count()
        self._next: asyncio.Handle | None = None
        self._is_resting = False
        self._let_through_at = self._first_went_at = 0.0

    def wait(self, payer: _Waiter, go: Callable[[], object], rank: float = 0) -> None:
        """Calls `go` when this payer's turn comes. Within one line, the lowest rank is first."""
        line = payer.address, payer if payer.is_over_its_own_share(perf_counter()) else None
        is_new = line not in self._lines
        heappush(self._lines.setdefault(line, []), (rank, next(self._serials), payer, go))
        if self._next is not None and self._is_resting and is_new:
            self._next.cancel()  # This line may have no need to rest.
            self._next = None
        if self._next is None:
            self._serve_after(0)

    def take(self, payer: _Waiter, rank: float = 0) -> asyncio.Future[None]:
        """Gives a future that is done when this payer's turn comes."""
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.wait(payer, lambda: None if turn.done() else turn.set_result(None), rank)
        return turn

    def has_time_left(self, now: float) -> bool:
        """Whether work that was let through may go. What went before it may have been long."""
        self._first_went_at = self._first_went_at or now
        return now - self._first_went_at < SLICE

    def _serve_after(self, seconds: float) -> None:
        loop, self._is_resting = asyncio.get_running_loop(), seconds > 0
        self._next = (
            loop.call_later(seconds, self._serve) if seconds else loop.call_soon(self._serve)
        )

    def _serve(self) -> None:
        now, room, rest = perf_counter(), SLICE, 0.0
        if self._let_through_at and now - self._let_through_at > _LONG_STEP:
            rest = SLICE  # Whoever arrived during a long step must get the time to say so.
        self._is_resting, self._first_went_at = False, 0
        while self._lines and room > 0 and not rest:
            rests = {line: waiting[0][2].rest_left(now) for line, waiting in self._lines.items()}
            ready = [line for line, left in rests.items() if not left]
            if not ready:
                rest = max(min(rests.values()), SLICE)
                break
            line = min(ready, key=_debts_of)
            *_, payer, go = heappop(self._lines[line])
            if not self._lines[line]:
                del self._lines[line]
            room -= max(payer.usual, _LEAST_STEP)
            try:
                go()
            except Exception:
                log.exception("Work that had waited for its turn failed.")
        self._next, self._let_through_at = None, now if self._lines and not rest else 0
        if self._lines:
            self._serve_after(rest)


def _debts_of(line: tuple[_Debtor, _Waiter | None]) -> tuple[float, float]:
    address, player = line
    return address.paid_at, player.paid_at if player else 0
