"""The `parlour check` command."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from parlour.cli.authoring import HouseOption, Options, Seats, TeamSizes, game_called
from parlour.cli.common import GameArgument, plain_errors
from parlour.kit.checking.examining import examine
from parlour.kit.checking.session import STEPS
from parlour.kit.checking.stored import try_stored_matches
from parlour.kit.testing.setups import Wishes
from parlour.store.database import CannotOpen, Unavailable
from parlour.web.drawing.boards import Boards


def check(
    game: GameArgument,
    matches: Annotated[
        int | None, typer.Option(min=1, help="How many to play. By default, a few seconds' worth.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="Leave a match after so many steps.")] = STEPS,
    seed: Annotated[int, typer.Option(help="The first match's seed.")] = 0,
    seats: Seats = None,
    teams: TeamSizes = None,
    options: Options = None,
    house: HouseOption = None,
    lock: Annotated[
        Path | None, typer.Option(help="The lock to compare with. By default, beside the rules.")
    ] = None,
    db: Annotated[
        str | None, typer.Option(help="Also try this database's unfinished matches. Only reads.")
    ] = None,
) -> None:
    """Test a game by playing it. Exits 1 on a fault."""
    found, wishes = game_called(game), Wishes(seats, options, house, teams)
    report = examine(
        found, wishes, seed=seed, matches=matches, steps=steps, lock=lock, boards=Boards()
    )
    if db is not None:
        with plain_errors(CannotOpen, Unavailable):
            asyncio.run(try_stored_matches(found, db, report))
    typer.echo(report.describe(repr(game)))
    if report.faults:
        raise typer.Exit(1)
