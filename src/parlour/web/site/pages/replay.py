"""The page that steps through a finished match, or through what a player missed."""

from litestar import Response, get
from litestar.params import FromPath, FromQuery

from parlour.hall import replays
from parlour.hall.table.table import Table
from parlour.web.site.page_request import PageRequest
from parlour.web.site.pages.table_view import LOG_LENGTH, render_board


@get("/matches/{id:str}/replay", include_in_schema=False)
async def show(request: PageRequest, id: FromPath[str], step: FromQuery[int] = 1) -> Response[str]:
    now, viewer = await request.table(id)
    return await _page(
        request, now.table, await replays.replay_for(request.hall, now, viewer, step)
    )


@get("/matches/{id:str}/since", include_in_schema=False)
async def since(request: PageRequest, id: FromPath[str], step: FromQuery[int] = 0) -> Response[str]:
    now, viewer = await request.table(id)
    return await _page(
        request, now.table, *await replays.missed_step(request.hall, now, viewer, step)
    )


async def _page(
    request: PageRequest, table: Table, then: replays.ReplayedStep, own_move: int | None = None
) -> Response[str]:
    site = request.site
    picture = then.picture
    # The past takes no moves, and its deadlines are not running.
    picture["legal"], picture["choices"], picture["can_undo"] = [], [], False
    picture["waiting"] = [{"seat": each["seat"], "deadline": None} for each in picture["waiting"]]
    return await request.page(
        "replay.html",
        table=table,
        step=then.update.table.seq,
        first=own_move or 1,
        is_catching_up=own_move is not None,
        seat=picture["seat"],
        match=picture,
        board=render_board(site, then.update, picture, then.log[-LOG_LENGTH:], request.root),
        assets=site.boards.assets(table.game, request.root) if table.game else {},
    )


ROUTES = [show, since]
