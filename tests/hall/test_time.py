"""Deadlines, outages and parking, on a clock that each test sets."""

from functools import partial

import pytest

from parlour.engine.play.display import as_json
from parlour.hall.features.upkeep import Wake
from parlour.hall.lobby import NewTable
from parlour.hall.time import SECOND
from tests.hall.helpers import (
    TICK,
    assert_sound,
    chips_of,
    code_of,
    edited,
    next_of,
    people,
    picture_at,
    said_and_timeouts,
    say,
    stored,
    table_for,
    wait_until_stored,
    watching,
)


@pytest.fixture
def db(tmp_path):
    """PostgreSQL keeps its own clock, which a test cannot move: see test_real_time.py."""
    return str(tmp_path / "parlour.db")


@pytest.fixture
def open_hall(open_hall, clock):
    return partial(open_hall, clock=clock)


async def seconds_left(hall, match_id):
    picture = picture_at(await hall.look(match_id), 0)
    return (picture["waiting"][0]["deadline"] - picture["now"]).total_seconds()


async def next_after(hall, match_id, clock, seconds):
    """The step that a timer takes once that time is up, and not a tick sooner."""
    before = (await hall.look(match_id)).table
    await clock.run(hall, seconds - TICK)
    assert (await hall.queue.ask(match_id, Wake())).table.revision == before.revision
    updates = await watching(hall, match_id)
    clock.jump(2 * TICK)
    return await next_of(updates)


async def test_a_deadline_fires_once_after_a_restart_with_nobody_asking(open_hall, clock):
    async with open_hall() as hall:
        match_id, _ = await table_for(hall, options={"limit": 60})
        await clock.run(hall, 60)
    async with open_hall() as hall:
        assert (await stored(hall, match_id)).seq == 1
        clock.jump(TICK)
        await wait_until_stored(hall, match_id, lambda row: row.seq > 1)
        assert await said_and_timeouts(hall, match_id) == ([], 1)
        await assert_sound(hall)


@pytest.mark.parametrize(
    ("late_by", "timer_first", "code", "said", "timeouts"),
    [
        (-TICK, False, "ok", [1], 0),
        (-TICK, True, "ok", [1], 0),
        (0, False, "ok", [1], 0),
        (0, True, "ok", [1], 0),
        (TICK, False, "late", [], 1),
        (TICK, True, "stale", [], 1),
    ],
)
async def test_a_move_that_races_its_deadline_settles_once(
    hall, clock, late_by, timer_first, code, said, timeouts
):
    match_id, ada = await table_for(hall, options={"limit": 60})
    await clock.run(hall, 59.75)
    # With no await among these, the deadline has passed before any of them is handled.
    clock.jump(0.25 + late_by)
    if timer_first:
        hall.queue.send(match_id, Wake())
    move = say(hall, match_id, ada, seq=1)
    clock.jump(0.25)
    hall.queue.send(match_id, Wake())
    assert await code_of(move) == code
    assert await said_and_timeouts(hall, match_id) == (said, timeouts)
    assert (await stored(hall, match_id)).seq == 2


async def test_a_move_is_timed_when_it_arrives(hall, clock):
    match_id, ada = await table_for(hall, options={"limit": 60})
    with hall.queue.arrival(match_id):
        await clock.run(hall, 61)
        await hall.queue.ask(match_id, Wake())
        move = say(hall, match_id, ada, seq=1)
    seen = (await move).view(0)
    assert (seen["said"], seen["timeouts"]) == ([1], 0)


async def test_a_late_move_is_refused_and_the_timeout_stands(hall, clock):
    match_id, ada = await table_for(hall, options={"limit": 60})
    await clock.run(hall, 60)
    assert await said_and_timeouts(hall, match_id) == ([], 0)
    clock.jump(TICK)
    assert await code_of(say(hall, match_id, ada)) == "late"
    assert await said_and_timeouts(hall, match_id) == ([], 1)


async def test_an_outage_costs_nothing_and_gives_no_fresh_clock(open_hall, clock):
    async with open_hall() as hall:
        match_id, ada = await table_for(hall, options={"limit": 60})
        await clock.run(hall, 20)
    clock.jump(3600)
    async with open_hall() as hall:
        assert await seconds_left(hall, match_id) == 40
        update = await say(hall, match_id, ada)
        picture = picture_at(update, 0)
        assert picture["view"]["at"] == picture["now"]
        assert update.view_json(0) == as_json(picture["view"])
        await assert_sound(hall)


@pytest.mark.parametrize("jump", [600, -600])
async def test_a_jump_of_the_wall_clock_is_not_charged(hall, clock, jump):
    match_id, _ = await table_for(hall, options={"limit": 60})
    clock.jump(jump)
    assert await seconds_left(hall, match_id) == 60


async def test_the_turn_clock_makes_a_legal_move(hall, clock):
    match_id, *_ = await table_for(hall, 2, "tictactoe", clock=30)
    update = await next_after(hall, match_id, clock, 30)
    assert update.view(0)["cells"].count(0) == 1


async def test_an_idle_match_ends_as_a_resignation(open_hall, clock):
    async with open_hall(idle_days=30 / 86_400) as hall:
        match_id, _, bo = await table_for(hall, 2, options={"bet": 100})
        await clock.run(hall, 29.9)
        assert (await hall.queue.ask(match_id, Wake())).table.status == "playing"
        # The timer for idleness is rounded up, by as much as a hundredth of the span.
        clock.jump(0.5)
        await wait_until_stored(hall, match_id, lambda row: row.status == "done")
        assert (await hall.look(match_id)).table.result.winners == [1]
        assert await chips_of(hall, bo) == 1100


async def test_an_open_table_expires(open_hall, clock):
    async with open_hall(open_table_minutes=1) as hall:
        (ada,) = await people(hall, 1)
        made = await hall.lobby.create(ada, NewTable("count", 2, {"bet": 100}))
        update = await next_after(hall, made.table.id, clock, 60)
        assert update.table.terms.called_off == "expired"
        assert await chips_of(hall, ada) == 1000


@pytest.mark.parametrize("games", [[edited], []])
async def test_a_match_that_does_not_fit_is_parked_until_its_rules_return(open_hall, clock, games):
    async with open_hall() as hall:
        match_id, ada = await table_for(hall, options={"limit": 60, "bet": 100})
    async with open_hall(games) as hall:
        await clock.run(hall, 100)
        assert await code_of(say(hall, match_id, ada)) == "parked"
        assert picture_at(await hall.look(match_id), 0)["status"] == "parked"
        assert await chips_of(hall, ada) == 900
    async with open_hall() as hall:
        await wait_until_stored(hall, match_id, lambda row: row.status != "parked")
        assert await seconds_left(hall, match_id) == 60
        assert await code_of(say(hall, match_id, ada)) == "ok"
        await assert_sound(hall)


async def test_a_timeout_that_raises_parks_its_match(open_hall, clock):
    async with open_hall([edited]) as hall:
        match_id, _ = await table_for(hall, options={"limit": 60})
        assert (await next_after(hall, match_id, clock, 60)).table.status == "parked"
        assert (await stored(hall, match_id)).due_at == hall.time.now() + 60 * SECOND


async def test_far_deadlines_are_not_loaded_at_start(open_hall, clock):
    async with open_hall() as hall:
        far, _ = await table_for(hall, options={"limit": 600})
        near, _ = await table_for(hall, options={"limit": 10})
        await clock.run(hall, 10)
    async with open_hall() as hall:
        clock.jump(TICK)
        await wait_until_stored(hall, near, lambda row: row.seq > 1)
        assert hall.dispatcher.cached(far) is None
        assert (await stored(hall, far)).due_at == hall.time.now() + 590 * SECOND


async def test_the_next_clock_starts_when_a_delayed_move_is_made(hall, clock):
    match_id, ada = await table_for(hall, options={"limit": 60})
    with hall.queue.arrival(match_id):
        await clock.run(hall, 20)
        await say(hall, match_id, ada)
    assert await seconds_left(hall, match_id) == 60
