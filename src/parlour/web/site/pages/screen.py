"""The big screen: a table as a spectator sees it, with no site around it."""

from typing import Any

from litestar import Response, get
from litestar.params import FromPath
from markupsafe import Markup

from parlour.engine import READER, Reader
from parlour.hall.features import language, rooms
from parlour.hall.pictures import picture_of
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.web.drawing.boards import has_screen
from parlour.web.site.page_request import PageRequest
from parlour.web.site.pages.table_frame import join_address
from parlour.web.site.pages.table_view import Recent, render_board
from parlour.web.site.shared import Site


def render_screen(
    site: Site, update: Update, picture: dict[str, Any], recent: Recent, root: str, base_url: str
) -> str:
    table = update.table
    return site.templates.get_template("screen/live.html").render(
        root=root,
        table=table,
        match=picture,
        board=render_board(site, update, picture, recent.log(None), root, screen=True),
        is_its_own=table.game and has_screen(table.game),
        link=f"{base_url}/matches/{table.id}",
        language=language.Kept.of(table).language,
        following=_following(table),
        join_at=join_address(base_url),
    )


def screens_reader(site: Site, table: Table) -> Reader:
    """The screen reads what the host does. If that is not known, it goes by its own browser."""
    return site.languages.named(language.Kept.of(table).language) or READER.get()


def _following(table: Table) -> str | None:
    """Gives the room's latest table, if the screen should go there. Strangers have no screen."""
    offer = rooms.Kept.of(table).offer
    return offer.match_id if offer and offer.playing != () and table.terms.maker else None


@get("/matches/{id:str}/screen", include_in_schema=False)
async def screen(request: PageRequest, id: FromPath[str]) -> Response[str]:
    """It never asks who is looking, since the whole room is."""
    site, now = request.site, await request.hall.look(id)
    table, viewer = now.table, Viewer.of(now.table, None)
    READER.set(screens_reader(site, table).within(table.game_name))
    if not viewer.may_watch:
        if following := _following(table):
            return request.go_to(f"/matches/{following}/screen")
        html = request.render("screen/page.html", table=table)
        return Response(html, status_code=403, media_type="text/html")
    picture = picture_of(now, viewer, request.hall.audience.connected(id))
    recent = await Recent.read(request.hall, table, None)
    drawn = render_screen(site, now, picture, recent, request.root, request.link(""))
    html = request.render(
        "screen/page.html",
        table=table,
        now=picture["now"],
        live=Markup(drawn),
        assets=site.boards.assets(table.game, request.root) if table.game else {},
        is_its_own=table.game and has_screen(table.game),
    )
    return Response(html, media_type="text/html")


ROUTES = [screen]
