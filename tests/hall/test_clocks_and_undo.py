"""The table's clock, and undo as the hall serves it, on a clock that each test sets."""

from datetime import timedelta
from functools import partial

import pytest

from parlour.engine.rules.game import Features
from parlour.hall.features import seating
from parlour.hall.features.clocks import TimeBank
from parlour.hall.features.undo import Undo
from parlour.hall.features.upkeep import Wake
from parlour.hall.lobby import NewTable
from parlour.store.migrations import clocks_4
from parlour.web.site.pages.table_view import Recent
from tests.hall.helpers import (
    TICK,
    assert_sound,
    code_of,
    people,
    picture_at,
    replay,
    stored,
    table_for,
    view_of,
    wait_until_stored,
)
from tests.table_games import notes


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "parlour.db")


@pytest.fixture
def open_hall(open_hall, clock):
    return partial(open_hall, [notes], clock=clock)


def write(hall, match_id, player, word, key=None, seq=None):
    return hall.move(match_id, player.id, {"type": "write", "word": word}, key, seq)


async def after(hall, clock, match_id, seconds):
    await clock.run(hall, seconds)
    return await hall.queue.ask(match_id, Wake())


def clocks(update, seat=None):
    """Each seat's seconds, and whether they are running."""
    picture = picture_at(update, seat)
    return [
        ((each["deadline"] - picture["now"]).total_seconds(), True)
        if each["deadline"]
        else (each["left"], False)
        for each in (player["clock"] for player in picture["players"])
    ]


async def test_a_bank_runs_on_ones_own_turn_and_gains_once_a_turn(open_hall, clock):
    async with open_hall() as hall:
        match_id, ada, _ = await table_for(hall, 2, "notes", time_bank=TimeBank(60, 5))
        await clock.run(hall, 10)
        assert clocks(await write(hall, match_id, ada, "a")) == [(50, True), (60, False)]
        await clock.run(hall, 2)
        assert clocks(await write(hall, match_id, ada, "pass")) == [(53, False), (60, True)]
        await clock.run(hall, 7)
    clock.jump(3600)
    async with open_hall() as hall:
        assert clocks(await hall.look(match_id)) == [(53, False), (53, True)]
        assert (await after(hall, clock, match_id, 53)).table.status == "playing"
        await after(hall, clock, match_id, TICK)
        ended = await hall.look(match_id)
        assert (picture_at(ended, 0)["result"].winners, picture_at(ended, 0)["out_of_time"]) == (
            [0],
            (1,),
        )
        assert ended.table.seats[1].outcome == "lost"
        await assert_sound(hall)


@pytest.mark.parametrize("terms", [{"clock": 30}, {"time_bank": TimeBank(30)}])
async def test_the_rules_pause_stops_the_tables_clock(hall, clock, terms):
    match_id, _, bo = await table_for(hall, 2, "notes", **terms)
    await clock.run(hall, 10)
    await hall.move(match_id, bo.id, {"type": "pause", "on": True})
    assert clocks(await after(hall, clock, match_id, 100))[0] == (20, False)
    assert not picture_at(await hall.look(match_id), 1)["can_undo"]
    resumed = await hall.move(match_id, bo.id, {"type": "pause", "on": False})
    assert (clocks(resumed)[0], resumed.view(0)["written"]) == ((20, True), [])


async def test_a_timeout_makes_the_games_own_move_and_says_so(hall, clock):
    match_id, *_ = await table_for(hall, 2, "notes", clock=30)
    await after(hall, clock, match_id, 30 + TICK)
    now = await hall.look(match_id)
    assert (await Recent.read(hall, now.table, 1)).log(1) == [
        {"type": "wrote", "seat": 0, "word": "meekly", "timed_out": True}
    ]
    assert [each["clock"]["missed"] for each in picture_at(now, 1)["players"]] == [1, 0]


async def test_a_bot_stands_in_after_three_timeouts_until_the_player_returns(hall, clock):
    match_id, ada, bo = await table_for(hall, 2, "notes", clock=5, options={"bet": 10})
    for _ in range(3):
        assert not (await hall.look(match_id)).table.seats[0].bot
        await after(hall, clock, match_id, 5 + TICK)
        await write(hall, match_id, bo, "pass")
    await wait_until_stored(hall, match_id, lambda row: row.seq == 8)
    now = await hall.look(match_id)
    assert now.table.seats[0].bot and now.view(0)["written"][-1] == "meekly"
    assert await code_of(write(hall, match_id, ada, "a")) == "not_your_turn"
    await write(hall, match_id, bo, "pass")
    won = await write(hall, match_id, ada, "win")
    assert (won.table.seats[0].bot, picture_at(won, 1)["result"].winners) == (None, [0])


@pytest.mark.parametrize("terms", [{"clock": 30}, {"time_bank": TimeBank(30, 2)}])
async def test_no_clock_tells_who_is_asked_in_secret(hall, clock, terms):
    match_id, ada, _ = await table_for(hall, 2, "notes", **terms)
    asked = await write(hall, match_id, ada, "whisper")
    assert (clocks(asked)[1], picture_at(asked, 0)["waiting"]) == ((30, False), [])
    assert picture_at(asked, 1)["waiting"][0]["deadline"]
    await after(hall, clock, match_id, 30 + TICK)
    later = await hall.look(match_id)
    assert (
        later.table.seq == 3
        and picture_at(later, 0)["players"][1] == picture_at(asked, 0)["players"][1]
    )


async def test_a_match_saved_before_clocks_were_keeps_its_clock(open_hall, clock, monkeypatch):
    async with open_hall() as hall:
        with monkeypatch.context() as released:
            released.setattr(seating, "features_of", lambda *_: Features())
            match_id, *_ = await table_for(hall, 2, "notes", clock=30)
        await clock.run(hall, 10)
        await hall.database.write(clocks_4.rewrite())
    async with open_hall() as hall:
        assert clocks(await hall.look(match_id)) == [(20, True), (30, False)]
        await assert_sound(hall)
        await after(hall, clock, match_id, 20 + TICK)
        assert (await view_of(hall, match_id))["written"] == ["meekly"]
        await assert_sound(hall)


@pytest.mark.parametrize("terms", [{"clock": 30}, {"time_bank": TimeBank(30)}])
async def test_tick_runs_a_saved_matchs_clock_as_the_hall_does(hall, clock, terms):
    match_id, *_ = await table_for(hall, 2, "notes", **terms)
    match = notes.load((await stored(hall, match_id)).save)
    assert match.deadline == match.now + timedelta(seconds=30)
    assert match.tick(match.deadline)[0] is match

    await after(hall, clock, match_id, 70)
    in_the_hall = notes.load((await stored(hall, match_id)).save)
    later = match.now + timedelta(seconds=70)
    assert in_the_hall.seq > match.seq
    assert match.tick(later)[0].save() == in_the_hall.save()
    late, _ = match.apply(0, {"type": "write", "word": "late"}, later)
    assert late.save() == in_the_hall.save()


@pytest.mark.parametrize(
    "terms",
    [
        {"time_bank": TimeBank(0)},
        {"time_bank": TimeBank(9, -1)},
        {"time_bank": TimeBank(9), "clock": 9},
    ],
)
async def test_a_clock_that_will_not_do_is_refused(hall, terms):
    (ada,) = await people(hall, 1)
    assert await code_of(hall.lobby.create(ada, NewTable("notes", **terms))) == "bad_clock"


async def test_an_undo_survives_a_restart_and_is_right_in_logs_and_replays(open_hall, clock):
    async with open_hall() as hall:
        match_id, ada, bo = await table_for(hall, 2, "notes", clock=30)
        await write(hall, match_id, ada, "a")
        await clock.run(hall, 10)
        moved = await write(hall, match_id, ada, "oops")
        assert [picture_at(moved, seat)["can_undo"] for seat in (0, 1, None)] == [
            True,
            False,
            False,
        ]
    async with open_hall() as hall:
        assert await code_of(hall.ask(match_id, Undo(bo.id))) == "cannot_undo"
        assert await code_of(hall.ask(match_id, Undo(ada.id, seq=2))) == "cannot_undo"
        for _ in "12":
            undone = await hall.ask(match_id, Undo(ada.id, "k"))
            assert (undone.table.seq, undone.view(0)["written"]) == (4, ["a"])
        assert clocks(undone)[0] == (20, True)
        assert await code_of(write(hall, match_id, ada, "b", seq=3)) == "stale"
        done = await write(hall, match_id, ada, "win", seq=4)
        replayed = await replay(hall, done, 5, ada)
        log = (await Recent.read(hall, done.table, 0)).log(0)
        assert [each.get("word", each["type"]) for each in log] == ["a", "step_undone", "win"]
        assert replayed.log == log
        assert await code_of(hall.ask(match_id, Undo(ada.id))) == "cannot_undo"
        await assert_sound(hall)
