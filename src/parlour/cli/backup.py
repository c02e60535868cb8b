"""The `parlour backup` command."""

import asyncio
import time
from pathlib import Path
from typing import Annotated

import typer

from parlour.cli.common import ConfigOption, DbOption, fail, plain_errors
from parlour.cli.hosting import HOST_ERRORS, load_settings
from parlour.store.backup import back_up
from parlour.store.copying import CannotCopy
from parlour.store.rotation import add_backup, seconds_until_due


def backup(
    file: Annotated[str, typer.Argument(help="The SQLite file to write, or with --keep a folder.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace it if it exists.")] = False,
    keep: Annotated[
        int | None, typer.Option(min=1, help="Add a dated backup, and keep only this many.")
    ] = None,
    every_hours: Annotated[
        float | None,
        typer.Option(min=0.001, max=10_000, help="Keep running, and do so this often."),
    ] = None,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Copy the database, SQLite or PostgreSQL, to a SQLite file. A server may be running."""
    if "://" in file:
        fail("A backup is a file. To fill a PostgreSQL database, use `parlour copy`.")
    if every_hours and not keep:
        fail("--every-hours needs --keep, or the disk would fill.")
    target, location = Path(file).expanduser(), load_settings(config, db=db).db
    with plain_errors(CannotCopy, *HOST_ERRORS):
        if not keep:
            asyncio.run(back_up(location, target, replace=replace))
            _report(target)
        elif not every_hours:
            _report(asyncio.run(add_backup(location, target, keep)))
        else:
            while True:
                time.sleep(seconds_until_due(target, every_hours))
                _report(asyncio.run(add_backup(location, target, keep)))


def _report(written: Path) -> None:
    typer.echo(f"Wrote {written} ({written.stat().st_size:,} bytes).")
