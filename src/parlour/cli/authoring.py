"""What the author's commands have in common."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from parlour.cli.common import fail, plain_errors
from parlour.engine import BareSupply, Game, Seed, watchdog
from parlour.kit.loading import load_game, read_object
from parlour.kit.testing.faults import Fault, fault_for


def _json_option(about: str) -> Any:
    def parse(text: str) -> dict[str, Any]:
        try:
            return read_object(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(parser=parse, metavar="JSON", help=f"{about}, as JSON or @FILE.")


Seats = Annotated[int | None, typer.Option(min=0, help="How many seats to deal.")]
TeamSizes = Annotated[object, _json_option("The size of each team, by its name")]
Options = Annotated[object, _json_option("What the players choose")]
HouseOption = Annotated[object, _json_option("What the server supplies")]


def game_called(name: str) -> Game[Any]:
    with plain_errors(Fault):
        return load_game(name)


@contextmanager
def stopping_runaways(bot_seconds: float = 0) -> Iterator[None]:
    """Ends the command where a server would interrupt a bot or the rules, and shows the line."""
    try:
        with watchdog.watched(extra_patience=bot_seconds):
            yield
    except watchdog.Runaway as error:
        turn = f" That may be a bot which overran its {bot_seconds:g} s." if bot_seconds else ""
        fail(f"{error}{turn}\n{fault_for(error).detail}")


def provided_house(game: Game[Any], options: object, seed: Seed | None) -> object:
    """Returns the house input that a new server would supply for these checked options."""

    async def provide() -> object:
        return (
            await game.provider(BareSupply(game.settings, options, seed)) if game.provider else None
        )

    return asyncio.run(provide())
