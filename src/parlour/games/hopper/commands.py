"""`parlour hopper`: tools for whoever runs a stand. They are safe beside a running server."""

from typing import Annotated

import msgspec
import typer

from parlour.games.hopper import game
from parlour.games.hopper.web.rounds import Prize, last_round, prizes_of, prune_round
from parlour.plugin import House
from parlour.plugin.commands import ConfigOption, DbOption, with_house

app = typer.Typer(help="Look after the grid race.", no_args_is_help=True)


@app.command()
def prizes(
    db: DbOption = None,
    config: ConfigOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the prizes that were won, oldest first."""

    async def read(house: House) -> list[Prize]:
        return await prizes_of(house, range(1, await last_round(house) + 1))

    won = with_house(game, read, db, config)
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

    async def prune_all(house: House) -> int:
        numbers = range(1, await last_round(house) + 1)
        return sum([await prune_round(house, number) for number in numbers])

    dropped = with_house(game, prune_all, db, config)
    typer.echo(f"Steps dropped from the log: {dropped:,}.")
