"""The page that takes a room code and a name."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromQuery

from parlour.hall.lobby.codes import LENGTH
from parlour.hall.table.viewer import Viewer
from parlour.web.site.page_request import PageRequest, new_form_key


@get("")
async def ask(request: PageRequest, code: FromQuery[str] = "") -> Response[str]:
    return await request.page("join.html", code=code, length=LENGTH, key=new_form_key())


@post("")
async def join(request: PageRequest) -> Response[Any]:
    """Where there is no seat to be had, or one costs chips, the table's own page says so."""
    form = await request.fields()
    now = await request.table_with(form.get("code"))
    table, player = now.table, await request.player_or_guest(form)
    viewer = Viewer.of(table, player.id)
    is_for_them = not (viewer.why_not_sit or table.terms.stake or viewer.is_at_the_table)
    has_room = table.free_seats > 0 and is_for_them
    if viewer.seat in table.terms.away or (has_room and not now.why_not_join()):
        await request.hall.lobby.join(table.id, player, form.key)
    return request.go_to(f"/matches/{table.id}")


ROUTES = [Router("/join", route_handlers=[ask, join], include_in_schema=False)]
