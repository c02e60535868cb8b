"""The ASGI application, and the checks that every request passes first."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any, cast

from litestar.exceptions import ImproperlyConfiguredException

from parlour.engine import ORIGINAL, READER, Game, find_game, working_games
from parlour.hall.errors import BrokenPlugin, Refused
from parlour.hall.hall import Hall
from parlour.hall.meter.visits import meter_tasks
from parlour.hall.settings import InvalidSettings, Settings
from parlour.web.routes import OUR_OWN, framework_app
from parlour.web.site import problems
from parlour.web.site.admitting_sockets import admitted
from parlour.web.site.identity.logo import check_logo
from parlour.web.site.mounting_plugins import plugins_of
from parlour.web.site.running_plugins import start
from parlour.web.site.shared import SignIn, Site
from parlour.web.transport import origins
from parlour.web.transport.asgi import (
    AsgiMessage,
    Receive,
    Scope,
    Send,
    address_of,
    header,
    path_of,
    root_of,
)
from parlour.web.transport.compressing import compressing
from parlour.web.transport.hanging_up import until_hung_up
from parlour.web.transport.proxies import ProxyWatch
from parlour.web.transport.sockets import Socket

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; media-src 'self'; connect-src 'self'; form-action 'self'; "
    "manifest-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]
_MOVE_PATHS = r"/api/matches/[^/]+/moves|/matches/[^/]+"


class App:
    """An `App` is Parlour as an ASGI application, to run alone or to mount under a prefix.

    Args:
        settings: The host's `Settings`.
        games: `Game`s, names or paths. By default, every installed game.
        sign_in: `async sign_in(scope)` returns the `User` who is asking, or `None`. It replaces
            Parlour's own guests and accounts.
        sign_in_url: Where pages send someone who is not signed in.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        games: Iterable[Game[Any] | str | os.PathLike[str]] | None = None,
        *,
        sign_in: SignIn | None = None,
        sign_in_url: str | None = None,
    ) -> None:
        self._settings = settings = settings or Settings()
        self._sign_in, self._sign_in_url = sign_in, sign_in_url
        self._games = working_games() if games is None else {}
        self._sources = {name: name for name in self._games}
        named = set()
        for source in [*(games or ()), *settings.game]:
            game = source if isinstance(source, Game) else find_game(source)
            self._games[game.name] = game
            self._sources.pop(game.name, None)
            named.add(game.name)
            if not isinstance(source, Game):
                self._sources[game.name] = str(source)
        for name in settings.sections.keys() - self._games.keys():
            raise InvalidSettings(f"There are settings under [{name}], but no game of that name.")
        for game in self._games.values():
            settings.of_game(game)
        for name in settings.only:
            if name not in self._games:
                raise InvalidSettings(
                    f"`only` names {name!r}, but the games are {', '.join(sorted(self._games))}. "
                    "Give the name that is in Game(...), and add a game of your own with --game."
                )
        check_logo(settings)

        self._plugins = plugins = plugins_of(self._games.values(), named, OUR_OWN, settings)
        self._sockets = [
            (re.compile(path), name, handler)
            for name, plugin in plugins.items()
            for path, handler in plugin.sockets.items()
        ]
        open_paths = [each.open_paths for each in plugins.values() if each.open_paths]
        self._is_open = re.compile("|".join(open_paths) or "(?!)").fullmatch
        move_paths = [each.move_paths for each in plugins.values() if each.move_paths]
        self._is_for_a_move = re.compile("|".join([_MOVE_PATHS, *move_paths])).fullmatch
        self._allowed_origins = origins.AllowedOrigins(settings.allowed_origins)
        try:
            self._framework = framework_app(plugins.values(), settings.site_name)
        except ImproperlyConfiguredException as error:  # It names the handler.
            raise BrokenPlugin(f"A plugin has a route that will not do: {error.detail}") from error
        self._proxies = ProxyWatch(settings)
        self._site: Site | None = None
        self._opening = asyncio.Lock()
        self._opened_on_demand = AsyncExitStack()

    @asynccontextmanager
    async def running(self, *, standalone: bool = False) -> AsyncIterator[None]:
        """Opens the database and starts the clocks. Enter it in the surrounding app's lifespan.

        Without that, they start with the first request. `standalone` says that the process is
        Parlour's own, so that it may start others for bots, and open a plugin's second port.
        """
        sources = self._sources if standalone else {}
        sites: list[Site] = []

        @asynccontextmanager
        async def with_plugins(hall: Hall) -> AsyncIterator[None]:
            site = Site(hall, dict(self._plugins), self._sign_in, self._sign_in_url, standalone)
            async with AsyncExitStack() as stack:
                for name in self._plugins:
                    await start(site, name, None if name in OUR_OWN else self._games[name], stack)
                site.is_started = True
                sites.append(site)
                yield

        meter_tasks(asyncio.get_running_loop())
        games = self._games.values()
        async with Hall.open(self._settings, games, sources=sources, prepare=with_plugins):
            self._site = sites[0]
            try:
                yield
            finally:
                self._site = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan(receive, send)
            return
        site = self._site or await self._open_on_demand()
        if site.standalone:  # A surrounding application deals with its own proxy.
            self._proxies.see(scope)
        is_for_programs = self._is_open(path_of(scope))
        visit = site.visit(scope)
        reader = READER.set(ORIGINAL if is_for_programs else site.reader(scope))
        try:
            if scope.get("method") in ("GET", "HEAD"):
                await until_hung_up(visit, partial(self._answer, site, scope), receive, send)
            else:
                visit.brings_moves = bool(self._is_for_a_move(path_of(scope)))
                await visit.run(self._answer(site, scope, receive, send))
        finally:
            visit.has_ended = True
            READER.reset(reader)

    async def _answer(self, site: Site, scope: Scope, receive: Receive, send: Send) -> None:
        path = path_of(scope)
        is_guarded = not self._is_open(path)
        if is_guarded and self._is_from_a_front_end(site, scope, path):
            scope, send = origins.token_only(scope), origins.shared_with_origin(scope, send)
            # Before the rate limit, or the page could not read the 429 that it is about to get.
            if origins.is_preflight(scope):
                await origins.answer_preflight(send)
                return
        try:
            if is_guarded:
                _check_request(site, scope, path)
        except Refused as refusal:
            await _turn_away(scope, send, refusal)
            return
        answer = self._http if scope["type"] == "http" else self._socket
        await answer(site, scope, path, receive, send)

    async def _socket(
        self, site: Site, scope: Scope, path: str, receive: Receive, send: Send
    ) -> None:
        for pattern, plugin, handler in self._sockets:
            if found := pattern.fullmatch(path):
                socket = Socket(scope, receive, send, site.socket_writer)
                await socket.serve(handler, *found.groups(), within=admitted(socket, site, plugin))
                return
        await send({"type": "websocket.close"})

    def _is_from_a_front_end(self, site: Site, scope: Scope, path: str) -> bool:
        """Whether a page of one of the `allowed_origins` is calling the API."""
        is_allowed = path.startswith(origins.API) and self._allowed_origins.include(scope)
        return is_allowed and site.is_from_elsewhere(scope)

    async def _http(
        self, site: Site, scope: Scope, path: str, receive: Receive, send: Send
    ) -> None:
        cookies: list[str] = []
        send = compressing(scope, send)

        async def send_with_headers(message: AsgiMessage) -> None:
            if message["type"] == "http.response.start":
                headers = message["headers"] = [*message.get("headers", ()), *_HEADERS]
                headers += [(b"set-cookie", each.encode()) for each in cookies]
                if not any(name == b"cache-control" for name, _ in headers):
                    headers.append((b"cache-control", b"no-store"))
            await send(message)

        # The framework sees itself at the root, and keeps its state apart from a surrounding app's.
        inner = {**scope, "path": path, "root_path": "", "state": {}}
        inner.pop("route_handler", None)
        if scope["method"] == "HEAD":  # The server leaves the body out.
            inner["method"] = "GET"
        pairs = scope["query_string"].split(b"&")
        inner["query_string"] = b"&".join(pair for pair in pairs if pair.partition(b"=")[2])
        ours = {"site": site, "root": root_of(scope), "scope": scope, "cookies": cookies}
        inner.update((f"parlour.{name}", value) for name, value in ours.items())
        await cast(Any, self._framework)(inner, receive, send_with_headers)

    async def _open_on_demand(self) -> Site:
        async with self._opening:
            if self._site is None:
                await self._opened_on_demand.enter_async_context(self.running())
        assert self._site is not None
        return self._site

    async def _lifespan(self, receive: Receive, send: Send) -> None:
        await receive()
        try:
            await self._open_on_demand()
        except Exception as error:
            await send({"type": "lifespan.startup.failed", "message": str(error)})
            return
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await self._opened_on_demand.aclose()
        await send({"type": "lifespan.shutdown.complete"})


def _check_request(site: Site, scope: Scope, path: str) -> None:
    site.by_address.spend(address_of(scope))
    only_reads = scope.get("method") in ("GET", "HEAD", "OPTIONS")
    if not only_reads and origins.TOKEN_ONLY not in scope and site.is_from_elsewhere(scope):
        detail = "That came from another site's page. If it was this site's, set --public-url."
        if path.startswith(origins.API) and (origin := header(scope, b"origin")):
            detail += f" If it is your own front end, add {origin} to allowed_origins."
        raise Refused(403, "bad_origin", detail)


async def _turn_away(scope: Scope, send: Send, refusal: Refused) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
        return
    status, headers, body = problems.as_problem(refusal)
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
