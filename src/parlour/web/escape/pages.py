"""The pages that need only a link: a team's room, and the leaderboard."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath

from parlour.web.escape.drawing import draw_board, draw_team, the_time
from parlour.web.escape.events import events_of
from parlour.web.escape.moves import team_move
from parlour.web.forms import move_in
from parlour.web.page_request import PageRequest


@get("/team/{token:str}")
async def room(request: PageRequest, token: FromPath[str]) -> Response[str]:
    team = await events_of(request.site).team_with(token)
    live = draw_team(request.site, request.root, team, await request.hall.look(team.id))
    return await request.page("escape/team.html", name=team.name, live=live, now=the_time())


@post("/team/{token:str}")
async def move(request: PageRequest, token: FromPath[str]) -> Response[Any]:
    form = await request.fields()
    given = move_in(form, request.hall.games["escape"])
    await team_move(request.site, token, given, form.get("_key") or None)
    return request.stay(f"/escape/team/{token}")


@get("/board/{id:str}")
async def board(request: PageRequest, id: FromPath[str]) -> Response[str]:
    events = events_of(request.site)
    event = await events.find(id)
    live = draw_board(request.site, request.root, event, await events.rooms(event))
    return await request.page("escape/board.html", name=event.name, live=live, now=the_time())


ROUTER = Router("/escape", route_handlers=[room, move, board], include_in_schema=False)
