import asyncio

import pytest

from parlour.hall import replays
from parlour.hall.features.leaving import Leave, Resign
from parlour.hall.lobby import NewTable
from parlour.hall.table.viewer import Viewer
from tests.hall.helpers import (
    code_of,
    codes_of,
    next_of,
    people,
    picture_at,
    replay,
    say,
    table_for,
    watching,
)
from tests.sample_games import END


async def test_twenty_race_for_three_seats(hall):
    maker, *others = await people(hall, 21)
    match_id = (await hall.lobby.create(maker, NewTable("count", 4))).table.id
    joins = (hall.lobby.join(match_id, each) for each in others)
    assert await codes_of(joins) == {"ok": 3, "table_full": 17}
    table = (await hall.lobby.join(match_id, maker)).table
    assert (table.status, len({seat.holder for seat in table.seats.values()})) == ("playing", 4)


async def test_the_lobby_lists_open_tables_that_are_not_private(hall):
    (ada,) = await people(hall, 1)
    made = [await hall.lobby.create(ada, NewTable("count", 2, private=n == 1)) for n in range(4)]
    ids = [update.table.id for update in made]
    first = await hall.listing.listed("open", "count", None, 2)
    rest = await hall.listing.listed(
        "open", None, (first[-1].table.created_at, first[-1].table.id), 2
    )
    assert [update.table.id for update in first + rest] == [ids[3], ids[2], ids[0]]
    assert len(await hall.listing.of_player(ada.id, "unfinished", None, None, 9)) == 4


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        (NewTable("chess"), "no_such_game"),
        (NewTable("tictactoe", 3), "bad_seats"),
        (NewTable("tictactoe", bots=["rules.py:bot"]), "bad_bots"),
        (NewTable("count", 1, bots=["random"]), "bad_bots"),
        (NewTable("count", 2, {"bet": 5}, ["random"]), "bad_bots"),
        (NewTable("count", options={"house": 1}), "bad_options"),
        (NewTable("count", clock=0), "bad_clock"),
    ],
)
async def test_a_bad_table_is_refused(hall, asked, code):
    (ada,) = await people(hall, 1)
    assert await code_of(hall.lobby.create(ada, asked)) == code


async def test_a_bot_takes_its_turn_after_a_restart(open_hall):
    async with open_hall() as hall:
        (ada,) = await people(hall, 1)
        match_id = (await hall.lobby.create(ada, NewTable("tictactoe"))).table.id
        await hall.lobby.add_bot(match_id, ada.id, "search")
        await hall.move(match_id, ada.id, {"type": "mark", "cell": 4})
    async with open_hall() as hall:
        while (update := await hall.look(match_id)).table.seq < 3:
            await asyncio.sleep(0.05)
        assert update.view(0)["cells"].count(1) == 1


async def test_a_bot_takes_over_where_others_play_on(hall):
    match_id, ada, bo, cy = await table_for(hall, 3)
    updates = await watching(hall, match_id)
    await hall.ask(match_id, Resign(ada.id))
    assert (await next_of(updates)).table.status == "playing"
    assert (await next_of(updates)).view(1)["said"] == [1]
    assert await code_of(say(hall, match_id, ada)) == "resigned"
    await hall.ask(match_id, Resign(bo.id))
    assert (await hall.ask(match_id, Resign(cy.id))).table.status == "done"


async def test_a_rematch_seats_the_same_people_once(hall):
    match_id, ada, bo = await table_for(hall, 2)
    (stranger,) = await people(hall, 1)
    assert await code_of(hall.rooms.rematch(match_id, ada)) == "not_finished"
    await say(hall, match_id, ada, END)
    assert await code_of(hall.rooms.rematch(match_id, stranger)) == "not_your_seat"
    asked = await asyncio.gather(*(hall.rooms.rematch(match_id, each) for each in (bo, ada, bo)))
    (new_id,) = {update.table.id for update in asked}
    assert (await hall.look(new_id)).table.status == "playing"
    old = await hall.look(match_id)
    assert (picture_at(old, 0)["rematch"], "rematch" in picture_at(old, None)) == (new_id, False)


async def test_a_replay_shows_each_step_as_the_seat_saw_it(hall):
    match_id, ada, bo = await table_for(hall, 2)
    live = [await say(hall, match_id, ada, 3), await say(hall, match_id, bo, 4)]
    assert await code_of(replay(hall, live[-1], 1)) == "not_finished"
    end = await say(hall, match_id, ada, END)
    for update in (*live, end):
        then = await replay(hall, end, update.table.seq, bo)
        assert (then.picture["view"], then.events) == (update.view(1), update.events_for(1))
    assert (
        await code_of(replays.open_record(hall, end.table, Viewer.of(end.table, ada.id)))
        == "record_closed"
    )


async def test_a_rematch_that_has_closed_or_ended_is_followed_by_another(hall):
    match_id, ada, bo = await table_for(hall, 2)
    await say(hall, match_id, ada, END)
    left = (await hall.rooms.rematch(match_id, ada)).table.id
    await hall.ask(left, Leave(ada.id))
    await hall.rooms.rematch(match_id, bo)
    played = (await hall.rooms.rematch(match_id, ada)).table
    assert played.status == "playing"
    await say(hall, played.id, bo, END)
    assert (await hall.rooms.rematch(match_id, ada)).table.id not in (left, played.id)


async def test_a_repeated_request_seats_one_bot(hall):
    (ada,) = await people(hall, 1)
    match_id = (await hall.lobby.create(ada, NewTable("count", 3))).table.id
    for _ in range(2):
        table = (await hall.lobby.add_bot(match_id, ada.id, "random", taken=1)).table
    assert (table.status, len(table.seats)) == ("open", 2)


async def test_bots_of_one_kind_can_be_told_apart(hall):
    (ada,) = await people(hall, 1)
    table = (await hall.lobby.create(ada, NewTable("count", bots=["random"] * 2))).table
    assert [seat.name for seat in table.seats.values()][1:] == ["Random bot", "Random bot 2"]
