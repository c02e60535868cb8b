"""The `parlour lock` command."""

from pathlib import Path
from typing import Annotated

import typer

from parlour.cli.authoring import HouseOption, Options, Seats, TeamSizes, game_called
from parlour.cli.common import GameArgument, fail
from parlour.kit.checking.examining import lock_rules
from parlour.kit.locking.lockfile import default_path
from parlour.kit.testing.faults import nearby
from parlour.kit.testing.setups import Wishes


def lock(
    game: GameArgument,
    file: Annotated[
        Path | None, typer.Option("--lock", help="Where to write. By default, beside the rules.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Write it even if saved matches would break.")
    ] = False,
    seats: Seats = None,
    teams: TeamSizes = None,
    options: Options = None,
    house: HouseOption = None,
) -> None:
    """Record what saved matches depend on, for `parlour check` to compare with."""
    found = game_called(game)
    path = file or default_path(found)
    typer.echo(f"Playing {found.name}, to save a match at each wait…", err=True)
    report = lock_rules(found, Wishes(seats, options, house, teams), path, force=force)
    if report.faults:
        typer.echo(report.describe(repr(game)))
        fail("The lock was not written.")
    typer.echo(f"Locked version {found.version} of {found.name} in {nearby(str(path))}. Commit it.")
