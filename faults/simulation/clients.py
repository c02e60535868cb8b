"""People who play one match after another, through whichever node answers."""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from faults.holdem import TERMS
from faults.notes import Sent
from faults.simulation.callers import Caller, is_awaited, part_of
from faults.simulation.games import BUGS
from faults.simulation.nodes import NoAnswer, Node
from parlour.hall.errors import Refused
from parlour.hall.features.leaving import Leave
from parlour.hall.features.undo import Undo
from parlour.hall.lobby import NewTable
from parlour.hall.lobby.pairing import QuickMatch
from parlour.hall.table.updates import Update
from parlour.store.players import Player

_MOST_STEPS = 40


class Client(Caller):
    """Two people play short matches, and are sometimes too slow for the rules' own deadlines."""

    async def play(self) -> None:
        people = [await self._new_player() for _ in range(2)]
        while not self.is_leaving:
            await self._play_a_match(people)

    async def _play_a_match(self, people: list[Player]) -> None:
        update = await self._create(people[0], self._terms())
        match_id = update.table.id
        if update.table.status == "open":
            await self._join(match_id, people[1])
        await self._watch(self._rng.choice(self._world.nodes), match_id)
        while (update := await self._look(match_id)).table.status == "playing":
            if self.is_leaving:
                return
            is_away = self._rng.random() < 0.1
            await asyncio.sleep(self._rng.uniform(8, 22) if is_away else self._rng.expovariate(1))
            if mover := next((each for each in people if is_awaited(update, each)), None):
                wants_undo = part_of(update, mover)["can_undo"] and self._rng.random() < 0.2
                await (self._undo if wants_undo else self._move)(update, mover)
            await self._perhaps_repeat(0 if self._game == "faulty" else 0.05)

    def _terms(self) -> NewTable:
        if self._game == "trivia":
            return NewTable("trivia", options={"bet": 7})
        if self._game == "faulty":
            return NewTable("faulty", 1, {"bug": self._rng.choice(BUGS)})
        seats, bots = self._rng.choice([(1, []), (2, []), (2, ["random"])])
        return NewTable("sound", seats, {"stake": 0} if bots else None, bots)

    async def _create(self, player: Player, asked: NewTable) -> Update:
        return await self._send(
            "tables", player, lambda hall, key: hall.lobby.create(player, replace(asked, key=key))
        )

    async def _join(self, match_id: str, player: Player) -> None:
        await self._send("joins", player, lambda hall, key: hall.lobby.join(match_id, player, key))

    async def _undo(self, update: Update, player: Player) -> None:
        table, key = update.table, self._new_key()
        with suppress(Refused):  # A deadline may have come first.
            await self._send(
                "undos", player, lambda hall, _: hall.ask(table.id, Undo(player.id, key, table.seq))
            )
            self._notes.acknowledge(Sent(self._game, table.id, 0, key, None))

    async def _watch(self, node: Node, match_id: str) -> None:
        told = [0]

        def hear(update: Update) -> None:
            if update.table.revision <= told[-1] and not node.is_dead:
                self._notes.surprises.append(f"A watcher of match {match_id} heard a step twice.")
            told.append(update.table.revision)

        with suppress(NoAnswer, Refused):
            await node.ask(lambda hall: hall.watch(match_id, hear))


class CashClient(Client):
    """Four people come and go at one hold'em table after another."""

    async def play(self) -> None:
        people = [await self._new_player() for _ in range(4)]
        self._notes.circles[tuple(each.id for each in people)] = sum(each.chips for each in people)
        while not self.is_leaving:
            await self._play_a_match(people)

    async def _play_a_match(self, people: list[Player]) -> None:
        update = await self._create(people[0], NewTable("holdem", 2, TERMS | {"clock": 10}))
        while update.table.status != "done":
            await asyncio.sleep(self._rng.uniform(8, 22) if self._rng.random() < 0.02 else 0.3)
            await self._act(update, self._rng.choice(people))
            await self._perhaps_repeat(0.05)
            update = await self._look(update.table.id)

    async def _act(self, update: Update, player: Player) -> None:
        table = update.table
        is_closing = self.is_leaving or table.seq > _MOST_STEPS
        try:
            if table.seat_of(player.id) is None:
                if not is_closing:
                    await self._join(table.id, player)
            elif is_closing or self._rng.random() < 0.05:
                await self._send(
                    "leavings", player, lambda hall, key: hall.ask(table.id, Leave(player.id), key)
                )
            elif is_awaited(update, player):
                await self._move(update, player, "not_your_seat")
        except Refused as refusal:
            if table.status != "open" and refusal.code != "game_over":
                raise


class QuickClient(Caller):
    """One person presses Play now again and again, and so races the others who do."""

    async def play(self) -> None:
        player = await self._new_player()
        while not self.is_leaving:
            game = self._rng.choice(["pot", "pot", "cash"])
            asked = QuickMatch(game, 2, {"stake": 10, "rounds": 2, "clock": 5})
            update = await self._try(
                "quick matches",
                player,
                lambda hall, key, asked=asked: hall.pairing.seat(player, replace(asked, key=key)),
            )
            await asyncio.sleep(self._rng.expovariate(0.3))
            if update is not None:
                await self._play_a_match(update.table.id, player)

    async def _play_a_match(self, match_id: str, player: Player) -> None:
        while True:
            await self._perhaps_repeat()
            update = await self._look(match_id, is_shared=True)
            table = update.table
            if table.status == "done" or table.seat_of(player.id) is None:
                return
            may_go = table.status == "open" or table.game_name == "cash"
            if may_go and (self.is_leaving or self._rng.random() < 0.12):
                await self._try(
                    "leavings", player, lambda hall, key: hall.ask(match_id, Leave(player.id), key)
                )
            elif is_awaited(update, player):
                await self._move(update, player, "not_your_seat")
            await asyncio.sleep(self._rng.uniform(0.5, 2))
