"""Which notices are sent, to whom and when, with a courier that only takes note."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from faults.small_games import golf, plot
from parlour.hall.accounts.owners import set_owner
from parlour.hall.accounts.sweeping import Sweeper
from parlour.hall.features.leaving import Resign
from parlour.hall.features.upkeep import Wake
from parlour.hall.lobby import NewTable
from parlour.hall.lobby.pairing import QuickMatch
from parlour.hall.notices.letters import Gone, Rejected, TryAgain
from parlour.hall.time import SECOND
from parlour.store import addresses
from parlour.store.addresses import Address
from tests.accounts.searching import places_with
from tests.hall.helpers import code_of, people
from tests.roles.plotting import unwatched

PICK = {"type": "pick", "number": 1}


class Office:
    """A hall whose time stands still, two players who asked for notices, and what was sent."""

    def __init__(self, hall, clock):
        self.hall, self.clock, self.sent, self.failures = hall, clock, [], []

    async def deliver(self, letter, address):
        if self.failures:
            raise self.failures.pop(0)
        self.sent.append((address.id, letter))

    async def table(self, game="golf", seats=2, **terms):
        match_id = (await self.hall.create(self.ada, NewTable(game, seats, **terms))).table.id
        await self.hall.lobby.join(match_id, self.bo)
        return match_id

    async def after(self, seconds):
        """Gives what is sent in the course of so many seconds, as "address kind"."""
        await self.clock.run(self.hall, seconds)
        for _ in range(2):  # The first may find the server's own look under way.
            await self.hall.notices.look()
            await asyncio.gather(*self.hall.notices._sending.values())
        self.last, self.sent = self.sent, []
        return sorted(f"{to} {letter.kind}" for to, letter in self.last)


@pytest.fixture
def office(open_hall, clock, db):
    if "postgres" in db:
        pytest.skip("PostgreSQL keeps its own clock.")

    @asynccontextmanager
    async def opened(**settings):
        settings = {"notice_seconds": 5, "notice_webhook": "http://127.0.0.1:9"} | settings
        async with open_hall([golf, plot, unwatched], clock=clock, **settings) as hall:
            office = Office(hall, clock)
            hall.notices.couriers = dict.fromkeys(["push", "webhook"], office.deliver)
            office.ada, office.bo = await people(hall, 2)
            await set_owner(hall.database, office.ada, True)
            for name, player in (("ada", office.ada), ("bo", office.bo)):
                await hall.database.write(addresses.put(Address(name, player.id, "push", "")))
            yield office

    return opened


async def test_a_player_is_told_once_and_not_if_they_have_moved(office):
    async with office() as o:
        match_id = await o.table()
        await o.hall.watch(match_id, lambda update: None, o.ada.id)  # An open tab stops nothing.
        assert (await o.after(4), await o.after(1), await o.after(9)) == ([], ["ada turn"], [])
        for player in (o.ada, o.bo):
            await o.hall.move(match_id, player.id, PICK)
            assert await o.after(3) == []
        assert await o.after(3) == ["ada turn"]
        await o.hall.ask(match_id, Resign(o.ada.id))
        assert "bo ended" in await o.after(6)


async def test_whoever_waited_is_told_of_the_start_and_nobody_who_did_not_ask(office):
    async with office() as o:
        cy, di = await people(o.hall, 2)
        await o.hall.database.write(addresses.put(Address("cy", cy.id, "push", "", is_on=0)))
        match_id = (await o.hall.create(di, NewTable("golf", 4))).table.id
        for player in (cy, o.ada, o.bo):
            await o.hall.lobby.join(match_id, player)
        assert await o.after(6) == ["ada started"]


async def test_a_player_is_hurried_when_a_tenth_of_their_time_is_left(office):
    async with office() as o:
        await o.table(clock=30)
        assert (await o.after(26), await o.after(1)) == (["ada turn"], ["ada hurry"])
        assert o.last[0][1].seconds_left == 3


async def test_the_webhook_hears_only_what_a_spectator_may(office):
    async with office() as o:
        assert await code_of(o.hall.create(o.bo, NewTable("golf", notices=True))) == "not_an_owner"
        closed = await o.table("unwatched", 3, notices=True)
        await o.hall.lobby.join(closed, *await people(o.hall, 1))
        assert await o.after(6) == ["ada started", "bo started"]
        match_id = await o.table("plot", notices=True)
        assert await o.after(0) == ["webhook started"]
        assert await o.after(5) == ["ada turn", "webhook turn"]
        for _ in range(2):
            await o.hall.move(match_id, o.ada.id, PICK)
        assert await o.after(6) == ["bo turn"]  # Bo is asked in secret.
        await o.hall.ask(match_id, Resign(o.bo.id))
        assert await o.after(0) == ["webhook ended"]
        assert (await o.hall.rooms.rematch(match_id, o.bo)).table.terms.notices


async def test_a_failed_notice_is_tried_again_when_the_service_asks(office):
    async with office() as o:
        await o.table()
        o.failures = [OSError("a secret address"), TryAgain("429", 20)]
        assert await o.after(5) == await o.after(1) == []
        await o.table()
        assert (await o.after(19), await o.after(1)) == ([], ["ada turn", "ada turn"])
        assert len({letter.id for _, letter in o.last}) == 2


@pytest.mark.parametrize(("failure", "later"), [(Gone(), []), (Rejected("400"), ["ada turn"])])
async def test_a_notice_that_can_never_be_taken_is_dropped(office, failure, later):
    async with office() as o:
        await o.table()
        o.failures = [failure]
        assert await o.after(5) == await o.after(5) == []
        await o.table()
        assert await o.after(5) == later


async def test_a_flood_is_spread_out(office):
    async with office() as o:
        for _ in range(12):
            await o.table()
        assert [len(await o.after(seconds)) for seconds in (5, 179, 1)] == [10, 0, 1]


async def test_an_erasure_leaves_no_row_and_lifts_no_limit(office, db):
    async with office() as it:
        write, wall, own = it.hall.database.write, it.hall.time.wall, "her mailbox"
        await write(addresses.put(Address(own, it.ada.id, "push", "")))
        await it.table()
        assert f"{own} turn" in await it.after(6)
        await it.table()
        assert await write(addresses.spend(own, wall(), 100 * SECOND, 1))
        assert {x for x, _ in await places_with(db, own)} == {"addresses", "notices", "paces"}
        await Sweeper(it.hall).erase(it.ada.id)
        await it.hall.notices.tidy()
        assert not await write(addresses.spend(own, wall(), 100 * SECOND, 1))
        assert not any(own in each for each in await it.after(101))
        await it.hall.notices.tidy()
        assert await places_with(db, own) == set()


async def test_a_dead_service_delays_no_move_and_no_other_address(open_hall):
    async with open_hall([golf], notice_seconds=0) as hall:
        ada, bo = await people(hall, 2)
        tried = {ada.id: asyncio.Event(), bo.id: asyncio.Event()}

        async def hang(letter, address):
            tried[address.player_id].set()
            await asyncio.Event().wait()

        hall.notices.couriers = {"push": hang}
        for each in (ada, bo):
            await hall.database.write(addresses.put(Address(each.id, each.id, "push", "")))
        match_id = (await hall.create(ada, NewTable("golf", 2))).table.id
        await hall.lobby.join(match_id, bo)
        for each in (ada, bo):
            await asyncio.wait_for(tried[each.id].wait(), 15)
            await hall.move(match_id, each.id, PICK)


async def test_a_table_with_a_long_clock_waits_a_week_and_not_for_play_now(office):
    async with office(open_table_minutes=0.05) as o:
        slow = NewTable("golf", 2, {"clock": 86_400})
        made = [slow, NewTable("golf", 2, for_friends=True)]
        ids = [(await o.hall.create(o.ada, asked)).table.id for asked in made]
        for match_id in ids:
            await o.hall.watch(match_id, lambda update: None, o.ada.id)
        await o.hall.attendance.take()
        for options in (slow.options, None):
            found = await o.hall.pairing.seat(o.bo, QuickMatch("golf", 2, options))
            assert found.table.id not in ids
        await o.after(4)
        tables = [(await o.hall.queue.ask(each, Wake())).table for each in ids]
        assert [each.status for each in tables] == ["open", "done"]
        assert tables[0].due_at - tables[0].active_at == 7 * 86_400 * 10**6
