"""The `parlour dev` command."""

import asyncio
from contextlib import suppress
from typing import Annotated

import typer
import uvicorn

from parlour.cli.authoring import HouseOption, Options, Seats, TeamSizes
from parlour.cli.common import GameArgument, fail, plain_errors
from parlour.dev.app import dev_app
from parlour.dev.studio import Studio
from parlour.kit.testing.setups import Wishes
from parlour.web.transport.connections import CannotListen, listen


def dev(
    game: GameArgument,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8020,
    seed: Annotated[int, typer.Option(help="The first match's seed.")] = 0,
    seats: Seats = None,
    teams: TeamSizes = None,
    options: Options = None,
    house: HouseOption = None,
) -> None:
    """Play every seat of a game in a browser. It reloads when you save."""
    with plain_errors():
        studio = Studio(game, Wishes(seats, options, house, teams), seed)
    try:
        # Only on loopback, and with no flag to change that: the page shows every secret.
        listener = listen("127.0.0.1", port)
    except CannotListen as error:
        fail(f"Cannot listen on {error}. Choose another --port.")
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    print(f"The workbench is open at {address}, and reloads when you save.", flush=True)
    config = uvicorn.Config(
        dev_app(studio),
        ws="websockets-sansio",
        log_level="warning",
        timeout_graceful_shutdown=1,
    )
    with listener, suppress(KeyboardInterrupt):
        asyncio.run(uvicorn.Server(config).serve([listener]))
