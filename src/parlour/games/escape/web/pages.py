"""The pages that need only a link: a team's room, and the leaderboard."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath

from parlour.games.escape.web.drawing import draw_board, draw_team
from parlour.games.escape.web.events import events_of
from parlour.games.escape.web.moves import team_move
from parlour.plugin.web import Request


@get("/team/{token:str}")
async def room(request: Request, token: FromPath[str]) -> Response[str]:
    team = await events_of(request.server).team_with(token)
    live = draw_team(request.server, request.root, team, await request.server.matches.get(team.id))
    return await request.page(
        "escape/team.html", name=team.name, live=live, now=request.server.now()
    )


@post("/team/{token:str}")
async def move(request: Request, token: FromPath[str]) -> Response[Any]:
    form = await request.fields()
    given = request.move_in(form)
    await team_move(request.server, token, given, form.get("_key") or None)
    return request.stay(f"/escape/team/{token}")


@get("/board/{id:str}")
async def board(request: Request, id: FromPath[str]) -> Response[str]:
    events = events_of(request.server)
    event = await events.find(id)
    live = draw_board(request.server, request.root, event, await events.rooms(event))
    return await request.page(
        "escape/board.html", name=event.name, live=live, now=request.server.now()
    )


ROUTER = Router("/escape", route_handlers=[room, move, board], include_in_schema=False)
