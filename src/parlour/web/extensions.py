"""How a part of the site with routes of its own, such as a game's adapter, joins the rest."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from litestar.types import ControllerRouterHandler
from markupsafe import Markup
from msgspec import Struct

if TYPE_CHECKING:
    from parlour.web.page_request import PageRequest
    from parlour.web.site import Site


class CannotStart(Exception):
    """The message is for the host, and names the setting to change."""


class Extension(Struct, frozen=True, kw_only=True):
    name: str
    folder: Path
    """Its `templates/x.html` is "NAME/x.html", and its `static/x.css` is /static/NAME/x.css."""
    game: str | None = None
    """It needs this game, whose card leads to /NAME and may show `static/cover.svg`."""
    routes: Sequence[ControllerRouterHandler] = ()
    sockets: Mapping[str, Callable[..., Awaitable[None]]] = {}
    """By a regular expression for the path: `async def serve(channel, *groups)`."""
    open_paths: str | None = None
    """A regular expression for paths that trust no cookie: any origin may call them, and they set
    their own rate limits."""
    running: "Callable[[Site], AbstractAsyncContextManager[object]] | None" = None
    """Entered once the hall is open. What it gives is kept as `site.parts[name]`."""
    links: Mapping[str, str] = {}
    """Paths by their label, for every page's header."""
    panel: "Callable[[PageRequest], Awaitable[Markup]] | None" = None
    """Its own piece of the front page."""
