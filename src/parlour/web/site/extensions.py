"""A part of the site with routes of its own: accounts, metrics, or a game's plugin."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any

from litestar.types import ControllerRouterHandler
from markupsafe import Markup
from msgspec import Struct


class CannotStart(Exception):
    """The message is for the host, and names the setting to change."""


class Extension(Struct, frozen=True, kw_only=True):
    name: str
    folder: Path
    """Its `templates/x.html` is "NAME/x.html", and its `static/x.css` is /static/NAME/x.css."""
    home: str | None = None
    """Where the card of the game called NAME leads. The card may show `static/cover.svg`."""
    routes: Sequence[ControllerRouterHandler] = ()
    sockets: Mapping[str, Callable[..., Awaitable[None]]] = {}
    """By a regular expression for the path: `async def serve(channel, *groups)`."""
    has_second_port: bool = False
    open_paths: str | None = None
    """A regular expression for paths that any origin may call. They set their own rate limits."""
    running: Callable[[Any], AbstractAsyncContextManager[object]] | None = None
    """Entered with the `Site` once the hall is open. What it gives is `site.parts[name]`."""
    hand_over: Callable[[Any, Any, Any], Awaitable[None]] | None = None
    """Given its part, a guest who is signing in, and the account."""
    links: Mapping[str, str] = {}
    """Paths by their label, for every page's header."""
    panel: Callable[[Any], Awaitable[Markup]] | None = None
    """Its own piece of the front page, given the request."""
