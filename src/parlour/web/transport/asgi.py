"""ASGI's types, and helpers that read a scope, for the code that runs outside the framework."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

Scope = MutableMapping[str, Any]
AsgiMessage = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[AsgiMessage]]
Send = Callable[[AsgiMessage], Awaitable[None]]

SECONDS_TO_READ = "parlour.seconds_to_read"
"""Under this key, our own server notes in a scope how long it took to read the request's head."""


def header(scope: Scope, name: bytes) -> str | None:
    for each, value in scope["headers"]:
        if each == name:
            return str(value.decode("latin-1"))
    return None


def cookie(scope: Scope, name: str) -> str | None:
    """Reads one of our own cookies. It parses no other, since another's may be malformed."""
    # HTTP/2 may send each cookie in a header of its own.
    sent = b";".join(value for each, value in scope["headers"] if each == b"cookie")
    for pair in sent.decode("latin-1").split(";"):
        each, _, value = pair.strip().partition("=")
        if each == name:
            return value.strip('"')
    return None


def is_secure(scope: Scope) -> bool:
    """Whether the connection uses TLS. A scope with no `scheme` does not."""
    return scope.get("scheme") in ("https", "wss")


def root_of(scope: Scope) -> str:
    """The prefix under which the application is mounted, with no slash at its end."""
    return str(scope.get("root_path", "")).rstrip("/")


def path_of(scope: Scope) -> str:
    """The path within the application."""
    path, root = str(scope["path"]), root_of(scope)
    return (path[len(root) :] or "/") if f"{path}/".startswith(f"{root}/") else path


def address_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""
