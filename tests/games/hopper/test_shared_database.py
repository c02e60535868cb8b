"""Two adapters that know nothing of each other, as on two servers."""

import asyncio

import pytest

from parlour.games.hopper import game
from parlour.games.hopper.web.rounds import last_round, prizes_of, round_id
from parlour.games.hopper.web.service import RaceService
from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.plugin import House
from parlour.plugin.web import Server
from parlour.web.site.shared import Site
from tests.games.hopper.client import ways_to

WAYS = ways_to((1, 1), 3, 3, ())


@pytest.fixture
async def halls(tmp_path):
    plan = {"width": 3, "height": 3, "move_timeout": 600, "selection_timeout": 600}
    settings = Settings(db=str(tmp_path / "parlour.db"), sections={"hopper": plan})
    async with (
        Hall.open(settings, [game]) as first,
        Hall.open(settings, [game], serving=False) as second,
    ):
        yield first, second


def stands(halls):
    return [RaceService(Server(Site(hall, {}, None, None, False), game)) for hall in halls]


async def win(stand, racer):
    arrived = False
    while not arrived:
        racer, arrived = await stand.hop(racer.id, WAYS[racer.position.x, racer.position.y], "")
    await stand.pick(racer.id, "apple", "")


async def test_both_open_the_same_round_and_follow_each_other_to_the_next(halls):
    here, there = stands(halls)
    for number in range(1, 7):
        ada, bo = await asyncio.gather(here.join("Ada", ""), there.join("Bo", ""))
        assert here.number == there.number == await last_round(House(halls[0], game)) == number
        assert await there.find(ada.id, "") == ada
        await win(here, bo)
        with pytest.raises(Refused, match="ended round"):
            await there.hop(ada.id, "up", "")
    await win(there, await here.join("Cy", ""))
    won = await prizes_of(House(halls[0], game), range(1, 9))
    assert [prize.winner for prize in won] == ["Bo"] * 6 + ["Cy"]


async def test_a_round_that_the_host_voids_gives_way_to_the_next(halls):
    here, _ = stands(halls)
    ada = await here.join("Ada", "")
    await halls[1].void(round_id(House(halls[0], game), 1))
    await win(here, await here.join("Bo", ""))
    with pytest.raises(Refused, match="ended round"):
        await here.find(ada.id, "")
    assert [prize.round for prize in await prizes_of(House(halls[0], game), [1, 2])] == [2]
