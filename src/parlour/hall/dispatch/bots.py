"""Has bots take their turns, for as long as someone is there to play with them or to watch."""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping
from functools import partial
from typing import Any

from parlour.bots.ongoing import Openings, Pacing, company_of, last_word, may_rest, openings
from parlour.engine import Match, as_sent, open_waits
from parlour.hall.dispatch.queue import Queue
from parlour.hall.dispatch.tabs import Tabs
from parlour.hall.dispatch.thinkers import (
    AS_AT_A_TIMEOUT,
    CutShort,
    Thinkers,
    look_in_a_thread,
    think_in_a_thread,
)
from parlour.hall.errors import Refused, log
from parlour.hall.features.moves import MakeBotMove
from parlour.hall.features.upkeep import Refresh, RestBots
from parlour.hall.meter.shares import Payer
from parlour.hall.meter.visits import Visit
from parlour.hall.roster import Roster
from parlour.hall.table.requiring import match_in_play
from parlour.hall.table.table import Table

MOST_UNATTENDED = 100
"""After so many steps with nobody moving, reading or watching, a table with bots rests."""
FIRST_PAUSE, LATER_PAUSE = 1.5, 4.0
"""The seconds that a bot leaves to people at an ongoing wait, before it moves and moves again."""
_MOST_REMEMBERED = 20_000
_PAUSE_AFTER_A_FAULT = 30
_PAUSE_WITHOUT_ROOM = 1
_LEAST_SHARE = 0.05
_FAILED = (
    "The bot %s failed in %s match %s, so its turn was cut short and it moves at random."
    " An error's message may hold a secret, and is left out: `parlour arena` shows it.\n%s"
)


def _must_not_gamble(table: Table, seat: int) -> bool:
    """Whether a bot holds a player's chips, in a game that says what to do for an absent player."""
    return bool(table.seats[seat].stake and table.game and table.game.on_timeout)


class _Talk(Pacing):
    """What a table's bots have done at its ongoing waits."""

    def __init__(self) -> None:
        super().__init__()
        self.table: Table | None = None
        """The table as it now is, for as long as a turn is under way."""
        self.turns_at: dict[int, Openings] = {}
        """By seat, the requests for which the turn that is under way was begun."""
        self.quiet_at: dict[int, int] = {}
        """By seat, the revision at which a bot last had nothing to say."""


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
        self._talks: OrderedDict[str, _Talk] = OrderedDict()
        """By match, while a bot is asked at an ongoing wait."""

    def hear_a_person(self, match_id: str) -> None:
        """Lets the bots at an ongoing wait answer a person's move."""
        if talk := self._talks.get(match_id):
            talk.a_person_moved()

    def look_at(self, table: Table, is_attended: bool) -> None:
        """Starts the turns of the bots that are asked, and stops those of the rest."""
        asked = table.awaited_bots() if self._may_play(table, is_attended) else []
        turns = self._turns.get(table.id, {})
        talk = self._talk_at(table)
        for seat in turns.keys() - asked:
            turns[seat].cancel()
        for seat in asked:
            assert table.match is not None
            opened = openings(table.match, seat) if talk else ()
            if seat in turns:
                if talk and talk.turns_at.get(seat, opened) != opened:
                    turns[seat].cancel()
            elif not (talk and talk.quiet_at.get(seat) == table.revision):
                payer = self._tabs.payer_for(table.id)
                if talk and opened:
                    talk.turns_at[seat] = opened
                work = self._take_turn(table, seat, payer, len(asked), talk if opened else None)
                turn = Visit(payer).start(work)
                turn.add_done_callback(partial(self._forget, table.id, seat))
                turns[seat], self._turns[table.id] = turn, turns
        if talk and turns:
            talk.table = table

    def _talk_at(self, table: Table) -> _Talk | None:
        if table.match is None or not any(wait.ongoing for wait in open_waits(table.match)):
            if talk := self._talks.pop(table.id, None):
                for seat in talk.turns_at:
                    self._turns[table.id][seat].cancel()
            return None
        if table.id not in self._talks:
            self._talks[table.id] = _Talk()
            if len(self._talks) > _MOST_REMEMBERED:
                self._talks.popitem(last=False)
        return self._talks[table.id]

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
        if talk := self._talks.get(match_id):
            talk.turns_at.pop(seat, None)
        if not self._turns[match_id]:
            del self._turns[match_id]
            if talk:
                talk.table = None
        if not self._thinkers.is_closed:
            # It may be this seat's turn again, and nothing else would say so.
            self._queue.send(match_id, Refresh())

    async def _take_turn(
        self, table: Table, seat: int, payer: Payer, at_once: int, talk: _Talk | None
    ) -> None:
        try:
            if not self._tabs.has_room(payer):
                await asyncio.sleep(_PAUSE_WITHOUT_ROOM)
            if talk is None:
                move = await self._choose(table, seat, payer, at_once)
            else:
                table, move = await self._choose_in_a_talk(talk, table, seat, payer, at_once)
                if move is None:
                    talk.quiet_at[seat] = table.revision
                    return
            await self._queue.ask(table.id, MakeBotMove(seat, move, table.seq))
        except Refused as refusal:
            if refusal.code not in ("stale", "late", "game_over"):
                await asyncio.sleep(1)
        except CutShort as error:
            log.error("No bot can move in %s match %s:\n%s", table.game_name, table.id, error)
            await asyncio.sleep(_PAUSE_AFTER_A_FAULT)

    async def _choose_in_a_talk(
        self, talk: _Talk, table: Table, seat: int, payer: Payer, at_once: int
    ) -> tuple[Table, Any]:
        """Leaves people time, and then gives the table as it is by then, and a move or None."""
        match = match_in_play(table)
        people = [number for number, each in table.seats.items() if not each.bot]
        if company := await look_in_a_thread(company_of, match, seat, people):
            pause = LATER_PAUSE if talk.made(match, seat) else FIRST_PAUSE
            ends = [x.deadline for x in open_waits(match) if seat in x.seats and x.deadline]
            await asyncio.sleep(min([pause, *((x - match.now).total_seconds() / 3 for x in ends)]))
        match = match_in_play(table := talk.table or table)
        if talk.is_spent(match, seat, company):
            move = None
            if not _must_not_gamble(table, seat):
                move = await look_in_a_thread(last_word, match, seat, company)
            if move is not None or may_rest(match, seat, company):
                return table, as_sent(move)
        talk.count(match, seat)
        return table, await self._choose(table, seat, payer, at_once)

    async def _choose(self, table: Table, seat: int, payer: Payer, at_once: int) -> Any:
        match = match_in_play(table)
        if _must_not_gamble(table, seat):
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
