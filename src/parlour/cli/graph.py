"""The `parlour graph` command."""

from typing import Annotated

import typer

from parlour.cli.authoring import game_called
from parlour.cli.common import GameArgument
from parlour.kit.graphing.drawing import draw


def graph(
    game: GameArgument,
    plantuml: Annotated[bool, typer.Option("--plantuml", help="Write PlantUML instead.")] = False,
) -> None:
    """Print a game's state machine as Mermaid."""
    typer.echo(draw(game_called(game), "plantuml" if plantuml else "mermaid"))
