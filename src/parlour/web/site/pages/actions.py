"""The form for each action at a table."""

from typing import Any

from litestar import Response, Router, post
from litestar.handlers import HTTPRouteHandler
from litestar.params import FromPath

from parlour.hall.actions import ACTIONS, TableAction
from parlour.web.site.forms import fields_in
from parlour.web.site.page_request import Form, PageRequest


def _route(action: TableAction) -> HTTPRouteHandler:
    @post(f"/{action.name}")
    async def handler(request: PageRequest, id: FromPath[str]) -> Response[Any]:
        form, is_joining = await request.fields(), action.name == "join"
        with request.hall.queue.arrival(id):
            player = await (request.player_or_guest(form) if is_joining else request.player())
            body = fields_in(_with_the_seat(form), action.body)
            acting = action.run(request.hall, id, player, body)
        table = (await acting).table
        if is_joining or table.id != id:  # A new guest's page needs a socket of their own.
            return request.go_to(f"/matches/{table.id}")
        if action.name == "leave" and table.match is None:
            return request.go_to("/")
        return request.stay(f"/matches/{id}", action.announcement(body))

    return handler


def _with_the_seat(form: Form) -> Form:
    """A list of players gives a seat and its name, so nobody else is hit if seats have changed."""
    seat, _, name = form.get("player").partition(" ")
    return Form([*form, ("seat", seat), ("name", name)]) if seat else form


_HANDLERS = [*map(_route, ACTIONS)]
ROUTES = [Router("/matches/{id:str}", route_handlers=_HANDLERS, include_in_schema=False)]
