"""Two people who play slowly, and mostly move only once a notice has told them to."""

import asyncio
from collections.abc import Callable, Iterator

from faults.simulation.callers import Caller, is_awaited
from parlour.hall.accounts.owners import set_owner
from parlour.hall.hall import Hall
from parlour.hall.ids import Ids
from parlour.hall.lobby import NewTable
from parlour.hall.notices.letters import Letter
from parlour.store import addresses
from parlour.store.addresses import WEBHOOK, Address
from parlour.store.notices import NO_SEAT
from parlour.store.players import Player


class Sleepers(Caller):
    """If a notice is lost they wait for ever, which fails the run."""

    async def play(self) -> None:
        self._ids = await self._ask(_ids_of)
        while not self.is_leaving:
            await self._play_a_match([await self._subscriber() for _ in range(2)])

    async def _subscriber(self) -> Player:
        player = await self._new_player()
        address = Address(f"phone {player.id}", player.id, "push", "")
        await self._ask(lambda hall: hall.database.write(addresses.put(address)))
        await self._ask(lambda hall: set_owner(hall.database, player, True))
        return player

    async def _play_a_match(self, people: list[Player]) -> None:
        (ada, bo), key = people, self._new_key()
        asked = NewTable(self._game, 2, {"rounds": 2}, key=key, private=True, notices=True)
        match_id = (await self._ask(lambda hall: hall.create(ada, asked))).table.id
        await self._ask(lambda hall: hall.lobby.join(match_id, bo))
        while (update := await self._look(match_id)).table.status != "done":
            table, person = update.table, next(x for x in people if is_awaited(update, x))
            if self._rng.random() < 0.7:
                seat = (table.seq - 1) % 2
                for to in (f"phone {person.id}", WEBHOOK.id):
                    revisions = self._revisions(match_id, table.seq)
                    ids = {self._id(to, match_id, "turn", seat, each) for each in revisions}
                    await self._wait_for(match_id, lambda letter, ids=ids: letter.id in ids)
                self._diary.counts["notices waited for"] += 1
            await self._move(update, person)
        for kind in ("started", "ended"):
            await self._wait_for(match_id, lambda x, kind=kind: (x.kind, x.name) == (kind, None))
        self._notes.surprises += self._unfounded(match_id, people)

    async def _wait_for(self, match_id: str, is_wanted: Callable[[Letter], bool]) -> None:
        while not any(x.match_id == match_id and is_wanted(x) for _, x in self._world.post.taken):
            await asyncio.sleep(0.5)

    def _revisions(self, match_id: str, seq: int) -> list[int]:
        query = "SELECT revision FROM log WHERE match_id = ? AND seq = ?"
        return [each for (each,) in self._world.store.reader.execute(query, [match_id, seq])]

    def _id(self, *parts: object) -> str:
        return self._ids.derived("notice", *map(str, parts))

    def _unfounded(self, match_id: str, people: list[Player]) -> Iterator[str]:
        """Each letter must come of a step that was committed, and each step of only one id."""
        steps = {}
        for seq in range(1, 6):
            causes = [("turn", (seq - 1) % 2)] * (seq < 5)
            kind = {1: "started", 5: "ended"}.get(seq)
            causes += [(kind, seat) for seat in (0, 1, NO_SEAT) if kind]
            for kind, seat in causes:
                readers = [WEBHOOK.id] + [f"phone {people[seat].id}" for _ in range(seat >= 0)]
                for to in readers:
                    for revision in self._revisions(match_id, seq):
                        letter_id = self._id(to, match_id, kind, seat, revision)
                        steps[to, letter_id] = to, kind, seat, seq
        taken = {(to, x.id) for to, x in self._world.post.taken if x.match_id == match_id}
        if taken - steps.keys() or len({steps[each] for each in taken}) < len(taken):
            yield f"A notice of match {match_id} was sent for no step, or under two ids."


async def _ids_of(hall: Hall) -> Ids:
    return hall.ids
