"""The `parlour types` command."""

import typer

from parlour.cli.authoring import game_called
from parlour.cli.common import GameArgument, plain_errors
from parlour.kit.typescript import UnreadableTypes, types_of


def types(game: GameArgument) -> None:
    """Print TypeScript types for a game's options, moves and events, and its view if typed."""
    with plain_errors(UnreadableTypes):
        typer.echo(types_of(game_called(game)))
