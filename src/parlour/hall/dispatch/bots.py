"""Has bots take their turns. Each table's owner gets a like share of the time for thinking."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from parlour.engine import Match
from parlour.hall.dispatch.queue import Queue
from parlour.hall.dispatch.thinkers import AS_AT_A_TIMEOUT, CutShort, Thinkers, think_in_a_thread
from parlour.hall.errors import Refused, log
from parlour.hall.features.moves import MakeBotMove
from parlour.hall.roster import Roster
from parlour.hall.table.commands import Look
from parlour.hall.table.table import Table

_PAUSE_AFTER_A_FAULT = 30
_LEAST_SHARE = 0.05
_FAILED = (
    "The bot %s failed in %s match %s, so its turn was cut short and it moves at random."
    " An error's message may hold a secret, and is left out: `parlour arena` shows it.\n%s"
)


class BotRunner:
    """Keeps nothing that matters: a table says whose turn it is, before and after a restart."""

    def __init__(
        self, sources: Mapping[str, str], roster: Roster, seconds: float, queue: Queue
    ) -> None:
        self._seconds, self._queue, self._thinkers = seconds, queue, Thinkers(sources, roster)
        self._turns: dict[str, dict[int, asyncio.Task[None]]] = {}
        """By match and seat."""
        self._waiting: Counter[str] = Counter()
        """By owner, the turns that are being thought about or have yet to be."""
        self._one_at_a_time: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def look_at(self, table: Table) -> None:
        if not table.has_bots:
            return
        asked = [seat for _, seat in table.awaited()] if table.status == "playing" else []
        turns = self._turns.get(table.id, {})
        for seat in turns.keys() - asked:
            turns[seat].cancel()
        for seat in asked:
            if table.seats[seat].bot and seat not in turns:
                turns[seat] = asyncio.create_task(self._take_turn(table, seat))
                turns[seat].add_done_callback(partial(self._forget, table.id, seat))
                self._turns[table.id] = turns

    def _forget(self, match_id: str, seat: int, turn: asyncio.Task[None]) -> None:
        del self._turns[match_id][seat]
        if not self._turns[match_id]:
            del self._turns[match_id]
        if not self._thinkers.is_closed:
            # It may be this seat's turn again, and nothing else would say so.
            self._queue.send(match_id, Look())

    async def _take_turn(self, table: Table, seat: int) -> None:
        match = table.match
        assert match is not None
        try:
            move = await self._choose(table, match, seat)
            await self._queue.ask(table.id, MakeBotMove(seat, move, match.seq))
        except Refused as refusal:
            if refusal.code not in ("stale", "late", "game_over"):
                await asyncio.sleep(1)
        except CutShort as error:
            log.error("No bot can move in %s match %s:\n%s", table.game_name, table.id, error)
            await asyncio.sleep(_PAUSE_AFTER_A_FAULT)

    async def _choose(self, table: Table, match: Match[Any], seat: int) -> Any:
        if table.seats[seat].stake and match.game.on_timeout:  # It must not gamble their chips.
            return await think_in_a_thread(match, seat, AS_AT_A_TIMEOUT, 0)
        if (bot := table.seats[seat].bot) and bot != "random":
            try:
                return await self._think(table, match, seat, bot)
            except CutShort as error:
                log.error(_FAILED, bot, table.game_name, table.id, error)
        return await think_in_a_thread(match, seat, "random", 0)

    async def _think(self, table: Table, match: Match[Any], seat: int, bot: str) -> Any:
        """An owner has one turn in the common line, and their waiting bots share one's seconds."""
        owner = next((each.holder for each in table.seats.values() if each.holder), table.id)
        seconds = self._seconds
        if table.turns is not None:  # Or it would think until its own clock ran out.
            left = table.turns.clocks[seat].left(match.now).total_seconds()
            seconds = min(seconds, left / (20 if table.turns.control.is_a_bank else 3))
        self._waiting[owner] += 1
        try:
            async with self._one_at_a_time.setdefault(owner, asyncio.Lock()):
                share = max(1 / self._waiting[owner], _LEAST_SHARE)
                return await self._thinkers.think(match, seat, bot, seconds * share)
        finally:
            self._waiting[owner] -= 1
            if not self._waiting[owner]:
                del self._waiting[owner]

    async def close(self) -> None:
        self._thinkers.close()
        turns = [turn for seats in self._turns.values() for turn in seats.values()]
        for turn in turns:
            turn.cancel()
        await asyncio.gather(*turns, return_exceptions=True)
