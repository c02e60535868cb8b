"""The `parlour copy` command."""

import asyncio
from typing import Annotated

import typer

from parlour.cli.common import ConfigOption, DbOption, plain_errors
from parlour.cli.hosting import HOST_ERRORS, load_settings
from parlour.store.copying import CannotCopy, copy_to_postgres


def copy(
    url: Annotated[str, typer.Argument(help="The postgresql:// URL of an empty database.")],
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Copy a SQLite database into PostgreSQL. Moves that are made after it begins stay behind."""
    with plain_errors(CannotCopy, *HOST_ERRORS):
        counts = asyncio.run(copy_to_postgres(load_settings(config, db=db).db, url))
    for table, rows in counts.items():
        typer.echo(f"{rows:>12,}  {table}")
    typer.echo("Copied. Check it with `parlour audit`, giving the same URL as --db.")
