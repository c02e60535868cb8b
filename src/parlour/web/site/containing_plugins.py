"""Keeps a plugin's route that loops, or a plugin that has failed, from costing other games."""

from math import ceil
from time import monotonic
from typing import Any

from parlour.engine import READER, Runaway, Text
from parlour.hall.errors import Refused
from parlour.web.site.problems import as_refusal
from parlour.web.site.shared import Site
from parlour.web.transport.asgi import Receive, Scope, Send

CLOSED_SECONDS = 60
"""For how long a route is closed after it has had to be interrupted."""


def require_started(site: Site, plugin: str) -> None:
    if plugin not in site.plugins:
        detail = Text("This game is out of order. The server's log says why.")
        raise Refused(503, "game_unavailable", detail)


def contained(plugin: str, app: Any) -> Any:
    """This is the middleware of a plugin's routes. The framework makes one for each route."""
    closed_until = 0.0

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal closed_until
        require_started(scope["parlour.site"], plugin)
        READER.set(READER.get().within(plugin))  # For its refusals too, which are answered later.
        if (left := closed_until - monotonic()) > 0:
            detail = Text("This part of the game has a bug, and is closed for a minute.")
            raise Refused(503, "game_unavailable", detail, retry_after=ceil(left))
        try:
            await app(scope, receive, send)
        except (Runaway, SystemExit, BaseExceptionGroup) as error:
            if isinstance(error, Exception):
                raise  # A group of ordinary errors is answered as any other is.
            closed_until = monotonic() + CLOSED_SECONDS
            raise as_refusal(error) from None

    return route
