"""What the author's commands have in common."""

from typing import Annotated, Any, NoReturn

import typer

from parlour.engine.errors import UnknownGame
from parlour.engine.game import Game
from parlour.kit.faults import Fault
from parlour.kit.loading import load_game, read_object


def _json_option(about: str) -> Any:
    def parse(text: str) -> dict[str, Any]:
        try:
            return read_object(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(parser=parse, metavar="JSON", help=f"{about}, as JSON or @FILE.")


GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="An installed game, a rules file or its folder.")
]
Seats = Annotated[int | None, typer.Option(min=0, help="How many seats to deal.")]
Options = Annotated[object, _json_option("What the players choose")]
House = Annotated[object, _json_option("What the server supplies")]


def stop(problem: object, code: int = 1) -> NoReturn:
    typer.echo(str(problem), err=True)
    raise typer.Exit(code)


def game_called(name: str) -> Game[Any]:
    try:
        return load_game(name)
    except UnknownGame as error:
        stop(error, 2)
    except Fault as fault:
        stop(fault)
