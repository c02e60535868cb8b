"""The `parlour backup` command."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from parlour.cli.common import ConfigOption, DbOption, fail, plain_errors
from parlour.cli.hosting import HOST_ERRORS, load_settings
from parlour.store.backup import back_up
from parlour.store.copying import CannotCopy


def backup(
    file: Annotated[str, typer.Argument(help="The SQLite file to write.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace it if it exists.")] = False,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Copy the database, SQLite or PostgreSQL, to a SQLite file. A server may be running."""
    if "://" in file:
        fail("A backup is a file. To fill a PostgreSQL database, use `parlour copy`.")
    target = Path(file).expanduser()
    with plain_errors(CannotCopy, *HOST_ERRORS):
        asyncio.run(back_up(load_settings(config, db=db).db, target, replace=replace))
    typer.echo(f"Wrote {target} ({target.stat().st_size:,} bytes).")
