"""Serves the site's logo, its colours, and the picture for its links."""

import asyncio
from typing import Any

from litestar import Response, Router, get
from litestar.params import FromQuery

from parlour.web.site.assets import send_file
from parlour.web.site.identity.colours import style_sheet
from parlour.web.site.identity.logo import initial_of, logo_of
from parlour.web.site.identity.preview import draw_preview
from parlour.web.site.page_request import PageRequest

_FOR_A_MINUTE = {"cache-control": "max-age=60"}


@get("/logo")
async def logo(request: PageRequest) -> Response[Any]:
    settings = request.site.settings
    if file := logo_of(settings):
        return send_file(request, file)
    return Response(initial_of(settings), media_type="image/svg+xml", headers=_FOR_A_MINUTE)


@get("/colours.css")
async def colours(request: PageRequest) -> Response[str]:
    text = style_sheet(request.site.settings.site_colour)
    return Response(text, media_type="text/css", headers=_FOR_A_MINUTE)


@get("/preview.png")
async def preview(request: PageRequest, game: FromQuery[str] = "") -> Response[bytes]:
    """Each picture is drawn once, however many ask for it together."""
    site, found = request.site, request.hall.games.get(game)
    title = found.title if found else site.settings.site_name
    drawn = site.parts.setdefault("previews", {})
    if title not in drawn:
        loop = asyncio.get_running_loop()
        drawn[title] = loop.run_in_executor(None, draw_preview, site.settings, title)
    picture = await asyncio.shield(drawn[title])
    return Response(picture, media_type="image/png", headers=_FOR_A_MINUTE)


ROUTES = [Router("", route_handlers=[logo, colours, preview], include_in_schema=False)]
