"""People and bots at an ongoing wait."""

import asyncio

import pytest

from parlour.bots.ongoing import MOST_AMONG_PEOPLE
from parlour.hall.dispatch import bots
from parlour.hall.features.moves import MakeBotMove
from parlour.hall.lobby import NewTable
from tests.hall.helpers import assert_sound, code_of, people, table_for, view_of, wait_until_stored
from tests.talking_games import Done, Pick, Take, choosing, stall

GAMES = [choosing("sides"), choosing("bots_close", closers=[2]), stall]


@pytest.fixture
async def hall(open_hall):
    async with open_hall(GAMES) as opened:
        yield opened
        await assert_sound(opened)


@pytest.fixture
def brisk(monkeypatch):
    monkeypatch.setattr(bots, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(bots, "LATER_PAUSE", 0.01)


async def with_bots(hall, game, count=2, bot="chatty"):
    (ada,) = await people(hall, 1)
    return (await hall.lobby.create(ada, NewTable(game, bots=[bot] * count))).table.id, ada


async def test_people_who_choose_together_both_count(hall):
    match_id, ada, bo, _ = await table_for(hall, 3, "sides")
    await asyncio.gather(*(hall.move(match_id, x.id, Pick(True), None, 1) for x in (ada, bo)))
    await hall.move(match_id, ada.id, Done(), None, 1)
    assert sorted((await view_of(hall, match_id))["picks"]) == [0, 1]


async def test_bots_leave_people_time(hall, monkeypatch):
    monkeypatch.setattr(bots, "FIRST_PAUSE", 600)
    match_id, _ = await with_bots(hall, "sides")
    await asyncio.sleep(0.2)
    assert (await view_of(hall, match_id))["picks"] == []


async def test_bots_fall_quiet_until_a_person_moves(hall, brisk):
    match_id, ada = await with_bots(hall, "sides")
    for seq in (1 + 2 * MOST_AMONG_PEOPLE, 2 + 4 * MOST_AMONG_PEOPLE):
        await wait_until_stored(hall, match_id, lambda row, seq=seq: row.seq >= seq)
        await asyncio.sleep(0.15)
        assert (await hall.move(match_id, ada.id, Pick(True), None, 1)).table.seq == seq + 1
    assert (await hall.move(match_id, ada.id, Done(), None, 1)).table.status == "done"


async def test_a_bot_ends_a_wait_that_no_person_can(hall, brisk):
    match_id, _ = await with_bots(hall, "bots_close")
    await wait_until_stored(hall, match_id, lambda row: row.status == "done")
    assert (await view_of(hall, match_id))["picks"].count(2) == MOST_AMONG_PEOPLE


async def test_a_person_who_keeps_moving_does_not_silence_the_bots(hall, monkeypatch):
    monkeypatch.setattr(bots, "FIRST_PAUSE", 0.1)
    match_id, ada = await with_bots(hall, "sides")
    async with asyncio.timeout(20):
        while not {1, 2} <= {*(await view_of(hall, match_id))["picks"]}:
            await hall.move(match_id, ada.id, Pick(True))


async def test_a_bots_move_that_another_has_made_illegal_is_only_stale(hall, monkeypatch):
    monkeypatch.setattr(bots, "FIRST_PAUSE", 600)
    match_id, ada = await with_bots(hall, "stall", 3, "random")
    await hall.lobby.start(match_id, ada.id)
    await hall.move(match_id, ada.id, Take({"gold": 9}))
    late = {"type": "take", "goods": {"gold": 1}}
    assert await code_of(hall.queue.ask(match_id, MakeBotMove(1, late, 1))) == "stale"
    assert await code_of(hall.queue.ask(match_id, MakeBotMove(1, late, 2))) == "not_allowed"


async def test_nobody_is_singled_out_when_all_fall_idle(open_hall):
    async with open_hall(GAMES, idle_days=0.1 / 86_400) as hall:
        match_id, *_ = await table_for(hall, 3, "sides")
        await wait_until_stored(hall, match_id, lambda row: row.status == "done")
        assert (await hall.look(match_id)).table.terms.called_off == "abandoned"
