"""The page that steps through a finished match."""

from litestar import Response, get
from litestar.params import FromPath, FromQuery

from parlour.hall import replays
from parlour.hall.tables.updates import refuse_spectators, seen_by
from parlour.web.page_request import PageRequest
from parlour.web.pages.table_view import LOG_LENGTH, render_board


@get("/matches/{id:str}/replay", include_in_schema=False)
async def show(request: PageRequest, id: FromPath[str], step: FromQuery[int] = 1) -> Response[str]:
    holder, site = await request.holder(), request.site
    now = await request.hall.look(id)
    table = now.table
    if table.former_seat_of(holder) is None:
        refuse_spectators(table, table.seat_of(holder))
    then, events = await replays.replay_to(request.hall, now, step)
    seat = then.table.seat_of(holder)
    refuse_spectators(table, seat)
    picture = then.picture(seat)
    # The past takes no moves, and its deadlines are not running.
    picture["legal"], picture["choices"], picture["can_undo"] = [], [], False
    picture["waiting"] = [{"seat": each["seat"], "deadline": None} for each in picture["waiting"]]
    return await request.page(
        "replay.html",
        table=table,
        step=step,
        seat=seat,
        match=picture,
        board=render_board(site, then, picture, seen_by(events, seat)[-LOG_LENGTH:], request.root),
        assets=site.boards.assets(table.game, request.root) if table.game else {},
    )


ROUTES = [show]
