"""The pages that need only a link: a team's room, and the leaderboard."""

import asyncio
from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath

from parlour.games.escape import markdown
from parlour.games.escape.web.downloads import one_of
from parlour.games.escape.web.drawing import draw_board, draw_team
from parlour.games.escape.web.events import events_of
from parlour.games.escape.web.moves import team_move, team_view
from parlour.plugin import file_key
from parlour.plugin.web import Request


@get("/team/{token:str}")
async def room(request: Request, token: FromPath[str]) -> Response[str]:
    events = events_of(request.server)
    team = await events.team_with(token)
    files = await events.files_of(team.event)
    update = await request.server.matches.get(team.id)
    live = await draw_team(request.server, request.root, team, files, update)
    return await request.page(
        "escape/team.html", name=team.name, live=live, now=request.server.now()
    )


@get("/team/{token:str}/files/{digest:str}")
async def file(request: Request, token: FromPath[str], digest: FromPath[str]) -> Response[Any]:
    """A team may have just the files that are named in what it may read."""
    events = events_of(request.server)
    team = await events.team_with(token)
    view = team_view(await request.server.matches.get(team.id))
    texts = [view["intro"], view["ending"], *(each["body"] for each in view["puzzles"])]
    files = await events.files_of(team.event)
    names = await asyncio.to_thread(markdown.names_in, texts)  # Reading them afresh can be slow.
    return one_of(request, (files[key] for key in map(file_key, names) if key in files), digest)


@post("/team/{token:str}")
async def move(request: Request, token: FromPath[str]) -> Response[Any]:
    form = await request.fields()
    await team_move(request.server, token, request.move_in(form), form.key)
    return request.stay(f"/escape/team/{token}")


@get("/board/{id:str}")
async def board(request: Request, id: FromPath[str]) -> Response[str]:
    events = events_of(request.server)
    event = await events.find(id)
    live = await draw_board(request.server, request.root, event, await events.rooms(event))
    return await request.page(
        "escape/board.html", name=event.name, live=live, now=request.server.now()
    )


ROUTER = Router("/escape", route_handlers=[room, file, move, board], include_in_schema=False)
