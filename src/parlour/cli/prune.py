"""The `parlour prune` command."""

from typing import Annotated

import typer

from parlour.cli.common import ConfigOption, DbOption, GamesOption
from parlour.cli.hosting import all_games, load_settings, with_hall
from parlour.hall.hall import Hall
from parlour.hall.time import SECOND
from parlour.store import pruning

_AT_A_TIME = 50
"""Few enough that a running server's moves do not wait."""


def prune(
    days: Annotated[
        # No fewer than one, since a move's key is promised for a day.
        int, typer.Option(min=1, max=36_500, help="Keep those that ended within this many days.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count them.")] = False,
    db: DbOption = None,
    game: GamesOption = None,
    config: ConfigOption = None,
) -> None:
    """Remove old finished matches, with their replays. The ledger and all balances stay."""
    settings = load_settings(config, db=db, game=game or None)
    # An adapter keeps records that point at its matches, such as an event's teams.
    spared = [each.name for each in all_games(settings) if not each.listed]

    async def remove_the_old(hall: Hall) -> int:
        database, total, last = hall.database, 0, ""
        before = hall.time.now() - days * 86_400 * SECOND
        while ids := await database.read(pruning.finished_before(before, spared, last, _AT_A_TIME)):
            if not dry_run:
                await database.write(pruning.remove(ids))
            total, last = total + len(ids), ids[-1]
        return total

    total = with_hall(settings, remove_the_old)
    typer.echo(f"Matches {'that would be ' * dry_run}removed: {total:,}.")
