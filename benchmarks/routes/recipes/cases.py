"""Ways to be a nuisance that take more than one route, or that go on after the last call."""

import asyncio
from collections.abc import AsyncIterator

from benchmarks.routes.calling import Call
from benchmarks.routes.recipe import Calls, at_a_table, recipe
from benchmarks.routes.recipes import escape
from benchmarks.routes.recipes.content import trivia_bank
from benchmarks.routes.recipes.inputs import name
from benchmarks.routes.recipes.tables import long_match, open_quiz
from benchmarks.routes.world import World

_REPLAY = "GET /matches/{id}/replay"


@recipe(at_once=100, refusal=0)
async def hanging_up(world: World) -> Calls:
    """100 replays of 10,000 steps, hanging up on each."""
    match = await long_match(world)
    call = Call([match.id], query={"step": match.steps}, route=_REPLAY, hangs_up=True)
    return [call] * world.most(100)


@recipe(shares_address=True)
async def next_door(world: World) -> Calls:
    """Replays of 10,000 steps, from the ordinary match's own address."""
    match = await long_match(world)
    return Call([match.id], match.player, query={"step": match.steps}, route=_REPLAY)


@recipe(is_whole=True)
async def many_teams(world: World) -> Calls:
    """300 escape teams, on scenarios of 256 KB."""
    events = [await escape.new_event(world) for _ in range(3)]
    route, names = "POST /api/escape/events/{id}/teams", escape.team_names(world)
    return [Call([each.id], each.host, {"names": names}, route=route) for each in events]


@recipe(is_whole=True)
async def many_tables(world: World) -> Calls:
    """520 open tables of as many guests, and then the front page."""
    await world.make("GET /", Call())  # So that its templates have been compiled.

    async def calls() -> AsyncIterator[Call]:
        for number in range(world.most(520)):
            form = {"_name": name(number), "_listed": "yes", "_seats": 4}
            yield Call(["splendor"], fields=form, route="POST /games/{game}")
        for _ in range(world.most(100)):
            yield Call(route="GET /")

    return calls()


@recipe()
async def joining_a_quiz(world: World) -> Calls:
    """Joining a quiz, with a history of 20 quizzes and a bank of 45,000 questions."""
    await trivia_bank(world)
    player = await world.player()
    for _ in range(world.most(20)):
        await world.act(await world.table(player, "quiz"), player, "resign")
    id = await world.table(player, "quiz", seats=200)
    guests = [await world.player(name(number)) for number in range(world.most(198))]
    return [Call([id], guest, route=at_a_table("join")[0]) for guest in guests]


@recipe(is_whole=True)
async def timing_out(world: World) -> Calls:
    """A table clock runs out for 199 players of a quiz."""
    room = await open_quiz(world, 199, clock=5)

    async def calls() -> AsyncIterator[Call]:
        yield Call([room.id], room.host, route=at_a_table("start")[0])
        while not world.is_tiny and (await world.get(f"/api/matches/{room.id}"))["seq"] < 200:
            await asyncio.sleep(0.5)

    return calls()


@recipe(is_whole=True)
async def idle_bots(world: World) -> Calls:
    """20 practice hold'em tables of random bots with no pause, whose owner sits out."""
    player = await world.player()
    terms = {"seats": 6, "bots": ["random"] * 5, "practice": True, "options": {"pause": 0}}

    async def calls() -> AsyncIterator[Call]:
        for _ in range(world.most(20, 1)):
            id = await world.table(player, "holdem", **terms)
            yield Call([id], player, {"move": {"type": "sit_out"}}, route=at_a_table("moves")[0])
        await asyncio.sleep(world.most(5, 0))

    return calls()
