"""What the commands share: their common flags, and how they fail."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from parlour.engine import InvalidSetup, UnknownGame, find_game
from parlour.flows.errors import FlowError

GameArgument = Annotated[str, typer.Argument(help="An installed game's name, or a rules file.")]
DbOption = Annotated[
    str | None, typer.Option(metavar="PATH_OR_URL", help="The database. [default: parlour.db]")
]
"""The type of a command's `--db` parameter."""
ConfigOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Settings. [default: parlour.toml]")
]
"""The type of a command's `--config` parameter."""
GamesOption = Annotated[
    list[str] | None, typer.Option("--game", metavar="FILE", help="A further game. Repeatable.")
]


def fail(message: object, status: int = 1) -> NoReturn:
    """Prints an error, and exits with `status`."""
    typer.echo(f"Error: {message}", err=True)
    raise typer.Exit(status)


@contextmanager
def plain_errors(*others: type[Exception]) -> Iterator[None]:
    """Ends the command with no traceback at an error whose message is written for people."""
    plain: tuple[type[Exception], ...] = (UnknownGame, FlowError, InvalidSetup, *others)
    try:
        yield
    except plain as error:
        fail(error)
    except SyntaxError as error:
        fail(f"{error.filename}:{error.lineno}: {error.msg}.")
    except Exception as error:
        calls = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
        if find_game.__code__ not in calls:
            raise
        from parlour.kit.testing.faults import fault_for  # Few commands need the kit.

        fault = fault_for(error)
        fail(f"The rules raised on import. {fault.message}\n{fault.detail}")
