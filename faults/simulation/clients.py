"""People who play one match after another, through whichever node answers."""

import asyncio
import itertools
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from faults.holdem import TERMS
from faults.notes import Json, Notes, Sent
from faults.simulation.games import BUGS
from faults.simulation.loop import true_time
from faults.simulation.nodes import NoAnswer, Node
from faults.simulation.world import World
from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.lobby import NewTable
from parlour.hall.tables.pictures import own_part, public_part
from parlour.hall.tables.updates import Update
from parlour.hall.tables.viewer import Viewer
from parlour.store.database import Unavailable
from parlour.store.players import Player

_ORDINARY = ("stale", "late", "game_over")
_MOST_STEPS = 40
_LINGERING = 6
"""For so many seconds after its own line has failed, a node may still refuse."""


class Client:
    def __init__(self, world: World, notes: Notes, game: str) -> None:
        self._world, self._rng, self._notes, self._game = world, world.rng, notes, game
        self._numbers = itertools.count()
        self.is_leaving = False
        """It walks away from its match, and leaves the rest to the clock."""

    async def play(self) -> None:
        people = [await self._new_player() for _ in range(2)]
        while not self.is_leaving:
            await self._play_a_match(people)

    async def _new_player(self) -> Player:
        key = secrets.token_hex()
        player, _ = await self._ask(lambda hall: hall.players.add("Someone", key))
        return replace(player, login=player.id)  # So that their matches are rated.

    async def _play_a_match(self, people: list[Player]) -> None:
        asked = self._terms()
        update = await self._ask(lambda hall: hall.lobby.create(people[0], asked))
        match_id = update.table.id
        if update.table.status == "open":
            update = await self._ask(lambda hall: hall.lobby.join(match_id, people[1]))
        await self._watch(self._rng.choice(self._world.nodes), match_id)
        while self._shown(update)["status"] == "playing" and not self.is_leaving:
            is_away = self._rng.random() < 0.1
            await asyncio.sleep(self._rng.uniform(8, 22) if is_away else self._rng.expovariate(1))
            seats = [seat for _, seat in update.table.awaited() if not update.table.seats[seat].bot]
            if seats and _own_part(update, seats[0])["can_undo"] and self._rng.random() < 0.2:
                await self._undo(update, people[0])
            elif seats:
                await self._move(update, seats[0], people[seats[0]])
            update = await self._ask(lambda hall: hall.look(match_id))

    def _terms(self) -> NewTable:
        key = f"table {next(self._numbers)}"
        if self._game == "trivia":
            return NewTable("trivia", options={"bet": 7}, key=key)
        if self._game == "faulty":
            return NewTable("faulty", 1, {"bug": self._rng.choice(BUGS)}, key=key)
        seats, bots = self._rng.choice([(1, []), (2, []), (2, ["random"])])
        return NewTable("sound", seats, {"stake": 0} if bots else None, bots, key=key)

    async def _move(self, update: Update, seat: int, player: Player) -> None:
        table, key = update.table, f"move {next(self._numbers)}"
        move = self._rng.choice(msgspec.to_builtins(_own_part(update, seat)["legal"]))
        try:
            await self._ask(lambda hall: hall.move(table.id, player.id, move, key, table.seq))
        except Refused as refusal:
            has_left = self._game == "holdem" and refusal.code == "not_your_seat"
            if refusal.code not in _ORDINARY and not has_left and self._game != "faulty":
                self._notes.surprises.append(f"Sound match {table.id} got {refusal.code}.")
        else:
            self._notes.acknowledge(Sent(self._game, table.id, seat, key, move))

    async def _undo(self, update: Update, player: Player) -> None:
        table, key = update.table, f"undo {next(self._numbers)}"
        with suppress(Refused):  # A deadline may have come first.
            await self._ask(lambda hall: hall.undo(table.id, player.id, key, table.seq))
            self._notes.acknowledge(Sent(self._game, table.id, 0, key, None))

    def _shown(self, update: Update) -> Json:
        return self._notes.shown(msgspec.json.decode(msgspec.json.encode(public_part(update, ()))))

    async def _watch(self, node: Node, match_id: str) -> None:
        told = [0]

        def hear(update: Update) -> None:
            if update.table.revision <= told[-1] and not node.is_dead:
                self._notes.surprises.append(f"A watcher of match {match_id} heard a step twice.")
            told.append(update.table.revision)

        with suppress(NoAnswer, Refused):
            await node.ask(lambda hall: hall.watch(match_id, hear))

    async def _ask(self, request: Callable[[Hall], Awaitable[Any]]) -> Any:
        """Sends it again until it is answered."""
        while True:
            node, sent_at = self._rng.choice(self._world.nodes), true_time()
            try:
                return await node.ask(request)
            except (NoAnswer, Unavailable):
                pass
            except Refused as refusal:
                if refusal.status != 503:
                    raise
                self._notes.unavailable += 1
                if node.line.failed_at < sent_at - _LINGERING and self._game != "faulty":
                    self._notes.surprises.append(
                        f"A sound match got 503 at {true_time():.3f} s, with the store in order."
                    )
            self._notes.retries += 1
            await asyncio.sleep(self._rng.uniform(0.1, 0.5))


class CashClient(Client):
    """Four people who come and go at one hold'em table after another."""

    async def play(self) -> None:
        people = [await self._new_player() for _ in range(4)]
        self._notes.circles[tuple(each.id for each in people)] = sum(each.chips for each in people)
        while not self.is_leaving:
            await self._play_a_match(people)

    async def _play_a_match(self, people: list[Player]) -> None:
        asked = NewTable("holdem", 2, TERMS | {"clock": 10}, key=f"table {next(self._numbers)}")
        update = await self._ask(lambda hall: hall.lobby.create(people[0], asked))
        while update.table.status != "done":
            await asyncio.sleep(self._rng.uniform(8, 22) if self._rng.random() < 0.02 else 0.2)
            await self._act(update, self._rng.choice(people))
            update = await self._ask(lambda hall, match_id=update.table.id: hall.look(match_id))
            self._shown(update)

    async def _act(self, update: Update, player: Player) -> None:
        table, seat = update.table, update.table.seat_of(player.id)
        is_closing = self.is_leaving or table.seq > _MOST_STEPS
        try:
            if seat is None:
                if not is_closing:
                    await self._ask(lambda hall: hall.lobby.join(table.id, player))
            elif is_closing or self._rng.random() < 0.05:
                await self._ask(lambda hall: hall.leave(table.id, player.id))
            elif seat in [asked for _, asked in table.awaited()]:
                await self._move(update, seat, player)
        except Refused as refusal:
            if table.status != "open" and refusal.code != "game_over":
                raise


def _own_part(update: Update, seat: int) -> dict[str, Any]:
    return own_part(update, Viewer.of(update.table, update.table.seats[seat].holder))
