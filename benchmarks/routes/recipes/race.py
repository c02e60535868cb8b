"""Recipes for the grid race. The server lets 1,000 race at once, which is the most that it can."""

import itertools
from collections.abc import AsyncIterator

from benchmarks.routes.calling import Call
from benchmarks.routes.recipe import Calls, recipe
from benchmarks.routes.recipes.inputs import name
from benchmarks.routes.world import World

_HOP = "POST /player/{id}/move/{direction}"


async def _racers(world: World, count: int) -> list[dict]:
    return [(await world.post("/game", player_name=name(n)))["player"] for n in range(count)]


async def _racer(world: World) -> str:
    return (await _racers(world, 1))[0]["id"]


@recipe("GET /game", "GET /player/{id}")
async def reading(world: World) -> Calls:
    """One racer."""
    id = await _racer(world)
    return Call([id], query={"player_id": id})


@recipe("POST /player/{id}/product/purchase", refusal=403)
async def picking(world: World) -> Calls:
    """A racer who has not arrived."""
    return Call([await _racer(world)], fields={"product_id": "apple"})


@recipe(_HOP)
async def hopping(world: World) -> Calls:
    """900 racers, and a screen."""
    racers = await _racers(world, world.most(900))

    async def hops() -> AsyncIterator[Call]:
        yield Call(route="SOCKET /hopper/feed", stays=True)
        # They step in and out at the border, so that nobody arrives.
        for lap in itertools.count():
            for racer in racers:
                is_right = (racer["position"]["x"] < 50) == (lap % 2 == 0)
                yield Call([racer["id"], "right" if is_right else "left"])

    return hops()


@recipe("SOCKET /hopper/feed")
async def watching(world: World) -> Calls:
    """Up to 1,000 screens."""
    return Call(stays=True)


@recipe("POST /game")
async def joining(world: World) -> Calls:
    """The longest name, until the race is full."""
    return Call(fields={"player_name": name(0)})
