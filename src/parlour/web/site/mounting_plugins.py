"""Loads the site's plugins, and refuses two that want the same path."""

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from litestar import Router
from litestar.exceptions import NotFoundException
from msgspec.structs import replace

from parlour.engine import Game
from parlour.hall.errors import BrokenPlugin, log
from parlour.hall.plugins.declaring import Plugin, plugin_of
from parlour.hall.settings import Settings
from parlour.store.players import Player
from parlour.web.site.containing_plugins import contained
from parlour.web.site.serving_plugins import OWNER, Request
from parlour.web.site.shared import Site


def plugins_of(
    games: Iterable[Game[Any]],
    named: Collection[str],
    ours: Mapping[str, Plugin],
    settings: Settings,
) -> dict[str, Plugin]:
    """Gives the games' plugins by name, after our own.

    A plugin that fails or clashes is logged and left out. If the host `named` its game, it raises.
    """
    theirs: dict[str, Plugin] = {}
    for game in sorted(games, key=lambda game: game.name not in named):
        try:
            if plugin := plugin_of(game):
                plugin = _checked(game.name, plugin)
                plugin = plugin if settings.offers(game.name) else _withdrawn(plugin)
                with_this_one = theirs | {game.name: plugin}
                _refuse_clashes(ours, with_this_one)
                theirs = with_this_one
        except BrokenPlugin as error:
            if game.name in named:
                raise
            log.error("%s", error)
    return {**ours, **theirs}


async def hand_over(site: Site, guest: Player, account: Player) -> None:
    """Gives an account all that a guest kept in any game's plugin."""
    for name, server in site.servers.items():
        if own_step := site.plugins[name].hand_over:
            await own_step(server, guest, account)
        await server.storage.hand_over(guest.id, account.id)


def _withdrawn(plugin: Plugin) -> Plugin:
    """Returns what is left of a plugin whose game is not offered.

    That is what its matches need, and what players need in order to download or erase their data.
    """
    if (pattern := plugin.match_paths) is None:
        lifespan = plugin.lifespan if plugin.erase or plugin.export else None
        return Plugin(
            folder=plugin.folder, lifespan=lifespan, erase=plugin.erase, export=plugin.export
        )

    async def only_for_matches(connection: Any, _: object) -> None:
        if not re.fullmatch(pattern, connection.scope["path"]):
            raise NotFoundException

    routes = Router(
        "/", route_handlers=plugin.routes, guards=[only_for_matches], include_in_schema=False
    )
    return replace(plugin, routes=[routes], home=None, second_port=None)


def _checked(name: str, plugin: Plugin) -> Plugin:
    """Checks a game's plugin's paths, and gathers its routes under a router that names the game."""
    try:
        router = Router(
            "/",
            route_handlers=plugin.routes,
            request_class=Request,
            middleware=[partial(contained, name)],
            opt={OWNER: name},
        )
        re.compile(plugin.open_paths or "")
        re.compile(plugin.match_paths or "")
        for pattern, handler in plugin.sockets.items():
            _check_takes_groups(handler, pattern)
    except Exception as error:
        raise BrokenPlugin(f"The plugin of {name} has a path that will not do: {error}") from error
    return replace(plugin, routes=[router] if plugin.routes else [])


def _check_takes_groups(handler: Callable[..., object], pattern: str) -> None:
    groups = re.compile(pattern).groups
    try:
        inspect.signature(handler).bind("socket", *range(groups))
    except TypeError:
        problem = f"the regular expression {pattern} has {groups} groups"
        raise TypeError(f"{problem}, and its handler must take a socket and those.") from None


def _refuse_clashes(ours: Mapping[str, Plugin], theirs: Mapping[str, Plugin]) -> None:
    owners = {claim: "Parlour itself" for each in ours.items() for claim in _claims_of(*each)}
    for name, plugin in theirs.items():
        for claim in sorted(set(_claims_of(name, plugin))):
            if claim in owners:
                raise BrokenPlugin(f"The plugin of {name} and {owners[claim]} both want {claim}.")
            owners[claim] = f"the plugin of {name}"
    for name, plugin in theirs.items():
        for claim, owner in owners.items():
            path = claim.rpartition(" ")[2].replace("{…}", "x").replace("([^/]+)", "x")
            is_opened = plugin.open_paths and re.fullmatch(plugin.open_paths, path)
            if is_opened and owner != f"the plugin of {name}":
                raise BrokenPlugin(f"The plugin of {name} would open {claim}, which is of {owner}.")


def _claims_of(name: str, plugin: Plugin) -> Iterator[str]:
    """Describes each address that a plugin needs for itself alone."""
    yield f"/static/{name}"
    yield from (f"the socket {path}" for path in plugin.sockets)
    if plugin.second_port:
        yield "the second port"
    # A router is read as it is, since putting one inside another makes a deep copy of it.
    routers = (
        x if isinstance(x, Router) else Router("/", route_handlers=[x]) for x in plugin.routes
    )
    for route in (route for router in routers for route in router.routes):
        path = re.sub(r"\{.*?\}", "{…}", route.path)
        yield from (f"{method} {path}" for method in route.methods if method != "OPTIONS")
