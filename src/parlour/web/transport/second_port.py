"""A second port for one plugin's socket, for protocols that expect it at the root of its own."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from parlour.web.site.admitting_sockets import admitted
from parlour.web.site.shared import Site
from parlour.web.transport.asgi import Receive, Scope, Send
from parlour.web.transport.bodies import LARGEST_BODY
from parlour.web.transport.connections import CannotListen, configuration, listen
from parlour.web.transport.sockets import Socket


class CannotStart(Exception):
    """The server cannot start. The message tells the host which setting to change."""


class _SecondServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to the main server."""
        yield


@asynccontextmanager
async def second_port(
    site: Site, plugin: str, handler: Callable[..., Awaitable[None]]
) -> AsyncIterator[None]:
    """Listens on the host's `feed_port`, and gives each socket to the named plugin's handler."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            client = Socket(scope, receive, send, site.socket_writer)
            serving = client.serve(handler, within=admitted(client, site, plugin))
            await site.visit(scope).run(serving)
            return
        headers = [(b"upgrade", b"websocket"), (b"content-type", b"text/plain")]
        await send({"type": "http.response.start", "status": 426, "headers": headers})
        text = b"This port is a game's WebSocket feed. Its pages are on the main port.\n"
        await send({"type": "http.response.body", "body": text})

    config = configuration(
        app,
        site.settings,
        ws="websockets-sansio",
        ws_max_size=LARGEST_BODY,
        timeout_graceful_shutdown=2,
    )
    server = _SecondServer(config)
    with _listen(site.settings.host, site.settings.feed_port) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            await serving


def _listen(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except CannotListen as error:
        raise CannotStart(
            f"The feed cannot listen on {error}. "
            "Choose another --feed-port, or turn it off with --feed-port 0."
        ) from None
