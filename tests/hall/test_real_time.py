"""Timers on the real clock, the only one that PostgreSQL has. Exact times are in test_time.py."""

import asyncio

from parlour.hall.lobby import NewTable
from tests.hall.helpers import (
    assert_sound,
    chips_of,
    code_of,
    edited,
    people,
    said_and_timeouts,
    say,
    stored,
    table_for,
    wait_until_stored,
)


async def test_a_move_is_taken_or_refused_by_when_it_arrived(hall):
    ada, bo = await people(hall, 2)
    match_id = (await hall.lobby.create(ada, NewTable("count", 2, {"limit": 0.05}))).table.id
    # The match starts within the hold, so the move is in time however slow the machine.
    with hall.queue.arrival(match_id):
        await hall.lobby.join(match_id, bo)
        await asyncio.sleep(0.1)
        move = say(hall, match_id, ada, seq=1)
    assert await code_of(move) == "ok"
    await wait_until_stored(hall, match_id, lambda row: row.seq > 2)
    assert await code_of(say(hall, match_id, bo, seq=2)) == "stale"
    assert await said_and_timeouts(hall, match_id) == ([1], 1)


async def test_an_open_table_expires_though_the_server_restarts(open_hall):
    async with open_hall(open_table_minutes=0.3 / 60) as hall:
        (ada,) = await people(hall, 1)
        match_id = (await hall.lobby.create(ada, NewTable("count", 2, {"bet": 100}))).table.id
    async with open_hall(open_table_minutes=0.3 / 60) as hall:
        await wait_until_stored(hall, match_id, lambda row: row.status == "done")
        assert (await hall.look(match_id)).table.terms.called_off == "expired"
        assert await chips_of(hall, ada) == 1000
        await assert_sound(hall)


async def test_an_idle_match_is_paid_out(open_hall):
    async with open_hall(idle_days=0.1 / 86_400) as hall:
        match_id, _, bo = await table_for(hall, 2, options={"bet": 100})
        await wait_until_stored(hall, match_id, lambda row: row.status == "done")
        assert await chips_of(hall, bo) == 1100


async def test_a_timeout_that_raises_parks_its_match(open_hall):
    async with open_hall([edited]) as hall:
        match_id, _ = await table_for(hall, options={"limit": 0.05})
        await wait_until_stored(hall, match_id, lambda row: row.status == "parked")
        retry_at = (await stored(hall, match_id)).due_at
        assert 30 < (retry_at - hall.time.now()) / 1e6 <= 60
