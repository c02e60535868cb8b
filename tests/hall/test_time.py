"""Deadlines, outages and parking. The wall clock is moved, so that nothing has to be waited out."""

import asyncio
import time
from datetime import timedelta

import pytest

from parlour import Game, ask, flow
from parlour.engine.display import as_json
from parlour.hall.lobby import NewTable
from parlour.hall.time import SECOND
from parlour.store.matches import load_matches
from tests.hall.helpers import (
    assert_sound,
    chips_of,
    code_of,
    next_of,
    people,
    say,
    table_for,
    view_of,
    watching,
)
from tests.sample_games import Pace, Say, Tally, view

# PostgreSQL keeps its own clock, which a test cannot move.
on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


@pytest.fixture
def skip_ahead(monkeypatch):
    def skip(seconds):
        clock = time.time_ns
        monkeypatch.setattr(time, "time_ns", lambda: clock() + seconds * 10**9)

    return skip


async def seconds_left(hall, match_id):
    picture = (await hall.look(match_id)).picture(0)
    return (picture["waiting"][0]["deadline"] - picture["now"]).total_seconds()


async def stored(hall, match_id):
    return (await hall.database.read(load_matches([match_id])))[match_id][0]


async def test_a_deadline_fires_once_after_a_restart_with_nobody_asking(open_hall):
    async with open_hall() as hall:
        match_id, _ = await table_for(hall, options={"limit": 1.5})
    async with open_hall() as hall:
        while (await stored(hall, match_id)).seq == 1:
            await asyncio.sleep(0.05)
        assert (await view_of(hall, match_id))["timeouts"] == 1
        await assert_sound(hall)


async def test_a_move_that_races_its_deadline_settles_once(hall):
    async def race(delay):
        match_id, ada = await table_for(hall, options={"limit": 0.1})
        await asyncio.sleep(delay)
        code = await code_of(say(hall, match_id, ada, seq=1))
        return code, await view_of(hall, match_id)

    for code, seen in await asyncio.gather(*(race(0.07 + n / 500) for n in range(25))):
        assert seen["said"] == ([1] if code == "ok" else [])
        assert code == "ok" or (code in ("late", "stale") and seen["timeouts"] == 1)


async def test_a_move_is_timed_when_it_arrives(hall):
    match_id, ada = await table_for(hall, options={"limit": 1})
    with hall.queue.arrival(match_id):
        await asyncio.sleep(1.1)
        move = say(hall, match_id, ada, seq=1)
    assert (await move).view(0)["timeouts"] == 0


async def test_a_late_move_is_refused_and_the_timeout_stands(hall):
    match_id, ada = await table_for(hall, options={"limit": 0.3})
    if (await view_of(hall, match_id))["timeouts"] == 0:
        time.sleep(0.35)
        assert await code_of(say(hall, match_id, ada)) == "late"
    seen = await view_of(hall, match_id)
    assert (seen["said"], seen["timeouts"]) == ([], 1)


@on_sqlite
async def test_an_outage_costs_nothing_and_gives_no_fresh_clock(open_hall, skip_ahead):
    async with open_hall() as hall:
        match_id, ada = await table_for(hall, options={"limit": 60})
        for _ in range(10):
            skip_ahead(2)
            await hall.time.beat()
        before = await seconds_left(hall, match_id)
    skip_ahead(3600)
    async with open_hall() as hall:
        assert before - 5 < await seconds_left(hall, match_id) <= before < 40
        update = await say(hall, match_id, ada)
        picture = update.picture(0)
        assert abs(picture["view"]["at"] - picture["now"]) < timedelta(seconds=5)
        assert update.view_json(0) == as_json(picture["view"])
        await assert_sound(hall)


@pytest.mark.parametrize("jump", [600, -600])
@on_sqlite
async def test_a_jump_of_the_wall_clock_is_not_charged(hall, skip_ahead, jump):
    match_id, _ = await table_for(hall, options={"limit": 60})
    skip_ahead(jump)
    assert 50 < await seconds_left(hall, match_id) <= 62


async def test_the_turn_clock_makes_a_legal_move(hall):
    match_id, *_ = await table_for(hall, 2, "tictactoe", clock=1)
    update = await next_of(await watching(hall, match_id))
    assert update.view(0)["cells"].count(0) == 1


async def test_an_idle_match_ends_as_a_resignation(open_hall):
    async with open_hall(idle_days=1 / 86_400) as hall:
        match_id, _, bo = await table_for(hall, 2, options={"bet": 100})
        assert (await next_of(await watching(hall, match_id))).table.result.winners == [1]
        assert await chips_of(hall, bo) == 1100


async def test_an_open_table_expires(open_hall):
    async with open_hall(open_table_minutes=1 / 60) as hall:
        (ada,) = await people(hall, 1)
        made = await hall.lobby.create(ada, NewTable("count", 2, {"bet": 100}))
        assert (
            await next_of(await watching(hall, made.table.id))
        ).table.terms.called_off == "expired"
        assert await chips_of(hall, ada) == 1000


@flow
async def count(tally):
    await ask("renamed", 0, Say, timeout=tally.limit)
    raise KeyError


edited = Game(
    "count",
    seats=1,
    options=Pace,
    setup=lambda deal: Tally(limit=deal.options.limit),
    play=count,
    view=view,
)


@pytest.mark.parametrize("games", [[edited], []])
@on_sqlite
async def test_a_match_that_does_not_fit_is_parked_until_its_rules_return(
    open_hall, skip_ahead, games
):
    async with open_hall() as hall:
        match_id, ada = await table_for(hall, options={"limit": 60, "bet": 100})
    async with open_hall(games) as hall:
        for _ in range(50):
            skip_ahead(2)
            await hall.time.beat()
        assert await code_of(say(hall, match_id, ada)) == "parked"
        assert (await hall.look(match_id)).picture(0)["status"] == "parked"
        assert await chips_of(hall, ada) == 900
    async with open_hall() as hall:
        while (await stored(hall, match_id)).status == "parked":
            await asyncio.sleep(0.05)
        assert 50 < await seconds_left(hall, match_id) <= 60
        assert await code_of(say(hall, match_id, ada)) == "ok"
        await assert_sound(hall)


async def test_a_timeout_that_raises_parks_its_match(open_hall):
    async with open_hall([edited]) as hall:
        match_id, _ = await table_for(hall, options={"limit": 0.05})
        while (await hall.look(match_id)).table.status != "parked":
            await asyncio.sleep(0.05)
        assert (await stored(hall, match_id)).due_at is None


async def test_far_deadlines_are_not_loaded_at_start(open_hall):
    async with open_hall() as hall:
        match_id, _ = await table_for(hall, options={"limit": 600})
    async with open_hall() as hall:
        await asyncio.sleep(0.2)
        assert hall.dispatcher.cached(match_id) is None
        assert (await stored(hall, match_id)).due_at > hall.time.now() + 590 * SECOND
