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
from msgspec.structs import replace

from parlour.cli.common import ConfigOption, DbOption, GamesOption, fail, plain_errors
from parlour.cli.hosting import HOST_ERRORS, load_settings
from parlour.cli.logs import start_logging
from parlour.hall.errors import log
from parlour.hall.meter.threads import YieldingThreads
from parlour.hall.settings import Settings
from parlour.web import App
from parlour.web.transport.bodies import LARGEST_BODY
from parlour.web.transport.connections import CannotListen, configuration, listen
from parlour.web.transport.direct import DirectSocket
from parlour.web.transport.proxies import faults_in
from parlour.web.transport.second_port import CannotStart

_SECONDS_TO_EXIT = 3
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
"""The addresses that stand for every interface, and how this computer reaches each."""


def serve(
    lan: Annotated[
        bool,
        typer.Option("--lan", help="Let in phones on this network, and show them a QR code."),
    ] = False,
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
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Offer this game, and no others. Repeatable."),
    ] = None,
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
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let pages from there call the API. Repeatable."),
    ] = None,
    unlimited: Annotated[
        bool, typer.Option("--unlimited", help="Lift the rate limits, for load tests.")
    ] = False,
) -> None:
    """Run the server."""
    settings = load_settings(
        config,
        host=host or ("0.0.0.0" if lan else None),
        port=port,
        feed_port=feed_port,
        db=db,
        game=game or None,
        only=only or None,
        bot=bot or None,
        public_url=public_url,
        allowed_origins=allow_origin or None,
        unlimited=unlimited or None,
    )
    start_logging(settings.log_format)
    with (
        plain_errors(CannotStart, *HOST_ERRORS),
        _bind(settings) as listener,
    ):
        settings = replace(settings, port=listener.getsockname()[1])  # It may have been 0.
        urls: list[str] | None = None
        if lan:
            urls = [public_url] if public_url else _lan_urls(listener)
            settings = replace(settings, public_url=urls[0] if urls else None)
        app = App(settings)
        for fault in faults_in(settings):
            log.warning("%s", fault)
        config_ = configuration(
            app,
            settings,
            ws=DirectSocket,
            # Above our own limit, so that a message just past it gets an error and not a hang-up.
            ws_max_size=4 * LARGEST_BODY,
            timeout_graceful_shutdown=5,
        )
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            runner.run(_run(app, _Server(config_, settings, urls), listener))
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


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _lan_urls(listener: socket.socket) -> list[str]:
    """Returns the URLs at which other devices may reach the server, the likeliest first."""
    from parlour.cli.lan import interfaces, lan_addresses  # Only --lan needs psutil.

    host, port = listener.getsockname()[:2]
    hosts = lan_addresses(interfaces()) if host in _EVERYWHERE else [host]
    return [_url(each, port) for each in hosts]


def _invite_phones(urls: list[str]) -> None:
    from parlour.cli.qr import print_qr  # Only --lan needs Rich.

    if not urls:
        print("This computer is on no network, so phones cannot reach it.")
        print("Join the Wi-Fi that they are on, and start Parlour again.", flush=True)
        return
    print_qr(urls[0])
    print("Scan this on a phone that is on the same Wi-Fi.")
    print("If this computer asks whether Python may accept connections, allow it.")
    if urls[1:]:
        print("If a phone cannot open it, this computer is on other networks too. Try:")
    for url in urls[1:]:
        print(f"  parlour serve --lan --public-url {url}")
    print("Ctrl+C stops Parlour.", flush=True)


class _Server(uvicorn.Server):
    """This is uvicorn's server, which also prints its address once it has started."""

    def __init__(self, config: uvicorn.Config, settings: Settings, lan: list[str] | None) -> None:
        super().__init__(config)
        self.settings, self.lan = settings, lan

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        host, port = (sockets or [])[0].getsockname()[:2]
        public = (
            f", and to others at {self.settings.public_url}" if self.settings.public_url else ""
        )
        print(f"Parlour is open at {_url(_EVERYWHERE.get(host, host), port)}{public}", flush=True)
        if self.lan is not None:
            _invite_phones(self.lan)


async def _run(app: App, server: _Server, listener: socket.socket) -> None:
    # Uvicorn raises its signal again once it has stopped; the hall must still get to close.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    asyncio.get_running_loop().set_default_executor(YieldingThreads())
    async with app.running(standalone=True):
        gc.freeze()  # What is loaded by now lives for good.
        await server.serve([listener])
