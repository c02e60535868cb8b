"""The `parlour prune` command."""

from collections import Counter
from typing import Annotated

import typer

from parlour.cli.common import ConfigOption, DbOption, GamesOption
from parlour.cli.hosting import all_games, load_settings, with_hall
from parlour.hall.hall import Hall
from parlour.hall.time import SECOND
from parlour.store import pruning

_AT_A_TIME = 50
"""How many matches one commit removes: few enough that a running server's moves do not wait."""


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
    # A plugin keeps records that point at the matches of an unlisted game, such as an event's
    # teams. A game that cannot be loaded may be such a one.
    is_listed = {each.name: each.listed for each in all_games(settings)}

    async def remove_the_old(hall: Hall) -> Counter[str]:
        """Gives the number of each game's old matches, whether or not they were removed."""
        database, old, last = hall.database, Counter[str](), ""
        before = hall.time.now() - days * 86_400 * SECOND
        while found := await database.read(pruning.ended_before(before, last, _AT_A_TIME)):
            ids = [match_id for match_id, name in found if is_listed.get(name)]
            if ids and not dry_run:
                await database.write(pruning.remove(ids))
            old.update(name for _, name in found)
            last = found[-1][0]
        return old

    old = with_hall(settings, remove_the_old)
    total = sum(count for name, count in old.items() if is_listed.get(name))
    typer.echo(f"Matches {'that would be ' * dry_run}removed: {total:,}.")
    for name in sorted(old.keys() - is_listed.keys()):
        typer.echo(
            f"Old matches of {name} that stay, since that game cannot be loaded: {old[name]:,}. "
            "Install it, or give its rules with --game."
        )
