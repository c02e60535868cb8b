"""This is what quiz sets add to a server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from litestar import Response, get
from litestar.params import FromPath

from parlour.games.quiz.sets import api, editor, preview, shelf
from parlour.games.quiz.sets.quiz_set import PICTURES
from parlour.games.quiz.sets.sheets import Sheets
from parlour.plugin import Plugin
from parlour.plugin.web import Request, Server


@get(PICTURES + "/{id:str}", include_in_schema=False)
async def picture_in_play(request: Request, id: FromPath[str]) -> Response[Any]:
    """Whoever knows a picture's id may have it. Only the view of an open question tells it."""
    return request.send_file(await request.server.files.get(id))


@asynccontextmanager
async def running(server: Server) -> AsyncIterator[Sheets]:
    yield Sheets(server)


plugin = Plugin(
    routes=[api.ROUTER, shelf.ROUTER, editor.ROUTER, preview.preview, picture_in_play],
    match_paths=PICTURES + "/[^/]+",
    lifespan=running,
)
