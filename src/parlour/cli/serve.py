"""The `parlour serve` command."""

import asyncio
import gc
import os
import signal
import socket
import sys
import threading
from typing import Annotated

import typer
import uvicorn

from parlour.cli.common import ConfigOption, DbOption, GamesOption, fail, plain_errors
from parlour.cli.hosting import HOST_ERRORS, load_settings
from parlour.cli.logs import start_logging
from parlour.hall.settings import Settings
from parlour.web import App
from parlour.web.bodies import LARGEST_BODY
from parlour.web.connections import CannotListen, configuration, listen
from parlour.web.direct import DirectSocket
from parlour.web.extensions import CannotStart

_SECONDS_TO_EXIT = 3


def serve(
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. [default: 127.0.0.1]")
    ] = None,
    port: Annotated[int | None, typer.Option(help="0 takes a free one. [default: 8010]")] = None,
    feed_port: Annotated[
        int | None,
        typer.Option(help="A second port, for a game's feed; 0 turns it off. [default: 8011]"),
    ] = None,
    db: DbOption = None,
    game: GamesOption = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=FILE:FUNCTION",
            help="Offer your own bot at tables. GAME/NAME=… offers it for one game.",
        ),
    ] = None,
    config: ConfigOption = None,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address in links and QR codes.")
    ] = None,
    unlimited: Annotated[
        bool, typer.Option("--unlimited", help="Lift the rate limits, for load tests.")
    ] = False,
) -> None:
    """Run the server."""
    settings = load_settings(
        config,
        host=host,
        port=port,
        feed_port=feed_port,
        db=db,
        game=game or None,
        bot=bot or None,
        public_url=public_url,
        unlimited=unlimited or None,
    )
    start_logging(settings.log_format)
    with (
        plain_errors(CannotStart, *HOST_ERRORS),
        _bind(settings) as listener,
    ):
        app = App(settings)
        config_ = configuration(
            app,
            settings,
            ws=DirectSocket,
            # Above our own limit, so that a message just past it gets an error and not a hang-up.
            ws_max_size=4 * LARGEST_BODY,
            timeout_graceful_shutdown=5,
        )
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            runner.run(_run(app, _Server(config_, settings), listener))
            # All is on disk. Python would wait for ever for a thread of a game's that has hung.
            last_resort = threading.Timer(_SECONDS_TO_EXIT, os._exit, [0])
            last_resort.daemon = True
            last_resort.start()


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def _bind(settings: Settings) -> socket.socket:
    try:
        return listen(settings.host, settings.port)
    except CannotListen as error:
        fail(f"Cannot listen on {error}. Choose another --port or --host.")


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, settings: Settings) -> None:
        super().__init__(config)
        self.settings = settings

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        host, port = (sockets or [])[0].getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
            host, f"[{host}]" if ":" in host else host
        )
        public = (
            f", and to others at {self.settings.public_url}" if self.settings.public_url else ""
        )
        print(f"Parlour is open at http://{host}:{port}{public}", flush=True)


async def _run(app: App, server: _Server, listener: socket.socket) -> None:
    # Uvicorn raises its signal again once it has stopped; the hall must still get to close.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    async with app.running(standalone=True):
        # What is loaded by now lives for good, and a move's garbage has no cycles.
        gc.freeze()
        gc.set_threshold(20_000, 20, 20)
        await server.serve([listener])
