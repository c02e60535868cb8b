"""The routes of `parlour dev`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from litestar import Controller, Litestar, Response, asgi, get, post
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.enums import ScopeType
from litestar.exceptions import NotFoundException, PermissionDeniedException
from litestar.params import FromPath, FromQuery
from litestar.types import Receive, Scope, Send

from parlour.dev.chat import BenchChat
from parlour.dev.gallery import GALLERY, draw_gallery
from parlour.dev.pages import Pages
from parlour.dev.playtest_routes import PlaytestRoutes
from parlour.dev.studio import Studio
from parlour.engine import Events, Game, IllegalMove, Step, as_json, reading
from parlour.engine.tools import TIME_OUT
from parlour.hall.errors import Refused
from parlour.kit.checking.differences import players
from parlour.kit.testing.faults import Fault
from parlour.web.drawing.boards import board_asset, has_screen
from parlour.web.drawing.templating import STATIC, file_in
from parlour.web.live.view import LiveView
from parlour.web.site.assets import send_file
from parlour.web.site.forms import move_in
from parlour.web.site.page_request import PageRequest
from parlour.web.transport.socket_writer import SocketWriter
from parlour.web.transport.sockets import Socket

_Connection = ASGIConnection[Any, Any, Any, Any]
_LONGEST_WAIT = 366 * 24 * 3600
# As strict as the server's, so that a board that works here works there.
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'self'"


def dev_app(studio: Studio) -> Litestar:
    @asynccontextmanager
    async def watching(_: Litestar) -> AsyncIterator[None]:
        task = asyncio.create_task(studio.watch())
        yield
        task.cancel()
        if studio.playtest:
            await studio.playtest.close()

    return Litestar(
        [_Routes, PlaytestRoutes],
        state=State({"pages": Pages(studio)}),
        request_class=PageRequest,
        lifespan=[watching],
        guards=[_only_our_own_pages],
        response_headers={"content-security-policy": _POLICY, "cache-control": "no-store"},
        exception_handlers=dict.fromkeys([IllegalMove, Fault, Refused], _problem),
        openapi_config=None,
        request_max_body_size=64 * 1024,
    )


def _only_our_own_pages(connection: _Connection, _: object) -> None:
    """Refuses a request that another site's page sends through the author's browser."""
    host = connection.headers.get("host", "")
    is_local = urlsplit(f"//{host}").hostname in ("127.0.0.1", "localhost")
    if not is_local or connection.headers.get("origin") not in (None, f"http://{host}"):
        raise PermissionDeniedException("Open this page at 127.0.0.1 or localhost.")


def _problem(request: _Connection, error: Any) -> Response[Any]:
    look_up = _pages(request).studio.language.reader.look_up
    if isinstance(error, Refused):
        detail = look_up(error.detail)
        return Response({"code": error.code, "detail": detail}, status_code=error.status)
    if isinstance(error, Fault):
        return Response({"code": error.kind, "detail": error.message}, status_code=409)
    return Response({"code": error.code, "detail": look_up(error.message)}, status_code=409)


class _Routes(Controller):
    @get("/", media_type="text/html")
    async def overview(self, request: PageRequest) -> str:
        pages = _pages(request)
        return pages.page("bench.html", **pages.overview())

    @get("/seats/{who:str}", media_type="text/html")
    async def board(self, request: PageRequest, who: FromPath[str]) -> str:
        pages, seat = _pages(request), _seat(request, who)
        page = "screen.html" if who == "screen" else "seat.html"
        is_its_own = has_screen(_game(request))
        drawn = pages.board(who, seat)
        with reading(pages.studio.language.reader):
            return pages.page(page, who=who, seat=seat, is_its_own=is_its_own, **drawn)

    @asgi(["/live", "/seats/{who:str}/live"], copy_scope=False)
    async def live(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.WEBSOCKET:
            raise NotFoundException
        connection: _Connection = ASGIConnection(scope)
        pages, who = _pages(connection), connection.path_params.get("who")
        draw = partial(pages.board, who, _seat(connection, who)) if who else pages.overview
        socket = Socket(cast(Any, scope), cast(Any, receive), cast(Any, send), SocketWriter())
        await socket.serve(_keep_fresh, pages.studio, draw)

    @get("/api/matches/{who:str}/chat")
    async def heard(self, request: PageRequest, who: FromPath[str]) -> dict[str, Any]:
        """The site's chat script reads from this address. Here a seat stands for the match."""
        return {"messages": _pages(request).studio.chat.heard_by(_seat(request, who))}

    @post("/seats/{who:str}/chat", status_code=200)
    async def say(self, request: PageRequest, who: FromPath[str]) -> dict[str, str]:
        studio, seat, form = _pages(request).studio, _seat(request, who), await request.fields()
        studio.chat.say(studio.bench.position.match, seat, form.get("channel"), form.get("text"))
        studio.announce()
        return {}

    @post(["/seats/{who:str}", "/seats/{who:str}/why"], status_code=200)
    async def move(self, request: PageRequest, who: FromPath[str]) -> dict[str, str]:
        pages, seat = _pages(request), _seat(request, who)
        if seat is None:
            raise Refused(403, "not_your_seat", "A spectator has no moves.")
        form = await request.fields()
        with reading(pages.studio.language.reader):  # A complaint names its field.
            step = Step("move", 0, seat, move_in(form, _game(request)))
        try:
            (pages.bench.explain if request.url.path.endswith("/why") else pages.bench.take)(step)
        finally:
            pages.studio.announce()
        return {}

    @post("/bench", status_code=200)
    async def control(self, request: PageRequest) -> dict[str, str]:
        _game(request)
        try:
            _operate(_pages(request).studio, dict(await request.fields()))
        except ValueError as error:
            raise Refused(422, "bad_request", f"That will not do: {error}.") from None
        finally:
            _pages(request).studio.announce()
        return {}

    @get("/pieces", media_type="text/html")
    async def pieces(self, request: PageRequest, played: FromQuery[int] = 0) -> str:
        pages, now = _pages(request), datetime.now(UTC)
        assets = pages.boards.assets(GALLERY, "")
        with reading(pages.studio.language.reader.within(GALLERY.name)):
            html = draw_gallery(pages.boards.render, now, played)
            return pages.page("pieces.html", html=html, now=now, assets=assets)

    @post("/pieces", status_code=200)
    async def try_a_piece(self, request: PageRequest) -> dict[str, str]:
        move = move_in(await request.fields(), GALLERY)
        return {"sent": as_json(move).decode()}

    @get("/static/{name:path}")
    async def site_file(self, request: PageRequest, name: FromPath[str]) -> Response[bytes]:
        return send_file(request, file_in(STATIC, name.lstrip("/")))

    @get("/dev/{name:str}")
    async def own_file(self, request: PageRequest, name: FromPath[str]) -> Response[bytes]:
        return send_file(request, file_in(Path(__file__).with_name("static"), name))

    @get("/games/{game:str}/{name:path}")
    async def board_file(self, request: PageRequest, name: FromPath[str]) -> Response[bytes]:
        return send_file(request, board_asset(_game(request), name.lstrip("/")))


def _operate(studio: Studio, form: dict[str, str]) -> None:
    bench = studio.bench
    match form:
        case {"back": steps} | {"step": steps}:
            bench.go_to(max(int(steps), 0))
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
        case {"language": name}:
            studio.language.choose(name)
            studio.loads += 1  # Each frame is loaded again, since its <html> has the language.
        case {"seed": seed}:
            teams = {name[5:]: int(size) for name, size in form.items() if name[:5] == "team:"}
            bench.deal(int(seed), int(form["seats"]) if form.get("seats") else None, teams or None)
            studio.chat = BenchChat()
        case _:
            raise ValueError("there is no such control")


async def _keep_fresh(
    socket: Socket, studio: Studio, draw: Callable[[Events | None], dict[str, Any]]
) -> None:
    view = LiveView(socket, draw)
    view.refresh()
    studio.listeners.add(view.refresh)
    try:
        await socket.wait_until_closed()
    finally:
        studio.listeners.remove(view.refresh)


def _pages(connection: _Connection) -> Pages:
    pages: Pages = connection.app.state.pages
    return pages


def _game(connection: _Connection) -> Game[Any]:
    game = _pages(connection).bench.game
    if game is None:
        raise NotFoundException("The rules do not load.")
    return game


def _seat(connection: _Connection, who: str) -> int | None:
    _game(connection)
    seats: dict[str, int | None] = {"watch": None, "screen": None}
    seats.update((str(seat), seat) for seat in players(_pages(connection).bench.position.match))
    if who not in seats:
        raise NotFoundException(f"This match has no seat {who}.")
    return seats[who]
