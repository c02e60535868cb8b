"""The API's own manual, which needs no network: Swagger UI from an installed package."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from litestar import Response, get
from litestar.params import FromPath

from parlour.web.drawing.templating import file_in
from parlour.web.site.assets import send_file
from parlour.web.site.page_request import PageRequest

DESCRIPTION = """\
Make a player, and send its token as `Authorization: Bearer TOKEN`.
An error is an RFC 9457 problem, with a `code` for programs and a `detail` for people.

For live play, open a WebSocket to `/api/matches/{id}/live` and send
`{"type": "hello", "token": ...}`. Then send `{"type": "move", "move": ..., "key": ...}`,
and receive an `update` after each commit.
"""


@get("/docs", include_in_schema=False)
async def page(request: PageRequest) -> Response[str]:
    return await request.page("docs.html")


@get("/openapi.json", include_in_schema=False)
async def description(request: PageRequest) -> dict[str, Any]:
    if "openapi" not in (parts := request.site.parts):  # It takes 50 ms to make.
        parts["openapi"] = request.app.openapi_schema.to_schema()
    return {**parts["openapi"], "servers": [{"url": request.root or "/"}]}


@get("/docs/{name:str}", include_in_schema=False)
async def swagger_file(request: PageRequest, name: FromPath[str]) -> Response[Any]:
    # Found without importing it: only its files are wanted.
    package = find_spec("swagger_ui")
    folder = Path(package.origin).with_name("static") if package and package.origin else None
    wanted = name in ("swagger-ui-bundle.js", "swagger-ui.css")
    return send_file(request, file_in(folder, name) if folder and wanted else None)


ROUTES = [page, description, swagger_file]
