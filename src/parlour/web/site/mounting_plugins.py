"""Makes each game's plugin a part of the site, and sees that no two parts want one path."""

import inspect
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any

from litestar import Router

from parlour.engine import Game
from parlour.hall.errors import BrokenPlugin, log
from parlour.hall.plugins.declaring import Plugin, plugin_of
from parlour.store.players import Player
from parlour.web.site.extensions import Extension
from parlour.web.site.serving_plugins import OWNER, Request, Server, Socket
from parlour.web.site.shared import Site
from parlour.web.transport.channel import Channel
from parlour.web.transport.second_port import second_port


def plugins_of(
    games: Iterable[Game[Any]], named: Collection[str], ours: Collection[Extension]
) -> list[Extension]:
    """A plugin that fails or clashes is left out and logged, unless the host `named` its game."""
    extensions: list[Extension] = []
    for game in sorted(games, key=lambda game: game.name not in named):
        try:
            if plugin := plugin_of(game):
                extension = _as_extension(game, plugin)
                _refuse_clashes(ours, [*extensions, extension])
                extensions.append(extension)
        except BrokenPlugin as error:
            if game.name in named:
                raise
            log.error("%s", error)
    return extensions


def _as_extension(game: Game[Any], plugin: Plugin) -> Extension:
    async def serve(
        handler: Callable[..., Awaitable[None]], channel: Channel, *groups: str
    ) -> None:
        await handler(Socket(channel, channel.site.parts[game.name]), *groups)

    @asynccontextmanager
    async def running(site: Site) -> AsyncIterator[Server]:
        async with AsyncExitStack() as stack:
            server = site.parts[game.name] = Server(site, game)
            if plugin.lifespan is not None:
                server.state = await stack.enter_async_context(plugin.lifespan(server))
            if plugin.second_port and site.standalone and site.settings.feed_port:
                await stack.enter_async_context(
                    second_port(site, partial(serve, plugin.second_port))
                )
            yield server

    async def hand_over(server: Server, guest: Player, account: Player) -> None:
        if plugin.hand_over is not None:
            await plugin.hand_over(server, guest, account)
        await server.storage.hand_over(guest.id, account.id)

    assert plugin.folder is not None
    try:
        routes = Router(
            "/", route_handlers=plugin.routes, request_class=Request, opt={OWNER: game.name}
        )
        re.compile(plugin.open_paths or "")
        for pattern, handler in plugin.sockets.items():
            _check_takes_groups(handler, pattern)
    except Exception as error:
        raise BrokenPlugin(
            f"The plugin of {game.name} has a path that will not do: {error}"
        ) from error
    return Extension(
        name=game.name,
        folder=plugin.folder,
        home=plugin.home,
        routes=[routes] if plugin.routes else [],
        sockets={path: partial(serve, handler) for path, handler in plugin.sockets.items()},
        open_paths=plugin.open_paths,
        running=running,
        hand_over=hand_over,
        has_second_port=plugin.second_port is not None,
    )


def _check_takes_groups(handler: Callable[..., object], pattern: str) -> None:
    groups = re.compile(pattern).groups
    try:
        inspect.signature(handler).bind("socket", *range(groups))
    except TypeError:
        problem = f"the regular expression {pattern} has {groups} groups"
        raise TypeError(f"{problem}, and its handler must take a socket and those.") from None


def _refuse_clashes(ours: Iterable[Extension], plugins: Collection[Extension]) -> None:
    owners = {claim: "Parlour itself" for each in ours for claim in _claims_of(each)}
    for plugin in plugins:
        for claim in sorted(set(_claims_of(plugin))):
            if claim in owners:
                raise BrokenPlugin(
                    f"The plugin of {plugin.name} and {owners[claim]} both want {claim}."
                )
            owners[claim] = f"the plugin of {plugin.name}"
    for plugin in (each for each in plugins if each.open_paths):
        for claim, owner in owners.items():
            path = claim.rpartition(" ")[2].replace("{…}", "x").replace("([^/]+)", "x")
            is_own = owner == f"the plugin of {plugin.name}"
            if not is_own and re.fullmatch(plugin.open_paths or "", path):
                raise BrokenPlugin(
                    f"The plugin of {plugin.name} would open {claim}, which is of {owner}."
                )


def _claims_of(extension: Extension) -> Iterator[str]:
    yield f"/static/{extension.name}"
    yield from (f"the socket {path}" for path in extension.sockets)
    yield from ["the second port"] * extension.has_second_port
    for route in Router("/", route_handlers=extension.routes).routes:
        path = re.sub(r"\{.*?\}", "{…}", route.path)
        yield from (f"{method} {path}" for method in route.methods if method != "OPTIONS")
