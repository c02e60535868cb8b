"""`parlour hopper`: tools for whoever runs a stand. They are safe beside a running server."""

from typing import Annotated

import msgspec
import typer

from parlour.cli.common import ConfigOption, DbOption
from parlour.cli.hosting import load_settings, with_hall
from parlour.hall.hall import Hall
from parlour.web.hopper.rounds import Prize, last_round, prizes_of, prune_round

app = typer.Typer(help="Look after the grid race.", no_args_is_help=True)


@app.command()
def prizes(
    db: DbOption = None,
    config: ConfigOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the prizes that were won, oldest first."""

    async def read(hall: Hall) -> list[Prize]:
        return await prizes_of(hall, range(1, await last_round(hall) + 1))

    won = with_hall(load_settings(config, db=db), read)
    if as_json:
        typer.echo(msgspec.json.encode(won))
        return
    for prize in won:
        typer.echo(
            f"{prize.at.astimezone():%Y-%m-%d %H:%M:%S}  round {prize.round}: "
            f"{prize.winner} won {prize.product.name}"
        )
    if not won:
        typer.echo("No prize has been won yet.")


@app.command()
def prune(db: DbOption = None, config: ConfigOption = None) -> None:
    """Drop the log of past moves. Prizes and the round in play stay as they are."""

    async def prune_all(hall: Hall) -> int:
        numbers = range(1, await last_round(hall) + 1)
        return sum([await prune_round(hall, number) for number in numbers])

    dropped = with_hall(load_settings(config, db=db), prune_all)
    typer.echo(f"Steps dropped from the log: {dropped:,}.")
