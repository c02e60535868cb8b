"""Style sheets, scripts and pictures: the site's own, each plugin's and each board's."""

import mimetypes
from pathlib import Path
from typing import Any

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from parlour.web.drawing.boards import board_asset
from parlour.web.drawing.templating import STATIC, file_in
from parlour.web.site.page_request import PageRequest
from parlour.web.transport.ranges import ACCEPTS_RANGES, part_asked

# Windows takes these from its registry, where they are often wrong.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".ts": "text/plain",
}
_FRONT_END = Path(__file__).parents[1] / "front_end"


def send_file(request: PageRequest, path: Path | None) -> Response[Any]:
    if path is None:
        raise NotFoundException
    status = path.stat()
    tag = f'"{status.st_mtime_ns:x}-{status.st_size:x}"'
    # Weak, since the one tag stands for the file whether or not it is compressed.
    headers = {"etag": f"W/{tag}", "cache-control": "no-cache"}
    known = ",".join(request.headers.getall("if-none-match", [])).split(",")
    if not {tag, "*"}.isdisjoint(each.strip().removeprefix("W/") for each in known):
        headers["vary"] = "accept-encoding"
        return Response(b"", status_code=304, headers=headers)
    kind = _TYPES.get(path.suffix.lower()) or mimetypes.guess_type(path)[0]
    kind = kind or "application/octet-stream"
    # If-Range may name only a strong tag, and ours is weak, so such a request gets the whole file.
    if "range" not in request.headers or "if-range" in request.headers:
        return Response(path.read_bytes(), media_type=kind, headers=headers | ACCEPTS_RANGES)
    code, start, end, of_the_part = part_asked(request, status.st_size)
    with path.open("rb") as file:
        file.seek(start)
        part = file.read(end - start)
    return Response(part, status_code=code, media_type=kind, headers=headers | of_the_part)


@get("/static/{name:path}", include_in_schema=False)
async def site_file(request: PageRequest, name: FromPath[str]) -> Response[Any]:
    first, _, rest = name.lstrip("/").partition("/")
    if folder := request.site.folders.get(first):
        return send_file(request, file_in(folder / "static", rest))
    return send_file(request, file_in(STATIC, name.lstrip("/")))


@get("/games/{game:str}/{name:path}", include_in_schema=False)
async def board_file(
    request: PageRequest, game: FromPath[str], name: FromPath[str]
) -> Response[Any]:
    found = request.hall.games.get(game)
    return send_file(request, board_asset(found, name.lstrip("/")) if found else None)


@get(["/api/client.js", "/api/client.d.ts"], include_in_schema=False)
async def client_file(request: PageRequest) -> Response[Any]:
    """Under /api, so that the `allowed_origins` may import it."""
    reply = send_file(request, file_in(_FRONT_END, request.asgi["path"].rpartition("/")[2]))
    # A copy that was cached for no origin must not be given to a page of another.
    reply.headers["vary"] = "origin, accept-encoding"
    return reply


ROUTES = [site_file, board_file, client_file]
