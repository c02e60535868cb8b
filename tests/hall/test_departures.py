"""Rare ways of going from a table: by a removal that ends it, by a void, and as its last host."""

import pytest

from faults import small_games
from tests.hall.helpers import assert_sound, chips_of, picture_at, table_for

pytestmark = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


@pytest.fixture
async def hall(open_hall):
    async with open_hall(small_games.GAMES.values()) as opened:
        yield opened
        await assert_sound(opened)


async def test_someone_whose_removal_ends_the_match_is_last(hall):
    match_id, host, _ = await table_for(hall, 2, "party")
    standings = picture_at(await hall.remove(match_id, host.id, 1), 0)["standings"]
    assert [(x.place, x.outcome, x.left) for x in standings] == [
        (1, "drawn", None),
        (2, "resigned", "resigned"),
    ]


async def test_a_void_pays_the_stack_of_a_seat_that_could_not_have_left_at_once(hall):
    match_id, *players = await table_for(hall, 3, "cash", options={"stake": 20})
    await hall.move(match_id, players[0].id, {"type": "pick", "number": 2})
    await hall.void(match_id)
    assert [await chips_of(hall, each) for each in players] == [986, 1014, 1000]
