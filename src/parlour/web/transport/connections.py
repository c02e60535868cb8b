"""Listening on a port, and the limits that a connection meets before it is a request."""

import asyncio
import logging
import socket
import sys
import time
from contextlib import suppress
from functools import cache
from typing import Any, ClassVar

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from parlour.hall.errors import Refused
from parlour.hall.settings import Settings
from parlour.web.site import problems
from parlour.web.transport.asgi import SECONDS_TO_READ

log = logging.getLogger("parlour")

LARGEST_HEAD = 64 * 1024
SILENT_SECONDS = 30
"""How long to wait for a request's head, and then for each piece of its body."""
_KEEP_ALIVE_SECONDS = 130
"""Longer than Caddy's two minutes: a proxy must never pick a connection that we are closing."""
_SPARE_FILES = 128
"""Open files that are kept back for the database, templates, bots and bursts of connections."""


class CannotListen(Exception):
    """A port could not be opened. The message has the address, and the system's reason."""


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both = host == "::" and socket.has_dualstack_ipv6()
    try:
        bound = socket.create_server((host, port), family=family, dualstack_ipv6=takes_both)
    except OSError as error:
        # Not `os.strerror`, which knows none of Windows' socket errors.
        why = (error.strerror or str(error)).partition(" (while attempting")[0]
        raise CannotListen(f"{host}:{port}: {why}") from None
    # Asyncio sets TCP_NODELAY only on sockets that name their protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def configuration(app: Any, settings: Settings, **particular: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        interface="asgi3",
        http=GuardedHttp,
        ws_per_message_deflate=False,
        lifespan="off",
        log_config=None,
        access_log=False,  # Some paths hold tokens, such as a team's link.
        server_header=False,
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        **particular,
    )


@cache
def most_connections() -> int:
    """Raises this process's limit on open files as far as it may, and counts the room left."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = 65_536 if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return max(files - _SPARE_FILES, files // 2)


class GuardedHttp(HttpToolsProtocol):
    """Uvicorn's HTTP protocol, with limits on the size of a head and on how long it may take."""

    _waiting: ClassVar[dict["GuardedHttp", None]] = {}
    """The connections that have not yet sent a whole request, the longest waiting first."""
    _warned_at: ClassVar[float] = -60.0
    _unread = 0
    """Bytes since the parser last gave a head, or a piece of a body."""
    _is_whole = False
    _read_at = 0.0
    _silence: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._waiting[self] = None
        self._expect_more()
        if len(self.connections) > most_connections():
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        self._waiting.pop(self, None)
        self._progress()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._is_whole, self._read_at = False, time.perf_counter()
        while data and self in self.connections and not self.transport.is_closing():
            room = LARGEST_HEAD - self._unread
            piece, data = data[:room], data[room:]
            self._unread += len(piece)
            super().data_received(piece)
            if self._unread >= LARGEST_HEAD:
                detail = f"A request's address and headers may take {LARGEST_HEAD // 1024} KiB."
                self._turn_away(Refused(431, "headers_too_large", detail))
        if not self._is_whole and self in self.connections:  # A WebSocket has left them.
            self._expect_more()

    def handle_websocket_upgrade(self) -> None:
        super().handle_websocket_upgrade()
        del self.parser  # It holds us in a cycle, and `connection_lost` goes to the socket now.

    def on_message_begin(self) -> None:
        self._is_whole = False
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._progress()
        super().on_headers_complete()
        self.scope[SECONDS_TO_READ] = time.perf_counter() - self._read_at  # type: ignore[literal-required]

    def on_body(self, body: bytes) -> None:
        self._progress()
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._progress()
        self._is_whole = True
        self._waiting.pop(self, None)
        super().on_message_complete()

    def on_response_complete(self) -> None:
        if not self.pipeline and self in self.connections:
            self._waiting[self] = None
        super().on_response_complete()

    def _progress(self) -> None:
        self._unread = 0
        if self._silence is not None:
            self._silence.cancel()
            self._silence = None

    def _expect_more(self) -> None:
        if self._silence is None:
            self._silence = self.loop.call_later(SILENT_SECONDS, self._end_if_silent)

    def _end_if_silent(self) -> None:
        self._silence = None
        if self.flow.read_paused:  # Then it is we who are not listening.
            self._expect_more()
        else:
            self.transport.abort()

    def _make_room(self) -> None:
        if time.monotonic() - self._warned_at >= 60:
            GuardedHttp._warned_at = time.monotonic()
            log.warning(
                "All %s connections are in use, so the idlest are being closed. "
                "To have more, raise the limit on open files (ulimit -n).",
                most_connections(),
            )
        idlest = next(iter(self._waiting))
        del self._waiting[idlest]
        if idlest is self:
            self._turn_away(Refused(503, "busy", "This server is full.", retry_after=5))
        else:
            idlest.transport.abort()

    def _turn_away(self, refusal: Refused) -> None:
        status, headers, body = problems.as_problem(refusal)
        lines = [b"HTTP/1.1 %d " % status, b"connection: close", *map(b": ".join, headers)]
        self.transport.write(b"\r\n".join([*lines, b"", body]))
        self.transport.close()
