"""The API's route for each action at a table."""

from typing import Any

from litestar import Response, Router, post
from litestar.handlers import HTTPRouteHandler
from litestar.params import FromPath, JSONBody
from msgspec.structs import fields

from parlour.hall.actions import ACTIONS, TableAction
from parlour.web.api.schemas import PROBLEMS, TOKEN, MatchReply, match_reply
from parlour.web.site.page_request import PageRequest


def _route(action: TableAction) -> HTTPRouteHandler:
    has_reply = action.name != "leave"  # Whoever leaves may have no right to see the table.

    async def handler(request: PageRequest, id: FromPath[str], data: Any) -> Response[Any] | None:
        with request.hall.queue.arrival(id):
            player = await request.player()
            acting = action.run(request.hall, id, player, data)
        update = await acting
        return match_reply(request, update, player.id) if has_reply else None

    handler.__name__ = action.name
    handler.__annotations__["data"] = JSONBody[action.body]  # type: ignore[misc, name-defined]
    handler.__annotations__["return"] = MatchReply if has_reply else None
    if not any(field.required for field in fields(action.body)):
        handler.__defaults__ = (action.body(),)
    summary, _, description = action.description.partition(".\n\n")
    return post(
        f"/{action.name}",
        status_code=200 if has_reply else 204,
        security=TOKEN,
        responses=PROBLEMS,
        summary=summary,
        description=description,
    )(handler)


ROUTES = [Router("/api/matches/{id:str}", route_handlers=[*map(_route, ACTIONS)], tags=["Tables"])]
