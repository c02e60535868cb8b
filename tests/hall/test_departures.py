"""Rare ways of going from a table: by a removal that ends it, by a void, and as its last host."""

import pytest

from faults import small_games
from parlour.hall.features.hosting import HandOver, Remove
from parlour.hall.features.leaving import Leave
from parlour.hall.lobby import NewTable
from parlour.hall.table.viewer import Viewer
from tests.hall.helpers import (
    assert_sound,
    chips_of,
    people,
    picture_at,
    table_for,
    wait_until_stored,
)

pytestmark = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


@pytest.fixture
async def hall(open_hall):
    async with open_hall(small_games.GAMES.values()) as opened:
        yield opened
        await assert_sound(opened)


async def test_someone_whose_removal_ends_the_match_is_last(hall):
    match_id, host, _ = await table_for(hall, 2, "party")
    standings = picture_at(await hall.ask(match_id, Remove(host.id, 1)), 0)["standings"]
    assert [(x.place, x.outcome, x.left) for x in standings] == [
        (1, "drawn", None),
        (2, "resigned", "resigned"),
    ]


async def test_a_void_pays_the_stack_of_a_seat_that_could_not_have_left_at_once(hall):
    match_id, *players = await table_for(hall, 3, "cash", options={"stake": 20})
    await hall.move(match_id, players[0].id, {"type": "pick", "number": 2})
    await hall.void(match_id)
    assert [await chips_of(hall, each) for each in players] == [986, 1014, 1000]


@pytest.mark.parametrize(("game", "seats"), [("pot", 3), ("cash", 2)], ids=["open", "in play"])
async def test_a_newcomer_who_is_the_last_host_hears_no_older_talk(hall, game, seats):
    ada, bo = await people(hall, 2)
    update = await hall.lobby.create(ada, NewTable(game, seats, {"stake": 20}))
    match_id = update.table.id
    await hall.chat.say(update, ada, "Before", None, None)
    await hall.chat.say(await hall.lobby.join(match_id, bo), ada, "After", None, None)
    await hall.ask(match_id, HandOver(ada.id, 1))
    if game == "cash":
        await hall.move(match_id, ada.id, {"type": "pick", "number": 1})
        await hall.ask(match_id, Leave(bo.id))  # The match ends as the stand-in pays, and Bo goes.
        await wait_until_stored(hall, match_id, lambda row: row.status == "done")
    else:
        await hall.ask(match_id, Leave(ada.id))
        await hall.ask(match_id, Leave(bo.id))
    table = (await hall.look(match_id)).table
    assert table.is_run_by(bo.id) and table.seat_of(bo.id) is None
    assert [x.text for x in await hall.chat.heard_by(table, Viewer.of(table, bo.id))] == ["After"]
