"""Has bots take their turns, for as long as someone is there to play with them or to watch."""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping
from functools import partial
from typing import Any

from parlour.engine import Match
from parlour.hall.dispatch.queue import Queue
from parlour.hall.dispatch.tabs import Tabs
from parlour.hall.dispatch.thinkers import AS_AT_A_TIMEOUT, CutShort, Thinkers, think_in_a_thread
from parlour.hall.errors import Refused, log
from parlour.hall.features.moves import MakeBotMove
from parlour.hall.features.upkeep import Refresh, RestBots
from parlour.hall.meter.shares import Payer
from parlour.hall.meter.visits import Visit
from parlour.hall.roster import Roster
from parlour.hall.table.table import Table

MOST_UNATTENDED = 100
"""After so many steps with nobody moving, reading or watching, a table with bots rests."""
_MOST_REMEMBERED = 20_000
_PAUSE_AFTER_A_FAULT = 30
_PAUSE_WITHOUT_ROOM = 1
_LEAST_SHARE = 0.05
_FAILED = (
    "The bot %s failed in %s match %s, so its turn was cut short and it moves at random."
    " An error's message may hold a secret, and is left out: `parlour arena` shows it.\n%s"
)


class BotRunner:
    """Keeps nothing that matters: a table says whose turn it is, before and after a restart."""

    def __init__(
        self, sources: Mapping[str, str], roster: Roster, seconds: float, queue: Queue, tabs: Tabs
    ) -> None:
        self._seconds, self._queue, self._thinkers = seconds, queue, Thinkers(sources, roster)
        self._tabs = tabs
        self._turns: dict[str, dict[int, asyncio.Task[None]]] = {}
        """By match and seat."""
        self._attended_at: OrderedDict[str, int] = OrderedDict()
        """By match, the step at which someone was last there."""

    def look_at(self, table: Table, is_attended: bool) -> None:
        """Starts the turns of the bots that are asked, and stops those of the rest."""
        asked = table.awaited_bots() if self._may_play(table, is_attended) else []
        turns = self._turns.get(table.id, {})
        for seat in turns.keys() - asked:
            turns[seat].cancel()
        for seat in asked:
            if seat not in turns:
                payer = self._tabs.payer_for(table.id)
                turn = Visit(payer).start(self._take_turn(table, seat, payer, len(asked)))
                turn.add_done_callback(partial(self._forget, table.id, seat))
                turns[seat], self._turns[table.id] = turn, turns

    def _may_play(self, table: Table, is_attended: bool) -> bool:
        if is_attended or table.id not in self._attended_at:
            self._attended_at[table.id] = table.seq
            if len(self._attended_at) > _MOST_REMEMBERED:
                self._attended_at.popitem(last=False)
        if table.terms.bots_rest:
            if is_attended:
                self._queue.send(table.id, RestBots(False))
            return False
        # Chips must not wait for someone to come back.
        if table.seq - self._attended_at[table.id] >= MOST_UNATTENDED and not table.has_chips:
            if table.awaited_bots():
                self._attended_at[table.id] = table.seq
                self._queue.send(table.id, RestBots(True))
            return False
        return True

    def _forget(self, match_id: str, seat: int, turn: asyncio.Task[None]) -> None:
        del self._turns[match_id][seat]
        if not self._turns[match_id]:
            del self._turns[match_id]
        if not self._thinkers.is_closed:
            # It may be this seat's turn again, and nothing else would say so.
            self._queue.send(match_id, Refresh())

    async def _take_turn(self, table: Table, seat: int, payer: Payer, at_once: int) -> None:
        match = table.match
        assert match is not None
        try:
            if not self._tabs.has_room(payer):
                await asyncio.sleep(_PAUSE_WITHOUT_ROOM)
            move = await self._choose(table, match, seat, payer, at_once)
            await self._queue.ask(table.id, MakeBotMove(seat, move, match.seq))
        except Refused as refusal:
            if refusal.code not in ("stale", "late", "game_over"):
                await asyncio.sleep(1)
        except CutShort as error:
            log.error("No bot can move in %s match %s:\n%s", table.game_name, table.id, error)
            await asyncio.sleep(_PAUSE_AFTER_A_FAULT)

    async def _choose(
        self, table: Table, match: Match[Any], seat: int, payer: Payer, at_once: int
    ) -> Any:
        if table.seats[seat].stake and match.game.on_timeout:  # It must not gamble their chips.
            return await think_in_a_thread(match, seat, AS_AT_A_TIMEOUT, 0)
        if (bot := table.seats[seat].bot) and bot != "random":
            try:
                seconds = self._seconds_for(table, match, seat, at_once)
                return await self._thinkers.think(match, seat, bot, seconds, payer)
            except CutShort as error:
                log.error(_FAILED, bot, table.game_name, table.id, error)
        return await think_in_a_thread(match, seat, "random", 0)

    def _seconds_for(self, table: Table, match: Match[Any], seat: int, at_once: int) -> float:
        """Bots that are asked at once share one's seconds, so that the table waits no longer."""
        seconds = self._seconds * max(1 / at_once, _LEAST_SHARE)
        if table.turns is None:
            return seconds
        left = table.turns.clocks[seat].left(match.now).total_seconds()
        # Or it would think until its own clock ran out.
        return min(seconds, left / (20 if table.turns.control.is_a_bank else 3))

    async def close(self) -> None:
        self._thinkers.close()
        turns = [turn for seats in self._turns.values() for turn in seats.values()]
        for turn in turns:
            turn.cancel()
        await asyncio.gather(*turns, return_exceptions=True)
