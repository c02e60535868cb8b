"""`Plugin`: what a game adds to the server and the command line, and how it is found."""

import importlib
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import Game
from parlour.hall.errors import BrokenPlugin


class Plugin(Struct, frozen=True, kw_only=True):
    """A `Plugin` declares what a game adds to the server. Every field is an optional keyword."""

    routes: Sequence[Any] = ()
    """Litestar handlers or routers, whose `request` is a `Request`."""
    sockets: Mapping[str, Callable[..., Awaitable[None]]] = {}
    """For each regular expression of a whole path, an `async def serve(socket, *groups)`."""
    second_port: Callable[..., Awaitable[None]] | None = None
    """An `async def serve(socket)` for every socket on the host's `feed_port`.

    That port is not opened when it is 0, or when Parlour is mounted.
    """
    open_paths: str | None = None
    """A regular expression for whole paths that any origin may call. Limit their rate yourself.
    They are for programs, so their replies are never translated."""
    move_paths: str | None = None
    """A regular expression for whole paths to which moves are posted. Such a request does not wait
    behind others from a busy address, which could make its move late."""
    match_paths: str | None = None
    """A regular expression for whole paths that are needed to finish or read a match.

    If the host's `only` leaves the game out, these stay, with the sockets and the `lifespan`, and
    the other routes answer 404. Without it, the plugin of such a game does not run at all.
    """
    lifespan: Callable[[Any], AbstractAsyncContextManager[object]] | None = None
    """`lifespan(server)` returns an async context manager, entered once the database is open.

    What it yields becomes `server.state`.
    """
    hand_over: Callable[[Any, Any, Any], Awaitable[None]] | None = None
    """`await hand_over(server, guest, account)` runs when a guest signs in on the sign-in page.

    It is given both `Player`s, to move whatever the guest owns. Drafts and files follow by
    themselves. If it raises, the guest stays a guest.
    """
    erase: Callable[[Any, Any], Awaitable[None]] | None = None
    """`await erase(server, player)` removes what the plugin holds of an erased account's.

    It runs more than once, and again later if it raises. Drafts and files go by themselves.
    """
    export: Callable[[Any, Any], Awaitable[object]] | None = None
    """`await export(server, player)` gives what the plugin holds of a player's, for their download.

    It is written as JSON. Drafts and files are included by themselves.
    """
    home: str | None = None
    """The path to which the game's card on the front page leads. A card shows `static/cover.svg`.
    """
    links: Mapping[str, str] = {}
    """For Parlour's own plugins: the paths that every page's header links to, by their labels."""
    panel: Callable[[Any], Awaitable[str]] | None = None
    """For Parlour's own plugins: `await panel(request)` gives markup for the front page."""
    folder: Path | None = None
    """The folder that holds `templates/` and `static/`. By default, that of the plugin's module."""
    commands: Any = None
    """A Typer application, which is run as `parlour GAME ...`, or its name as "module:name".

    A leading dot starts from the rules' package.
    """
    content: Any = None
    """A `Content`, for `parlour content` and the owners' page, or its name as "module:name"."""


def plugin_of(game: Game[Any]) -> Plugin | None:
    if game.plugin is None:
        return None
    plugin, file = load_part(game, game.plugin)
    if not isinstance(plugin, Plugin):
        raise BrokenPlugin(f"The plugin of {game.name}, {game.plugin}, is not a Plugin.")
    return plugin if plugin.folder else replace(plugin, folder=file.parent)


def load_part(game: Game[Any], name: str) -> tuple[object, Path]:
    """What "module:name" stands for, and its file. A leading dot starts from the rules' package."""
    if not isinstance(name, str):
        raise BrokenPlugin(f'The plugin of {game.name} is given by name, as in ".plugin:plugin".')
    module_name, _, attribute = name.partition(":")
    rules = game.play.__module__
    package = rules if hasattr(sys.modules.get(rules), "__path__") else rules.rpartition(".")[0]
    try:
        module = importlib.import_module(module_name, package)
        return getattr(module, attribute or "plugin"), Path(module.__file__ or "")
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise BrokenPlugin(
            f"The plugin of {game.name}, {name}, failed to load. {problem}"
        ) from error
