"""Gives costly work a quarter of the server's time while ordinary moves want the rest."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")

COSTLY = 0.005
"""Seconds. A match whose turns in the queue keep taking longer is slow."""
_VERY_COSTLY = 0.1
"""Once is enough."""
_SLICE = 0.002
_REST = 3
"""After costly work, the lane rests for this many times as long."""
_LONGEST_REST = 2
_LATELY = 0.05
_SLOW_FROM, _MOST_MARKS, _MOST_PAYERS = 2, 8, 10_000


class SlowLane:
    """Large matches, lists and replays all share it. Nobody is refused: they only wait."""

    def __init__(self) -> None:
        self.slow: set[str] = set()
        """Matches, and games whose deal is costly."""
        self.marks: dict[str, int] = {}
        """Each costly turn adds one and each cheap turn takes one, so a hiccup makes none slow."""
        self._rests_until = self._wanted_until = 0.0
        self._turns = asyncio.Lock()

    def charge(self, payer: str, seconds: float) -> None:
        change = _SLOW_FROM if seconds > _VERY_COSTLY else 1 if seconds > COSTLY else -1
        marks = min(self.marks.pop(payer, 0) + change, _MOST_MARKS)
        if marks > 0:
            self.marks[payer] = marks
        (self.slow.add if marks >= _SLOW_FROM else self.slow.discard)(payer)
        if len(self.marks) > _MOST_PAYERS:
            self.slow.discard(oldest := next(iter(self.marks)))
            del self.marks[oldest]

    def give_way(self) -> None:
        """An ordinary move has been made, and more may follow."""
        self._wanted_until = perf_counter() + _LATELY

    def rest_after(self, seconds: float) -> None:
        self._rests_until = perf_counter() + min(_REST * seconds, _LONGEST_REST)
        # Those who were kept waiting must get the time to show that they were.
        self._wanted_until = max(self._wanted_until, perf_counter() + min(seconds / 4, _LATELY))

    def rest_left(self) -> float:
        return max(min(self._rests_until, self._wanted_until) - perf_counter(), 0)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """For one short piece of work, outside the dispatcher."""
        async with self._turns:
            await asyncio.sleep(0)
            while left := self.rest_left():
                await asyncio.sleep(max(left, 0.001))
            began = perf_counter()
            try:
                yield
            finally:
                self.rest_after(perf_counter() - began)

    async def gather(self, work: Iterable[T]) -> list[T]:
        """The items of a lazy iterable, made in slices. A short job does not wait at all."""
        done: list[T] = []
        items = iter(work)

        def is_finished_in_a_slice() -> bool:
            ends = perf_counter() + _SLICE
            for item in items:
                done.append(item)
                if perf_counter() > ends:
                    return False
            return True

        is_finished = is_finished_in_a_slice()
        while not is_finished:
            async with self.turn():
                is_finished = is_finished_in_a_slice()
        return done
