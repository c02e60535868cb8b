"""Runs one row: the visitor makes a recipe's calls while the ordinary match moves."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import dataclass, replace

from benchmarks.machine import forget_peak, peak_megabytes
from benchmarks.routes.calling import Call, Line
from benchmarks.routes.ordinary import Ordinary
from benchmarks.routes.recipe import Calls, Recipe
from benchmarks.routes.world import World

UNANSWERED = -1
"""This stands for the status of a call that was still in flight after the longest wait."""
_LONGEST_WAIT, _LONGEST_WHOLE = 10, 120
_MOST_SPENT = 600
"""A player who has made more calls than this would begin the row with too little allowance."""


@dataclass
class Row:
    recipe: Recipe
    statuses: Counter[int]
    waits: list[float]
    megabytes: float
    """The most that the server had resident."""
    grown: float
    stored: float
    """The database's growth, in megabytes."""


class Visitor:
    def __init__(self, world: World, recipe: Recipe, calls: Calls, address: str) -> None:
        self._world, self._recipe, self._calls = world, recipe, _each_of(calls)
        self._lines = [Line(world.server.port, address) for _ in range(recipe.at_once)]
        self._taking, self._answered = asyncio.Lock(), asyncio.Event()
        self._lines_left, self._time_is_up = len(self._lines), False
        self.statuses: Counter[int] = Counter()

    async def visit(self, seconds: float) -> None:
        """Calls for this long, and waits for one good answer. Then it hangs up on the rest."""
        callers = [asyncio.create_task(self._call_on(line)) for line in self._lines]
        try:
            await asyncio.sleep(seconds)
            if self._recipe.is_whole:
                await asyncio.wait(callers, timeout=_LONGEST_WHOLE)
            self._time_is_up = True
            try:
                await asyncio.wait_for(self._answered.wait(), _LONGEST_WAIT)
            except TimeoutError:
                self.statuses[UNANSWERED] = self._lines_left
        finally:
            for caller, line in zip(callers, self._lines, strict=True):
                caller.cancel()
                line.close()
            for outcome in await asyncio.gather(*callers, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome

    async def _call_on(self, line: Line) -> None:
        try:
            while call := await self._next():
                self._world.spent[call.by] += 1
                reply = await line.make(call)
                if self._recipe.route in ("", call.route):
                    self.statuses[reply.status] += 1
                if self._recipe.was_called(self.statuses):
                    self._answered.set()
                if self._time_is_up and self.statuses:
                    return
                if reply.status == 429:
                    await asyncio.sleep(int(reply.headers.get("retry-after", 1)))
        finally:
            self._lines_left -= 1
            if not self._lines_left:
                self._answered.set()

    async def _next(self) -> Call | None:
        async with self._taking:
            call = await anext(self._calls, None)
        return call and _as_asked(self._recipe, call)


def _as_asked(recipe: Recipe, call: Call) -> Call:
    return replace(call, route=call.route or recipe.route, is_largest=bool(recipe.route))


async def _each_of(calls: Calls) -> AsyncIterator[Call]:
    if isinstance(calls, Call):
        while True:
            yield calls
    elif isinstance(calls, list):
        for call in calls:
            yield call
    else:
        async for call in calls:
            yield call


async def _prepare(world: World, recipe: Recipe, address: str) -> Calls:
    with world.calling_from(address):
        await world.settle()
        calls = await recipe.prepare(world)
        first = calls[0] if isinstance(calls, list) and calls else calls
        if isinstance(first, Call) and first.by and world.spent[first.by] > _MOST_SPENT:
            await world.restart()
        # A page's templates are compiled once in a server's life, which is no visitor's doing.
        if isinstance(calls, Call) and (calls.route or recipe.route).startswith(("GET", "SOCKET")):
            with closing(Line(world.server.port, address)) as line:
                await line.make(_as_asked(recipe, calls))
        await world.settle()
    return calls


async def measure(world: World, ordinary: Ordinary, recipe: Recipe, seconds: float) -> Row:
    visitors, others, preparers = world.next_row()
    calls = await _prepare(world, recipe, preparers)
    pid, stored = world.server.process.pid, world.stored_megabytes
    forget_peak(pid)
    before, visitor = peak_megabytes(pid), Visitor(world, recipe, calls, visitors)
    with (
        world.calling_from(visitors),
        ordinary.moving(world.server.port, visitors if recipe.shares_address else others) as waits,
    ):
        await visitor.visit(seconds)
    peak = peak_megabytes(pid)
    return Row(
        recipe, visitor.statuses, waits, peak, peak - before, world.stored_megabytes - stored
    )


async def call_once(world: World, recipe: Recipe) -> int:
    """Gives the status of the recipe's first call to its route. Nothing is timed."""
    address = world.next_row()[0]
    with world.calling_from(address), closing(Line(world.server.port, address)) as line:
        async for call in _each_of(await recipe.prepare(world)):
            reply = await line.make(_as_asked(recipe, call))
            if not (recipe.route and call.route):
                return reply.status
    raise AssertionError(f"{recipe.name} makes no call.")
