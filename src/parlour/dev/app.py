"""The routes of `parlour dev`."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from litestar import Controller, Litestar, Request, Response, WebSocket, get, post, websocket
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.exceptions import NotFoundException, PermissionDeniedException, WebSocketDisconnect

from parlour.dev.gallery import GALLERY, draw_gallery
from parlour.dev.pages import Looks, Pages
from parlour.dev.studio import Studio
from parlour.dev.workbench import Workbench
from parlour.engine import Game, IllegalMove, Step, as_json
from parlour.engine.tools import TIME_OUT
from parlour.hall.errors import Refused
from parlour.kit.checking.differences import players
from parlour.kit.testing.faults import Fault

PageRequest = Request[Any, Any, State]
Socket = WebSocket[Any, Any, State]

_OWN_FILES = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_LONGEST_WAIT = 366 * 24 * 3600
# As strict as the server's, so that a board that works here works there.
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'self'"


def dev_app(studio: Studio, looks: Looks) -> Litestar:
    @asynccontextmanager
    async def watching(_: Litestar) -> AsyncIterator[None]:
        task = asyncio.create_task(studio.watch())
        yield
        task.cancel()

    return Litestar(
        [_Routes],
        state=State({"pages": Pages(studio, looks)}),
        lifespan=[watching],
        guards=[_only_our_own_pages],
        response_headers={"content-security-policy": _POLICY, "cache-control": "no-store"},
        exception_handlers=dict.fromkeys([IllegalMove, Fault, Refused], _problem),
        openapi_config=None,
        request_max_body_size=64 * 1024,
    )


def _only_our_own_pages(connection: ASGIConnection[Any, Any, Any, Any], _: object) -> None:
    """Another site's page must not reach this one through the author's browser."""
    host = connection.headers.get("host", "")
    is_local = urlsplit(f"//{host}").hostname in ("127.0.0.1", "localhost")
    if not is_local or connection.headers.get("origin") not in (None, f"http://{host}"):
        raise PermissionDeniedException("Open this page at 127.0.0.1 or localhost.")


def _problem(_: PageRequest, error: Any) -> Response[Any]:
    if isinstance(error, Refused):
        return Response({"code": error.code, "detail": error.detail}, status_code=error.status)
    code = error.kind if isinstance(error, Fault) else error.code
    return Response({"code": code, "detail": error.message}, status_code=409)


class _Routes(Controller):
    @get("/", media_type="text/html")
    async def overview(self, request: PageRequest) -> str:
        pages = _pages(request)
        return pages.page("bench.html", **pages.overview())

    @websocket("/live")
    async def overview_live(self, socket: Socket) -> None:
        await _keep_fresh(socket, _pages(socket).overview)

    @get("/seats/{who:str}", media_type="text/html")
    async def board(self, request: PageRequest, who: str) -> str:
        pages, seat = _pages(request), _seat(request, who)
        return pages.page("seat.html", seat=seat, **pages.board(seat))

    @websocket("/seats/{who:str}/live")
    async def board_live(self, socket: Socket, who: str) -> None:
        seat = _seat(socket, who)
        await _keep_fresh(socket, lambda: _pages(socket).board(seat))

    @post(["/seats/{who:str}", "/seats/{who:str}/why"], status_code=200)
    async def move(self, request: PageRequest, who: str) -> dict[str, str]:
        pages, seat = _pages(request), _seat(request, who)
        if seat is None:
            raise Refused(403, "not_your_seat", "A spectator has no moves.")
        step = Step("move", 0, seat, pages.looks.read_move(await _fields(request), _game(request)))
        try:
            (pages.bench.explain if request.url.path.endswith("/why") else pages.bench.take)(step)
        finally:
            pages.studio.announce()
        return {}

    @post("/bench", status_code=200)
    async def control(self, request: PageRequest) -> dict[str, str]:
        _game(request)
        try:
            _operate(_pages(request).bench, dict(await _fields(request)))
        except ValueError as error:
            raise Refused(422, "bad_request", f"That will not do: {error}.") from None
        finally:
            _pages(request).studio.announce()
        return {}

    @get("/pieces", media_type="text/html")
    async def pieces(self, request: PageRequest, played: int = 0) -> str:
        pages, now = _pages(request), datetime.now(UTC)
        html = draw_gallery(pages.looks.render, now, played)
        links = pages.looks.assets(GALLERY)["pieces"]
        return pages.page("pieces.html", html=html, now=now, links=links)

    @post("/pieces", status_code=200)
    async def try_a_piece(self, request: PageRequest) -> dict[str, str]:
        move = _pages(request).looks.read_move(await _fields(request), GALLERY)
        return {"sent": as_json(move).decode()}

    @get("/static/{name:path}")
    async def site_file(self, request: PageRequest, name: str) -> Response[bytes]:
        return _file(_pages(request).looks.site_file(name.lstrip("/")))

    @get("/dev/{name:str}")
    async def own_file(self, name: str) -> Response[bytes]:
        return _file(_OWN_FILES.get(name))

    @get("/games/{game:str}/{name:path}")
    async def board_file(self, request: PageRequest, name: str) -> Response[bytes]:
        return _file(_pages(request).looks.board_file(_game(request), name.lstrip("/")))


def _operate(bench: Workbench, form: dict[str, str]) -> None:
    match form:
        case {"back": steps}:
            bench.go_back(max(int(steps), 0))
        case {"wait": seconds}:
            if not 0 <= float(seconds) <= _LONGEST_WAIT:
                raise ValueError("a wait is from 0 seconds to a year")
            bench.take(Step("tick", float(seconds)))
        case {"do": "time_out"}:
            bench.take(TIME_OUT)
        case {"do": "join"}:
            bench.take(Step("join", 0))
        case {"do": "replay"}:
            bench.replay()
        case {"resign": seat}:
            bench.take(Step("resign", 0, int(seat)))
        case {"leave": seat}:
            bench.take(Step("leave", 0, int(seat)))
        case {"undo": seat}:
            bench.take(Step("undo", 0, int(seat)))
        case {"seed": seed}:
            bench.deal(int(seed), int(form["seats"]) if form.get("seats") else None)
        case _:
            raise ValueError("there is no such control")


async def _keep_fresh(socket: Socket, draw: Callable[[], dict[str, Any]]) -> None:
    studio = _pages(socket).studio

    async def push() -> None:
        told = studio.bench.positions[-1:]
        while True:
            changed, message = studio.changed, draw()
            # A refusal redraws the page too, but must not play the last events again.
            if told and told[0].events is studio.bench.position.events:
                message["events"] = []
            told = studio.bench.positions[-1:]
            await socket.send_text(as_json(message | {"html": str(message["html"])}))
            await changed.wait()

    await socket.accept()
    pushing = asyncio.create_task(push())
    try:
        with suppress(WebSocketDisconnect):
            while True:
                await socket.receive_text()
    finally:
        pushing.cancel()


def _pages(connection: PageRequest | Socket) -> Pages:
    pages: Pages = connection.app.state.pages
    return pages


def _game(connection: PageRequest | Socket) -> Game[Any]:
    game = _pages(connection).bench.game
    if game is None:
        raise NotFoundException("The rules do not load.")
    return game


def _seat(connection: PageRequest | Socket, who: str) -> int | None:
    _game(connection)
    seats: dict[str, int | None] = {"watch": None}
    seats.update((str(seat), seat) for seat in players(_pages(connection).bench.position.match))
    if who not in seats:
        raise NotFoundException(f"This match has no seat {who}.")
    return seats[who]


async def _fields(request: PageRequest) -> list[tuple[str, str]]:
    return parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)


def _file(path: Path | None) -> Response[bytes]:
    if path is None:
        raise NotFoundException
    kind = _TYPES.get(path.suffix) or mimetypes.guess_type(path)[0] or "application/octet-stream"
    return Response(path.read_bytes(), media_type=kind)
