"""What the author's commands have in common."""

import asyncio
from typing import Annotated, Any

import typer

from parlour.cli.common import plain_errors
from parlour.engine import BareSupply, Game, Seed
from parlour.kit.loading import load_game, read_object
from parlour.kit.testing.faults import Fault


def _json_option(about: str) -> Any:
    def parse(text: str) -> dict[str, Any]:
        try:
            return read_object(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(parser=parse, metavar="JSON", help=f"{about}, as JSON or @FILE.")


Seats = Annotated[int | None, typer.Option(min=0, help="How many seats to deal.")]
Options = Annotated[object, _json_option("What the players choose")]
HouseOption = Annotated[object, _json_option("What the server supplies")]


def game_called(name: str) -> Game[Any]:
    with plain_errors(Fault):
        return load_game(name)


def provided_house(game: Game[Any], options: object, seed: Seed | None) -> object:
    """Returns the house input that a new server would supply for these checked options."""

    async def provide() -> object:
        return (
            await game.provider(BareSupply(game.settings, options, seed)) if game.provider else None
        )

    return asyncio.run(provide())
