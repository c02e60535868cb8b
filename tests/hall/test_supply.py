import asyncio

from msgspec import Struct

from parlour import Game, State, ask, flow
from parlour.hall.lobby import NewTable
from parlour.store.content import add_content
from tests.hall.helpers import people, say
from tests.sample_games import Say


class Hand(Struct):
    items: dict[str, int]


class Dealt(State):
    keys: list[str]


async def provide(supply):
    return Hand(await supply.draw("numbers", 3, int, {"own": 0}))


@flow
async def show_one(dealt):
    await ask("say", 0, Say)


game = Game(
    "deal",
    seats=1,
    house=Hand,
    provider=provide,
    unmet=lambda dealt: dealt.keys[1:],
    setup=lambda deal: Dealt(list(deal.house.items)),
    play=show_one,
    view=lambda dealt, _: dealt.keys,
)


async def test_nothing_is_met_twice_until_all_has_been_met(open_hall):
    async with open_hall([game]) as hall:
        await hall.database.write(add_content("deal", "numbers", dict.fromkeys("abcde", b"1")))
        ada, bo = await people(hall, 2)
        shown = []
        for _ in range(12):
            made = await hall.lobby.create(ada, NewTable("deal"))
            shown.append((await say(hall, made.table.id, ada)).view(0)[0])
        assert sorted(shown[:6]) == sorted(shown[6:]) == [*"abcde", "own"]

        both = await asyncio.gather(*(hall.lobby.create(bo, NewTable("deal")) for _ in range(2)))
        assert len({key for made in both for key in made.view(0)}) == 6
