"""A repeated key has its effect once, whatever has happened since."""

import asyncio
from functools import partial

import pytest

from parlour.hall.accounts import economy
from parlour.hall.actions import NewMute, mute
from parlour.hall.features.hosting import HandOver, Remove
from parlour.hall.features.leaving import Leave, Resign
from parlour.hall.features.locking import Lock
from parlour.hall.lobby import NewTable
from parlour.hall.lobby.pairing import QuickMatch
from tests.hall.helpers import chips_of, code_of, people, table_for
from tests.table_games import cash, notes

only_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


@pytest.fixture
def open_hall(open_hall):
    return partial(open_hall, [notes, cash])


async def quick(hall, player, key, game="cash"):
    return (await hall.pairing.seat(player, QuickMatch(game, key=key))).table.id


async def test_play_now_takes_the_last_chair_once(hall):
    match_id, ada, bo = await table_for(hall, 2, "cash")
    (cy,) = await people(hall, 1)
    assert await asyncio.gather(quick(hall, cy, "k"), quick(hall, cy, "k")) == [match_id] * 2
    assert (await quick(hall, cy, "k"), await chips_of(hall, cy)) == (match_id, 900)
    for player in (ada, bo, cy):
        await hall.ask(match_id, Leave(player.id))
    assert (await quick(hall, cy, "k"), await chips_of(hall, cy)) == (match_id, 1000)
    assert await code_of(quick(hall, cy, "k", "notes")) == "key_reused"


async def test_each_key_that_was_answered_with_a_waiting_table_keeps_to_it(hall):
    (ada,) = await people(hall, 1)
    match_id = await quick(hall, ada, "first")
    assert await quick(hall, ada, "second") == match_id
    await hall.ask(match_id, Leave(ada.id))
    assert [await quick(hall, ada, key) for key in ("first", "second")] == [match_id] * 2
    assert await chips_of(hall, ada) == 1000


async def test_a_join_a_leave_and_a_move_outlast_a_new_seat(hall):
    match_id, *_ = await table_for(hall, 2, "cash")
    (cy,) = await people(hall, 1)
    await hall.lobby.join(match_id, cy, "join")
    await hall.move(match_id, cy.id, {"type": "rebuy"}, "rebuy")
    await hall.ask(match_id, Leave(cy.id), "leave")
    assert (await hall.lobby.join(match_id, cy, "join")).table.seat_of(cy.id) is None
    await hall.lobby.join(match_id, cy, "again")
    assert (await hall.ask(match_id, Leave(cy.id), "leave")).table.seat_of(cy.id) == 3
    assert (await hall.move(match_id, cy.id, {"type": "rebuy"}, "rebuy")).repeat
    assert await chips_of(hall, cy) == 900
    assert await code_of(hall.ask(match_id, Leave(cy.id), "join")) == "key_reused"


async def test_the_hosts_requests_are_not_made_again(hall):
    host, bo, cy = await people(hall, 3)
    match_id = (await hall.lobby.create(host, NewTable("notes", 4))).table.id
    await hall.lobby.join(match_id, bo)
    requests = [
        lambda: hall.ask(match_id, Lock(host.id, False), "already so"),
        lambda: mute(hall, match_id, host, NewMute(1, key="mute")),
        lambda: hall.ask(match_id, Remove(host.id, 1), "remove"),
        lambda: hall.lobby.join(match_id, cy, "join"),
        lambda: hall.lobby.add_bot(match_id, host.id, "random", key="bot"),
        lambda: hall.ask(match_id, Lock(host.id, True), "lock"),
        lambda: hall.lobby.start(match_id, host.id, "start"),
        lambda: hall.ask(match_id, HandOver(host.id, 1), "hand over"),
        lambda: hall.ask(match_id, Resign(host.id), "resign"),
    ]
    for done in range(1, len(requests) + 1):
        made = (await requests[done - 1]()).table
        for again in requests[:done]:
            now = await again()
            assert now.repeat and (now.table.terms, now.table.seats) == (made.terms, made.seats)


async def test_a_rematch_is_made_once_even_after_it_has_been_played(hall):
    match_id, ada, bo = await table_for(hall, 2, "notes", options={"bet": 100})
    await hall.ask(match_id, Resign(bo.id))
    first = [(await hall.rooms.rematch(match_id, each, "k")).table.id for each in (ada, bo)]
    await hall.ask(first[0], Resign(ada.id))
    assert [(await hall.rooms.rematch(match_id, each, "k")).table.id for each in (ada, bo)] == first
    assert [await chips_of(hall, each) for each in (ada, bo)] == [1000, 1000]


async def test_a_line_stays_said_once_its_speaker_is_muted(hall):
    match_id, host, bo = await table_for(hall, 2, "notes")
    said = await hall.chat.say(await hall.look(match_id), bo, "Hello", None, "k")
    muted = await mute(hall, match_id, host, NewMute(1))
    assert await hall.chat.say(muted, bo, "Hello", None, "k") == said
    assert await code_of(hall.chat.say(muted, bo, "Hello", None, "other")) == "muted"


@only_sqlite
async def test_a_top_up_is_not_given_again_the_next_day(open_hall, clock):
    async with open_hall(clock=clock, starting_chips=0) as hall:
        (ada,) = await people(hall, 1)
        assert await economy.top_up(hall, ada, "k") == await economy.top_up(hall, ada, "k") == 200
        await economy.grant(hall, ada, -200)
        clock.jump(86_400)
        assert await economy.top_up(hall, ada, "k") == 0
        assert await economy.top_up(hall, ada, "new") == 200
