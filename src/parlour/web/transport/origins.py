"""Lets pages of the `allowed_origins` call the API, with a token and never with a cookie.

The framework's CORS is not used. It would cover every page, and neither sockets nor the refusals
that come before it, and it would leave the cookie on a request that needs no preflight.
"""

from collections.abc import Iterable

from parlour.web.transport.asgi import AsgiMessage, Scope, Send, header

API = "/api/"
TOKEN_ONLY = "parlour.token_only"
"""Marks the scope of a request that nothing but a token may vouch for."""

_USUAL_PORTS = {"http": ":80", "https": ":443"}
_PREFLIGHT = [
    (b"access-control-allow-methods", b"GET, POST, PUT, PATCH, DELETE"),
    (b"access-control-allow-headers", b"authorization, content-type"),
    (b"access-control-max-age", b"600"),
]


class AllowedOrigins:
    def __init__(self, listed: Iterable[str]) -> None:
        self._listed = {_as_browsers_spell(each) for each in listed}

    def include(self, scope: Scope) -> bool:
        origin = header(scope, b"origin") if self._listed else None
        return origin is not None and (origin in self._listed or "*" in self._listed)


def _as_browsers_spell(origin: str) -> str:
    origin = origin.strip().lower().rstrip("/")
    return origin.removesuffix(_USUAL_PORTS.get(origin.partition(":")[0], ""))


def token_only(scope: Scope) -> Scope:
    """The request without its cookies, which a browser adds whichever page is asking."""
    headers = [each for each in scope["headers"] if each[0] != b"cookie"]
    return {**scope, "headers": headers, TOKEN_ONLY: True}


def shared_with_origin(scope: Scope, send: Send) -> Send:
    """Gives a `send` whose replies the asking page may read, and which set no cookie."""
    permission = [
        (b"access-control-allow-origin", (header(scope, b"origin") or "").encode("latin-1")),
        (b"access-control-expose-headers", b"retry-after, content-disposition"),
        (b"vary", b"origin"),
    ]

    async def send_shared(message: AsgiMessage) -> None:
        if message["type"] == "http.response.start":
            kept = (each for each in message.get("headers", ()) if each[0] != b"set-cookie")
            message["headers"] = [*kept, *permission]
        await send(message)

    return send_shared


def is_preflight(scope: Scope) -> bool:
    asked = header(scope, b"access-control-request-method")
    return scope.get("method") == "OPTIONS" and asked is not None


async def answer_preflight(send: Send) -> None:
    await send({"type": "http.response.start", "status": 204, "headers": _PREFLIGHT})
    await send({"type": "http.response.body", "body": b""})
