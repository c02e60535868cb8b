"""A host and their friends, who talk, come and go, and use every one of the host's powers."""

import asyncio

from msgspec.structs import replace

from faults.simulation.callers import Caller, Keyed, is_awaited
from faults.simulation.hearing import Hearing
from faults.simulation.rooms import Room
from parlour.hall.actions import ACTIONS
from parlour.hall.errors import Refused
from parlour.hall.features.clocks import TimeBank
from parlour.hall.hall import Hall
from parlour.hall.lobby import NewTable
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store.players import Player

_MOST_DEEDS_BEFORE_THE_START = 20


class Party(Caller):
    """A party's tables are private, so only its own people and the clock act at them."""

    async def play(self) -> None:
        # A table with the guest at it is not rated, so its host may remove people in play.
        self._people = [await self._new_player(signs_in=number > 0) for number in range(5)]
        match_id = None
        while match_id or not self.is_leaving:
            await self._play_a_match(match_id or await self._open_a_room())
            match_id = await self._go_on() if not self.is_leaving else None

    async def _open_a_room(self) -> str:
        self._room, host = Room(), self._rng.choice(self._people)
        return (await self._send("tables", host, self._opening(host, None))).table.id

    def _opening(self, host: Player, after: str | None) -> Keyed:
        rng, game = self._rng, self._rng.choice([self._game, self._game, "sides"])
        options = {"stake": rng.choice([10, 10, 0]), "rounds": rng.choice([2, 4])}
        asked = NewTable(game, rng.choice([3, 3, 4]), options, private=True, clock=2, after=after)
        if game == "pot" and rng.random() < 0.25:
            asked = replace(asked, clock=None, time_bank=TimeBank(6))
        asked = replace(asked, seated=rng.random() < 0.7)
        return lambda hall, key: hall.create(host, replace(asked, key=key))

    async def _play_a_match(self, match_id: str) -> None:
        rng, self._hearing = self._rng, Hearing()
        self._sleeper = rng.choice(self._people)
        self._gloom = rng.choice([0.5, 0.5, 15])  # Where most resign, the last one can claim.
        deeds = 0
        while (await self._catch_up(match_id)).table.status != "done":
            deeds += 1
            if self._table.status == "playing":
                await rng.choices(*self._deeds_in_play())[0]()
            elif self.is_leaving or deeds > _MOST_DEEDS_BEFORE_THE_START:
                await self._void()
            else:
                await rng.choices(*self._deeds_before_the_start())[0]()
            await self._perhaps_repeat(0.15)
            await asyncio.sleep(rng.expovariate(2))
        for person in self._people:
            await self._listen(person)
        self._room.count(self._table)

    def _deeds_before_the_start(self) -> tuple[list, list[float]]:
        weights = {self._join: 8, self._say: 4, self._leave: 2, self._start: 1, self._void: 0.2}
        weights |= {self._remove: 0.5, self._lock: 1, self._hand_over: 1, self._mute: 1}
        weights[self._change_seats] = 1
        if self._table.game_name == "sides":
            weights |= {self._choose_a_team: 4, self._shuffle: 0.5, self._start: 3}
        return [*weights], [*weights.values()]

    def _deeds_in_play(self) -> tuple[list, list[float]]:
        weights = {self._take_a_turn: 12, self._say: 3, self._listen: 1, self._void: 0.3}
        weights |= {
            self._resign: self._gloom,
            self._come_back: 0.3,
            self._join: 1,
            self._leave: 0.5,
        }
        weights |= {self._remove: 0.7, self._lock: 0.5, self._hand_over: 0.5, self._mute: 0.5}
        playing = [seat for seat in self._table.seats.values() if not seat.bot]
        weights[self._claim] = 40 if len(playing) == 1 else 0.2
        return [*weights], [*weights.values()]

    async def _catch_up(self, match_id: str) -> Update:
        self._update = await self._look(match_id)
        self._table = table = self._update.table
        self._hearing.see_who_is_left(table)
        self._notes.surprises += self._room.problems_at(table)
        return self._update

    def _person(self, holder: str | None) -> Player:
        """Gives the person with this id, or else anyone."""
        found = [each for each in self._people if each.id == holder]
        return self._rng.choice(found or self._people)

    def _seated(self) -> tuple[int, Player]:
        number = self._rng.choice([*self._table.seats] or [0])
        seat = self._table.seats.get(number)
        return number, self._person(seat and seat.holder)

    async def _do(self, kind: str, player: Player, name: str, *arguments: object) -> bool:
        """Asks for one of a table's actions, as its route does."""
        match_id, action = self._table.id, next(each for each in ACTIONS if each.name == name)

        async def request(hall: Hall, key: str) -> Update:
            return await action.run(hall, match_id, player, action.body(*arguments, key=key))

        return await self._try(kind, player, request) is not None

    @property
    def _host(self) -> Player:
        return self._person(self._table.terms.maker)

    async def _take_a_turn(self) -> None:
        for person in self._people:
            if person is not self._sleeper and is_awaited(self._update, person):
                await self._move(self._update, person, "resigned")
                return
        await asyncio.sleep(1)

    async def _join(self) -> None:
        match_id, person = self._table.id, self._person(None)
        is_shut_out = self._room.shuts_out(person.id, self._table)
        joined = await self._try(
            "joins", person, lambda hall, key: hall.lobby.join(match_id, person, key)
        )
        if joined and is_shut_out:
            self._notes.surprises.append(f"Match {match_id} let in someone who was shut out.")

    async def _leave(self) -> None:
        """A host with no seat closes the table by leaving it."""
        person = self._host if self._rng.random() < 0.3 else self._seated()[1]
        is_closing = person is self._host and self._table.seat_of(person.id) is None
        await self._do("closings" if is_closing else "leavings", person, "leave")

    async def _resign(self) -> None:
        seat, person = self._seated()
        # At the party game, whoever resigns only steps away, and counts as finishing.
        if await self._do("resignations", person, "resign") and self._table.game_name != "party":
            self._diary.gave_up.add((self._table.id, seat))

    async def _come_back(self) -> None:
        await self._do("returns", self._seated()[1], "return")

    async def _claim(self) -> None:
        playing = [seat.holder for seat in self._table.seats.values() if not seat.bot]
        person = self._person(playing[0] if playing else None)
        if await self._do("claims", person, "claim"):
            table = (await self._catch_up(self._table.id)).table
            winners = {n for n, x in table.seats.items() if x.outcome == "won"}
            if (own := table.seat_of(person.id)) not in winners or winners - {*table.side_of(own)}:
                self._notes.surprises.append(f"A claim did not win match {table.id}.")

    async def _start(self) -> None:
        match_id, host = self._table.id, self._host
        await self._try("starts", host, lambda hall, key: hall.lobby.start(match_id, host.id, key))

    async def _remove(self) -> None:
        (seat, person), locks = self._seated(), self._rng.random() < 0.3
        if await self._do("removals", self._host, "remove", seat, None, locks):
            self._room.removed.add(person.id)
            self._room.is_locked |= locks
            if self._table.status == "playing" and (
                person.id in (await self._look(self._table.id)).table.terms.removed
            ):
                self._diary.gave_up.add((self._table.id, seat))

    async def _change_seats(self) -> None:
        to = self._rng.randrange(self._table.terms.seats)
        await self._do("changes of seat", self._seated()[1], "seat", to)

    async def _choose_a_team(self) -> None:
        side = self._rng.choice(["Red", "Blue"]), self._rng.choice([None, "Captain"])
        await self._do("choices of team", self._seated()[1], "team", *side)

    async def _shuffle(self) -> None:
        await self._do("shuffles", self._host, "shuffle")

    async def _lock(self) -> None:
        if await self._do("locks", self._host, "lock", not self._room.is_locked):
            self._room.is_locked = not self._room.is_locked

    async def _hand_over(self) -> None:
        await self._do("handovers", self._host, "host", self._seated()[0])

    async def _mute(self) -> None:
        seat, person = self._seated()
        if await self._do(
            "mutes", self._host, "mute", seat, None, person.id not in self._room.muted
        ):
            self._room.muted ^= {person.id}

    async def _void(self) -> None:
        """This is `parlour host void`, which takes no key."""
        match_id = self._table.id
        try:
            await self._ask(lambda hall: hall.void(match_id))
        except Refused as refusal:
            if refusal.code != "game_over":
                raise

    async def _say(self) -> None:
        table, rng, text = self._table, self._rng, f"Line {next(self._numbers)}"
        person = self._seated()[1] if rng.random() < 0.8 else self._person(None)
        secret = {"party": "side", "sides": "team"}.get(table.game_name, "table")
        channel = rng.choice(["table", secret]) if table.seq else "table"
        if table.seat_of(person.id) is None and person is not self._host:
            channel = "spectators"

        async def say(hall: Hall, key: str) -> Update:
            now = await hall.look(table.id)
            await hall.chat.say(now, person, text, channel, key)
            return now

        if await self._try("lines of chat", person, say):
            self._hearing.said(table, person.id, channel, text)
            if person.id in self._room.muted:
                self._notes.surprises.append(f"Someone who was muted spoke in match {table.id}.")

    async def _listen(self, person: Player | None = None) -> None:
        table, listener = self._table, (person or self._person(None)).id
        lines = await self._ask(lambda hall: hall.chat.heard_by(table, Viewer.of(table, listener)))
        heard = [line.text for line in lines]
        self._notes.surprises += self._hearing.problems_in(table, listener, heard)

    async def _go_on(self) -> str | None:
        """Gives the room's next table, unless the evening ends here."""
        rng, old, host = self._rng, self._table, self._host
        if rng.random() < 0.3:
            await rng.choice([self._remove, self._lock, self._mute])()
        if rng.random() < 0.25:
            return None
        if rng.random() < 0.5:
            return await self._rematch()
        update = await self._try("next games", host, self._opening(host, old.id))
        return update and update.table.id

    async def _rematch(self) -> str | None:
        """Some of those who played ask for a rematch, and they must all be led to one table."""
        old, tables = self._table, {}
        askers = [self._person(seat.holder) for seat in old.seats.values()]
        for person in self._rng.sample([self._host, *askers], len(askers) + 1)[:3]:
            if update := await self._try("rematches", person, _asking_again(old.id, person)):
                tables[update.table.id] = update.table.status
                if update.table.status != "open":
                    break  # If it ended meanwhile, the next to ask would rightly get another.
        if len(tables) > 1:
            self._notes.surprises.append(f"Match {old.id} had {len(tables)} rematches at once.")
        return next(iter(tables), None)


def _asking_again(match_id: str, player: Player) -> Keyed:
    return lambda hall, key: hall.rooms.rematch(match_id, player, key)
