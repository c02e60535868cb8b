"""The `parlour new` command."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from parlour.cli.common import plain_errors
from parlour.kit.scaffold import write_package


def new(
    name: Annotated[Path, typer.Argument(help="The game's name, and the folder to make.")],
) -> None:
    """Write a working game package in ./NAME."""
    with plain_errors(ValueError, OSError):
        written = write_package(name)
    typer.echo("\n".join(["Wrote:", *(f"  {path}" for path in written)]))
    typer.echo(
        f"\nPlay it, and edit its rules.py as you do:\n  parlour dev {shlex.quote(str(name))}"
    )
