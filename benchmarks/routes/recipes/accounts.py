"""Recipes for players, accounts, lists and the site's own files."""

import itertools
import json
import secrets

from benchmarks.routes.calling import LONGEST_KEY, Call
from benchmarks.routes.recipe import Calls, recipe
from benchmarks.routes.recipes.content import owner
from benchmarks.routes.recipes.inputs import name, text
from benchmarks.routes.world import World, shared

_PASSWORD = text(256)


async def _account(world: World) -> tuple[str, str]:
    """Gives its token and its login."""
    token, login = await world.player(), secrets.token_hex(32)
    await world.post("/api/me/account", token, login=login, password=_PASSWORD)
    return token, login


@shared
async def regular(world: World) -> str:
    """This player has ended 100 staked matches and is playing 20, and the lobby is full too."""
    player = await world.player(name(0))
    for _ in range(world.most(100)):
        await world.act(await world.table(player, "hangman", options={"bet": 5}), player, "resign")
    for number in range(1, world.most(100) + 1):
        other = await world.player(name(number))
        await world.table(other, "splendor", seats=4)
        guest = player if number <= 20 else await world.player()
        await world.act(await world.table(other, "splendor"), guest, "join")
    return player


@recipe(
    *("GET /", "GET /lobby", "GET /lobby/lists", "GET /api/matches", "GET /history", "GET /chips"),
    *("GET /api/me/history", "GET /api/me/statement", "GET /api/leaderboard", "GET /leaderboard"),
)
async def lists(world: World) -> Calls:
    """100 tables open, 100 in play and 100 ended."""
    return Call(by=await regular(world), query={"limit": 100, "status": "playing", "whole": 1})


@recipe("POST /api/players")
async def new_players(world: World) -> Calls:
    """The longest name."""
    return Call(fields={"name": name(0)})


@recipe("POST /enter")
async def new_guests(world: World) -> Calls:
    """The longest name."""
    return Call(fields={"_name": name(0)})


@recipe("POST /api/me/account", "POST /account/login")
async def new_accounts(world: World) -> Calls:
    """The longest password, for 60 guests."""
    return [
        Call((), await world.player(), {"login": secrets.token_hex(32), "password": _PASSWORD})
        for _ in range(world.most(60, 1))
    ]


@recipe("POST /api/sign-in", "POST /sign-in")
async def signing_in(world: World) -> Calls:
    """The longest password."""
    return Call(fields={"login": (await _account(world))[1], "password": _PASSWORD})


@recipe("POST /api/me/password", "POST /account/password")
async def new_passwords(world: World) -> Calls:
    """The longest password."""
    token, _ = await _account(world)
    return Call((), token, {"password": _PASSWORD, "new_password": _PASSWORD})


@recipe("POST /api/sign-out")
async def signing_out(world: World) -> Calls:
    """200 guests."""
    guests = [await world.player() for _ in range(world.most(200))]
    return [Call(by=guest, query={"abandon": "true"}) for guest in guests]


@recipe("POST /sign-out")
async def signing_out_by_form(world: World) -> Calls:
    """200 guests."""
    return [Call((), await world.player(), {"abandon": "yes"}) for _ in range(world.most(200))]


@recipe("POST /api/me/tokens", "POST /account/tokens")
async def new_tokens(world: World) -> Calls:
    """The longest label, up to the limit of 20."""
    player = await world.player()
    return [Call((), player, {"label": name(number)}) for number in range(world.most(1200))]


async def _with_tokens(world: World) -> tuple[str, list[str]]:
    player = await world.player()
    labels = map(name, range(world.most(20)))
    return player, [(await world.post("/api/me/tokens", player, label=x))["id"] for x in labels]


@recipe("GET /api/me/tokens", "GET /account")
async def tokens(world: World) -> Calls:
    """20 tokens."""
    return Call(by=(await _with_tokens(world))[0])


@recipe("DELETE /api/me/tokens/{id}", "POST /account/tokens/{id}/revoke")
async def revoking(world: World) -> Calls:
    """20 tokens, again and again."""
    player, ids = await _with_tokens(world)
    return [Call([id], player) for id in itertools.islice(itertools.cycle(ids), 1200)]


@recipe("POST /api/me/top-up", refusal=409)
async def topping_up(world: World) -> Calls:
    """The longest key."""
    return Call((), await world.player(), {"key": text(LONGEST_KEY)})


@recipe("GET /api/me/data")
async def downloading(world: World) -> Calls:
    """120 matches of their own, among 300."""
    return Call(by=await regular(world))


async def _leavers(world: World) -> list[dict[str, str]]:
    await regular(world)
    guests = []
    for _ in range(world.most(100)):
        made = await world.post("/api/players", name=name(0))
        await world.table(made["token"], "hangman", options={"bet": 5})
        guests.append(made)
    return guests


@recipe("DELETE /api/me")
async def erasing(world: World) -> Calls:
    """100 guests, each with a match in play, among 300 matches."""
    return [Call(by=each["token"]) for each in await _leavers(world)]


@recipe("POST /account/erase")
async def erasing_by_form(world: World) -> Calls:
    """100 guests, each with a match in play, among 300 matches."""
    return [Call((), each["token"], {"sure": each["id"]}) for each in await _leavers(world)]


@recipe("GET /owner/players/{id}", "POST /owner/players/{id}")
async def renaming(world: World) -> Calls:
    """A player with 120 matches."""
    me = await world.make("GET /api/me", Call(by=await regular(world)))
    fields = {"action": "rename", "name": name(1), "sure": "yes"}
    return Call([json.loads(me.body)["id"]], await owner(world), fields)


@recipe("GET /owner")
async def finding(world: World) -> Calls:
    """A search, among 300 matches."""
    await regular(world)
    return Call(by=await owner(world), query={"search": "a"})


@recipe("GET /owner/tables/{id}", "POST /owner/tables/{id}")
async def closing(world: World) -> Calls:
    """A staked match."""
    table = await world.table(await world.player(), "hangman", options={"bet": 5})
    return Call([table], await owner(world))


@recipe("GET /device", "POST /device", refusal=404)
async def wrong_passes(world: World) -> Calls:
    """A wrong code."""
    return Call(fields={"code": text(100)}, query={"code": text(100)})


@recipe("GET /static/{name}")
async def site_file(world: World) -> Calls:
    """The largest file."""
    return Call(["pages.css"])


@recipe("GET /docs/{name}")
async def manuals_file(world: World) -> Calls:
    """The largest file."""
    return Call(["swagger-ui-bundle.js"])


@recipe("GET /games/{game}/{name}", "GET /games/{game}/now")
async def games_file(world: World) -> Calls:
    """Splendor."""
    return Call(["splendor", "board.css"])


@recipe("GET /schema/{path}", refusal=404)
async def no_schema(world: World) -> Calls:
    """A long name, as the framework refuses them all."""
    return Call(["a" * 60_000])
