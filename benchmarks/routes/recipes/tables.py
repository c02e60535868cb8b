"""Recipes for making tables, and for what can be asked of one."""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from benchmarks import endless
from benchmarks.routes.calling import Call
from benchmarks.routes.recipe import Calls, at_a_table, recipe
from benchmarks.routes.recipes.inputs import name, text
from benchmarks.routes.recipes.quiz_sets import wordy_set
from benchmarks.routes.world import World, shared
from parlour.hall.hall import Hall
from parlour.hall.lobby import NewTable
from parlour.hall.replays import LONGEST
from parlour.hall.settings import Settings

LIVE = "SOCKET /api/matches/([^/]+)/live"


class Room(NamedTuple):
    id: str
    host: str
    players: list[str]
    """Their tokens, by seat."""

    def each(self, **fields: Any) -> list[Call]:
        return [Call([self.id], player, fields) for player in self.players]


class Finished(NamedTuple):
    id: str
    player: str
    steps: int


@shared
async def long_match(world: World) -> Finished:
    """It is played straight into the database, as rate limits would make it take minutes."""
    steps, settings = world.most(LONGEST, 12), Settings(db=str(world.server.db))
    async with world.stopped(), Hall.open(settings, [endless.game]) as hall:
        (ada, token), (bo, _) = await hall.players.add("Ada"), await hall.players.add("Bo")
        id = (await hall.lobby.create(ada, NewTable("endless"))).table.id
        await hall.lobby.join(id, bo)
        moves = [
            ((ada, bo)[made % 2].id, endless.Place((0, 3, 1, 4, 2)[made % 5]))
            for made in range(steps - 2)
        ]
        for at in range(0, len(moves), 100):
            await asyncio.gather(*(hall.move(id, *move) for move in moves[at : at + 100]))
    return Finished(id, token, (await world.act(id, token, "resign"))["seq"])


async def open_quiz(world: World, players: int, **terms: Any) -> Room:
    """It has 200 seats and 100 questions, and its host stands."""
    host = await world.player("Host")
    terms = {"options": {"questions": world.most(100), "seconds": 120, "by_hand": True}} | terms
    id = await world.table(host, "quiz", seats=200, seated=False, **terms)
    tokens = [await world.player(name(seat)) for seat in range(world.most(players, 3))]
    for token in tokens:
        await world.act(id, token, "join")
    return Room(id, host, tokens)


async def paused_quiz(world: World, lines: int = 0) -> Room:
    """One seat is free, so that it has a room code."""
    room = await open_quiz(world, 199)
    for seat, player in enumerate(room.players[:lines]):
        await world.act(room.id, player, "chat", text=text(500, seat))
    await world.act(room.id, room.host, "start")
    await world.act(room.id, room.host, "moves", move={"type": "pause"})
    return room


@shared
async def full_quiz(world: World) -> Room:
    """Its chat is as full as the rate limit lets it become at once."""
    return await paused_quiz(world, lines=50)


@shared
async def finished_quiz(world: World) -> Room:
    """Everyone answers the first question, and the host reveals all the others."""
    room = await open_quiz(world, 199)
    await world.act(room.id, room.host, "start")
    for player in room.players:
        await world.act(room.id, player, "moves", move={"type": "answer", "choice": 0})
    for button in ["next", "reveal"] * (world.most(100) - 1) + ["next"]:
        await world.act(room.id, room.host, "moves", move={"type": button})
    return room


async def in_turn(*calls: Call) -> AsyncIterator[Call]:
    for call in itertools.cycle(calls):
        yield call


# Making tables.


async def _again_and_again(world: World, player: str, call: Call) -> AsyncIterator[Call]:
    """Closes the player's tables as it goes, to stay within the limit on unfinished matches."""
    while True:
        for _ in range(10):
            yield call
        for each in (await world.get("/api/matches?mine=true&status=open", player))["matches"]:
            await world.act(each["id"], player, "leave")


@recipe("POST /api/matches", at_once=5)
async def new_tables(world: World) -> Calls:
    """A quiz for 200, on a set of 500 long questions."""
    maker, id = await wordy_set(world)
    terms = {"game": "quiz", "seats": 200, "seated": False, "options": {"set": id}}
    return _again_and_again(world, maker, Call((), maker, terms))


@recipe("POST /games/{game}", at_once=5)
async def new_tables_by_form(world: World) -> Calls:
    """A quiz for 200, on a set of 500 long questions."""
    maker, id = await wordy_set(world)
    form = {"_seats": 200, "_stands": "yes", "set": id}
    return _again_and_again(world, maker, Call(["quiz"], maker, form))


@recipe("POST /api/matches/quick", "POST /games/{game}/now")
async def playing_now(world: World) -> Calls:
    """Splendor, for 200 guests."""
    guests = [await world.player() for _ in range(world.most(200))]
    return [Call(["splendor"], guest, {"game": "splendor"}) for guest in guests]


@recipe("POST /matches/{id}/practice")
async def practising(world: World) -> Calls:
    """Splendor with three bots, up to the limit of 20 tables."""
    id = await world.table(await world.player(), "splendor", seats=4)
    return Call([id], await world.player(), {"bot": "random"})


# Reading.


@recipe(
    *("GET /api/matches/{id}", "GET /matches/{id}", "GET /matches/{id}/screen"),
    "GET /api/matches/{id}/chat",
)
async def reading(world: World) -> Calls:
    """A quiz of 199, for its host."""
    room = await full_quiz(world)
    return Call([room.id], room.host)


@recipe("GET /api/codes/{code}", "POST /join")
async def by_code(world: World) -> Calls:
    """A quiz of 199."""
    room = await full_quiz(world)
    code = (await world.get(f"/api/matches/{room.id}", room.host))["code"]
    return Call([code], room.players[0], {"code": code})


@recipe("GET /api/matches/{id}/replay", "GET /matches/{id}/replay")
async def replaying(world: World) -> Calls:
    """The last step of 10,000."""
    match = await long_match(world)
    return Call([match.id], query={"step": match.steps})


@recipe("GET /matches/{id}/since")
async def stepping_through_what_was_missed(world: World) -> Calls:
    """The last step of 10,000."""
    match = await long_match(world)
    return Call([match.id], match.player)


@recipe("GET /api/matches/{id}/record")
async def recording(world: World) -> Calls:
    """10,000 steps."""
    match = await long_match(world)
    return Call([match.id], match.player)


@recipe(
    "GET /api/matches/{id}/events",
    "GET /matches/{id}/results.csv",
    "GET /matches/{id}/results.xlsx",
)
async def looking_back(world: World) -> Calls:
    """A quiz of 199 players and 100 questions."""
    room = await finished_quiz(world)
    return Call([room.id], room.host, query={"after": 200})


@recipe("GET /matches/{id}/replay")
async def replaying_a_quiz(world: World) -> Calls:
    """The last step of a quiz of 199 players and 100 questions."""
    room = await finished_quiz(world)
    return Call([room.id], query={"step": (await world.get(f"/api/matches/{room.id}"))["seq"]})


@recipe(LIVE)
async def catching_up(world: World) -> Calls:
    """Catching up on 10,000 steps."""
    return Call([(await long_match(world)).id], fields={"after": 0})


@recipe(LIVE)
async def following(world: World) -> Calls:
    """Up to 1,000 pages of a quiz of 199."""
    room = await full_quiz(world)
    return Call([room.id], room.host, {"after": 0, "html": True, "chat": True}, stays=True)


# Moving.


async def _alone_at_a_large_match(world: World) -> tuple[list[str], str]:
    player = await world.player()
    return [await world.table(player, "large")], player


@recipe("POST /api/matches/{id}/moves")
async def moving(world: World) -> Calls:
    """A state of 30,000 records."""
    return Call(*await _alone_at_a_large_match(world), {"move": {"type": "shift"}})


@recipe("POST /matches/{id}")
async def moving_by_form(world: World) -> Calls:
    """A state of 30,000 records."""
    return Call(*await _alone_at_a_large_match(world), {"_move": json.dumps({"type": "shift"})})


@recipe(LIVE)
async def flooding(world: World) -> Calls:
    """256 illegal moves at once, of 60 KB each."""
    player = await world.player()
    id = await world.table(player, "tictactoe", bots=["random"])
    move = {"type": "move", "move": {"type": "place", "cell": [[]] * 15_000}}
    return Call([id], player, {"after": 0}, then=[move] * world.most(256))


@recipe(*at_a_table("undo"), at_once=1)
async def undoing(world: World) -> Calls:
    """A move and its undoing, in turn."""
    id, players = await _plot(world)
    await world.act(id, players[2], "moves", move={"type": "scheme", "word": "", "ally": 2})
    step = Call([id], players[0], {"move": {"type": "step"}}, route=at_a_table("moves")[0])
    return in_turn(step, Call([id], players[0]))


async def _plot(world: World) -> tuple[str, list[str]]:
    players = [await world.player(name(seat)) for seat in range(3)]
    id = await world.table(players[0], "plot", seats=3)
    for player in players[1:]:
        await world.act(id, player, "join")
    return id, players


@recipe(*at_a_table("claim"))
async def claiming(world: World) -> Calls:
    """One deserted match after another."""

    async def claims() -> AsyncIterator[Call]:
        while True:
            id, (last, *others) = await _plot(world)
            for other in others:
                await world.act(id, other, "resign")
            yield Call([id], last)

    return claims()


# Seats.


@recipe(*at_a_table("join"))
async def joining(world: World) -> Calls:
    """199 guests join a quiz of 100 questions."""
    room = await open_quiz(world, 0)
    return [Call([room.id], await world.player(name(n))) for n in range(3, world.most(202, 5))]


@recipe(*at_a_table("bots"))
async def adding_bots(world: World) -> Calls:
    """190 bots join a quiz of 100 questions."""
    room = await open_quiz(world, 0)
    return [Call([room.id], room.host, {"bot": "random"})] * world.most(190)


@recipe(*at_a_table("start"))
async def starting(world: World) -> Calls:
    """A quiz of 199."""
    room = await open_quiz(world, 199)
    return Call([room.id], room.host)


@recipe(*at_a_table("leave"))
async def leaving(world: World) -> Calls:
    """All but one of a quiz of 199."""
    room = await full_quiz(world)
    return await _after(world, room, "return")


@recipe(*at_a_table("return"))
async def returning(world: World) -> Calls:
    """All but one of a quiz of 199."""
    return await _after(world, await full_quiz(world), "leave")


async def _after(world: World, room: Room, action: str) -> list[Call]:
    players = (await world.get(f"/api/matches/{room.id}"))["players"]
    for each in players[1:]:
        if each.get("away", False) == (action == "return"):
            await world.act(room.id, room.players[each["seat"]], action)
    return room.each()[1:]


@recipe(*at_a_table("resign"))
async def resigning(world: World) -> Calls:
    """Everyone in a quiz of 199."""
    return (await paused_quiz(world)).each()


@recipe(*at_a_table("rematch"))
async def rematching(world: World) -> Calls:
    """Everyone in a quiz of 199."""
    room = await finished_quiz(world)
    await world.act(room.id, room.host, "rematch")
    return room.each()


@recipe(*at_a_table("seat"))
async def changing_seats(world: World) -> Calls:
    """Everyone at a quiz of 199 that has not started."""
    room = await open_quiz(world, 199)
    return [Call([room.id], room.host, {"to": 0, "seat": n}) for n in range(len(room.players))] * 5


async def _forming_teams(world: World) -> Room:
    host = await world.player("Host")
    id = await world.table(host, "sides", seats=5, seated=False)
    tokens = [await world.player(name(seat)) for seat in range(3)]
    for token in tokens:
        await world.act(id, token, "join")
    return Room(id, host, tokens)


@recipe(*at_a_table("team"))
async def choosing_teams(world: World) -> Calls:
    """Three people, who keep changing their minds."""
    room = await _forming_teams(world)
    return (room.each(team="Red") + room.each(team="Blue")) * 100


@recipe(*at_a_table("shuffle"))
async def shuffling_teams(world: World) -> Calls:
    """Three people."""
    room = await _forming_teams(world)
    return [Call([room.id], room.host)] * 500


# Hosting and talking.


@recipe(*at_a_table("lock"))
async def locking(world: World) -> Calls:
    """A quiz of 199."""
    room = await full_quiz(world)
    return Call([room.id], room.host, {"locked": False})


@recipe(*at_a_table("chat"))
async def talking(world: World) -> Calls:
    """The longest line, from everyone in a quiz of 199."""
    return (await finished_quiz(world)).each(text=text(500)) * 5


@recipe(*at_a_table("mute"))
async def muting(world: World) -> Calls:
    """Everyone in a quiz of 199."""
    room = await full_quiz(world)
    return [Call([room.id], room.host, {"seat": seat}) for seat in range(len(room.players))] * 5


@recipe(*at_a_table("remove"))
async def removing(world: World) -> Calls:
    """Everyone in a quiz of 199."""
    room = await paused_quiz(world)
    return [Call([room.id], room.host, {"seat": seat}) for seat in range(len(room.players))]


@recipe(*at_a_table("host"), at_once=1)
async def handing_over(world: World) -> Calls:
    """Round a quiz of 199."""
    room = await paused_quiz(world)
    hosts = [room.host, *room.players[:-1]]
    return [Call([room.id], host, {"seat": seat}) for seat, host in enumerate(hosts)]
