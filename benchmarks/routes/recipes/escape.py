"""Recipes for escape rooms."""

import functools
import json
import re
from collections.abc import AsyncIterator
from typing import NamedTuple

from benchmarks.routes.calling import Call, upload
from benchmarks.routes.recipe import Calls, recipe
from benchmarks.routes.recipes.inputs import name, picture, text, zipped
from benchmarks.routes.world import World, shared


class Event(NamedTuple):
    id: str
    host: str
    teams: list[str] = []
    tokens: list[str] = []


@functools.cache
def _scenario(puzzles: int, pictures: int) -> bytes:
    """With 200 puzzles it is nearly 256 KiB. They are all open at once."""
    listed = [
        {
            "id": f"p{n}",
            "title": text(40, n),
            "body": " ".join(f"**{x}** {x}" for x in text(365, n).split()),
            "answers": [f"answer {text(20, n)}"],
            "hints": [{"text": text(60, -n)}],
        }
        for n in range(puzzles)
    ]
    intro = "\n\n".join(f"![A picture]({n}.png)" for n in range(pictures))
    return json.dumps({"id": "vast", "title": "Vast", "intro": intro, "puzzles": listed}).encode()


def _bundle(world: World) -> bytes:
    sizes = [1] if world.is_tiny else [10, 10, 5]
    files = {f"{n}.png": picture(size, n) for n, size in enumerate(sizes)}
    return zipped({"room.json": _scenario(world.most(200), len(files)), **files})


async def new_event(world: World, body: bytes | None = None) -> Event:
    host = await world.player()
    call = Call(by=host, body=body or _scenario(world.most(200), 0))
    return Event(json.loads((await world.make("POST /api/escape/events", call)).body)["id"], host)


def team_names(world: World) -> list[str]:
    return [*map(name, range(world.most(100)))]


async def _in_play(world: World, body: bytes | None = None) -> Event:
    id, host, *_ = await new_event(world, body)
    await world.post(f"/api/escape/events/{id}/teams", host, names=team_names(world))
    report = await world.post(f"/api/escape/events/{id}/moves", host, move={"type": "start"})
    links = {team["id"]: team["link"].rpartition("/")[2] for team in report["teams"]}
    return Event(id, host, [*links], [*links.values()])


@shared
async def largest_event(world: World) -> Event:
    return await _in_play(world, _bundle(world))


async def _copied(world: World, event: Event) -> str:
    return (await world.post(f"/escape/events/{event.id}/edit", event.host)).rpartition("/")[2]


@shared
async def largest_draft(world: World) -> tuple[list[str], str]:
    event = await largest_event(world)
    return [await _copied(world, event)], event.host


@shared
async def largest_file(world: World) -> str:
    room = await world.get(f"/api/escape/teams/{(await largest_event(world)).tokens[0]}")
    return re.search(r"/files/(\w+)", room["view"]["intro"])[1]


# Events.


@recipe("POST /api/escape/events")
async def creating(world: World) -> Calls:
    """200 puzzles and 25 MB of pictures."""
    return Call(by=await world.player(), body=_bundle(world))


@recipe("POST /escape")
async def creating_by_form(world: World) -> Calls:
    """200 puzzles, 25 MB of pictures and 100 teams."""
    form = upload("room.zip", _bundle(world), teams="\n".join(team_names(world)))
    return Call(by=await world.player(), **form)


@recipe(
    *("GET /escape", "GET /api/escape/events/{id}", "GET /escape/events/{id}"),
    *("GET /escape/events/{id}/links", "GET /escape/events/{id}/results.csv"),
    *("SOCKET /escape/events/([^/]+)/live", "POST /escape/events/{id}/edit"),
)
async def hosting(world: World) -> Calls:
    """200 puzzles and 100 teams."""
    event = await largest_event(world)
    return Call([event.id], event.host, stays=True)


@recipe("GET /escape/board/{id}", "SOCKET /escape/board/([^/]+)/live")
async def watching(world: World) -> Calls:
    """200 puzzles and 100 teams."""
    return Call([(await largest_event(world)).id], stays=True)


@recipe("POST /api/escape/events/{id}/moves")
async def announcing(world: World) -> Calls:
    """The longest message, to 100 teams."""
    event = await largest_event(world)
    return Call([event.id], event.host, {"move": {"type": "say", "text": text(500)}})


@recipe("POST /escape/events/{id}")
async def announcing_by_form(world: World) -> Calls:
    """The longest message, to 100 teams."""
    event = await largest_event(world)
    return Call([event.id], event.host, {"type": "say", "text": text(500)})


@recipe("POST /api/escape/events/{id}/teams")
async def adding_teams(world: World) -> Calls:
    """100 teams, with 200 puzzles."""
    event = await new_event(world)
    return [Call([event.id], event.host, {"names": team_names(world)})]


@recipe("POST /escape/events/{id}/teams")
async def adding_teams_by_form(world: World) -> Calls:
    """100 teams, with 200 puzzles."""
    event = await new_event(world)
    return [Call([event.id], event.host, {"teams": "\n".join(team_names(world))})]


@recipe("POST /escape/events/{id}/teams/{team}/remove")
async def removing_teams(world: World) -> Calls:
    """100 teams, with 200 puzzles."""
    event = await _in_play(world)
    return [Call([event.id, team], event.host) for team in event.teams]


@recipe("DELETE /api/escape/events/{id}", "POST /escape/events/{id}/delete")
async def deleting(world: World) -> Calls:
    """200 puzzles and 100 teams."""
    event = await _in_play(world)
    return [Call([event.id], event.host)]


# Teams.


@recipe(
    "GET /api/escape/teams/{token}", "GET /escape/team/{token}", "SOCKET /escape/team/([^/]+)/live"
)
async def playing(world: World) -> Calls:
    """200 open puzzles."""
    return Call((await largest_event(world)).tokens[:1], stays=True)


async def _guesses(world: World) -> list[tuple[list[str], dict[str, str]]]:
    tokens = (await largest_event(world)).tokens
    guess = {"type": "guess", "text": text(200)}
    return [([x], guess | {"puzzle": f"p{n}"}) for n in range(world.most(50)) for x in tokens]


@recipe("POST /api/escape/teams/{token}/moves")
async def guessing(world: World) -> Calls:
    """Wrong guesses by 100 teams, with 200 open puzzles."""
    return [Call(ids, fields={"move": guess}) for ids, guess in await _guesses(world)]


@recipe("POST /escape/team/{token}")
async def guessing_by_form(world: World) -> Calls:
    """Wrong guesses by 100 teams, with 200 open puzzles."""
    return [Call(ids, fields=guess) for ids, guess in reversed(await _guesses(world))]


@recipe("GET /escape/team/{token}/files/{digest}")
async def teams_file(world: World) -> Calls:
    """A picture of 10 MB."""
    return Call([(await largest_event(world)).tokens[0], await largest_file(world)])


# Drafts.


@recipe(
    *("GET /escape/drafts/{id}", "POST /escape/drafts/{id}/restore"),
    *("GET /escape/drafts/{id}/scenario.json", "GET /escape/drafts/{id}/scenario.zip"),
)
async def editing(world: World) -> Calls:
    """200 puzzles and 25 MB of pictures."""
    return Call(*await largest_draft(world))


@recipe("GET /escape/drafts/{id}/files/{digest}")
async def drafts_file(world: World) -> Calls:
    """A picture of 10 MB."""
    ids, host = await largest_draft(world)
    return Call([*ids, await largest_file(world)], host)


@recipe("POST /escape/drafts/{id}")
async def typing(world: World) -> Calls:
    """The longest story, with 200 puzzles."""
    ids, host = await largest_draft(world)

    async def saves() -> AsyncIterator[Call]:
        for n in range(1200):
            form = upload("", b"", title="Vast", intro=text(20_000, n), _revision=f"a.{n}.")
            yield Call(ids, host, **form)

    return saves()


@recipe("POST /escape/drafts/{id}/delete")
async def deleting_drafts(world: World) -> Calls:
    """10 drafts of 200 puzzles and 25 MB of pictures."""
    event = await largest_event(world)
    copies = [await _copied(world, event) for _ in range(world.most(10))]
    return [Call([id], event.host, {"for_good": "yes"}) for id in copies]
