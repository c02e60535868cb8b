"""What the commands that add content share: reading a file, storing it, and the report."""

import asyncio
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer

from parlour.cli.common import fail, plain_errors
from parlour.cli.hosting import load_settings, with_house
from parlour.content.bank import Bank, read_upload
from parlour.content.declaring import Content, declared_content
from parlour.content.report import ImportReport
from parlour.content.rows import Rows, Unreadable
from parlour.content.upload import LARGEST_FILE, Upload
from parlour.engine import Game
from parlour.hall.errors import BrokenPlugin
from parlour.hall.plugins.house import House
from parlour.store.opening import is_postgres


class FirstRow(StrEnum):
    """A `FirstRow` is a value of `--first-row`."""

    HEADINGS = "headings"
    DATA = "data"


EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Such as mac-roman. [default: detected]")
]
"""The type of an import's `--encoding` parameter."""
ColumnsOption = Annotated[
    str | None,
    typer.Option(
        metavar="PART=COLUMN,…",
        help="Which column is which, by heading or by number from 1. Join several with +.",
    ),
]
"""The type of `--columns`, for a reader that calls `read_sheets`. It is the choice `columns`."""
FirstRowOption = Annotated[
    FirstRow | None, typer.Option(help="What the first row is, where the file leaves that open.")
]
"""The type of `--first-row`, for a reader that calls `read_sheets`: the choice `first_row`."""
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")]
"""The type of an import's `--dry-run` parameter."""

DRY_RUN = "This was a dry run: nothing was changed."


def content_of(game: Game[Any]) -> Content:
    with plain_errors(BrokenPlugin):
        return declared_content(game) or Content()


def import_content(
    game: Game[Any],
    path: Path,
    db: str | None = None,
    config: Path | None = None,
    *,
    encoding: str | None = None,
    dry_run: bool = False,
    **choices: str | None,
) -> Rows:
    """Does what `import_file` does, but reads the file with the game's `Content`."""
    return _import(game, content_of(game), path, db, config, encoding, dry_run, choices)


def import_file(
    game: Game[Any],
    path: Path,
    read: Callable[[str], Rows],
    db: str | None = None,
    config: Path | None = None,
    *,
    encoding: str | None = None,
    dry_run: bool = False,
) -> Rows:
    """Stores the `Rows` that `read(text)` finds in a text file, prints a report, and returns them.

    The file may have up to 20 MB. A missing database is made.
    """
    content = Content(read=lambda upload: read(upload.text))
    return _import(game, content, path, db, config, encoding, dry_run, {})


def database_name(db: str | None, config: Path | None) -> str:
    """Returns the database's whole path, or its address without the password."""
    location = load_settings(config, db=db).db
    if not is_postgres(location):
        return str(Path(location).absolute())
    scheme, _, rest = location.partition("://")
    address = urlsplit("//" + rest.rpartition("@")[2])
    return f"{scheme}://{address.netloc}{address.path}"


def _import(
    game: Game[Any],
    content: Content,
    path: Path,
    db: str | None,
    config: Path | None,
    encoding: str | None,
    dry_run: bool,
    choices: dict[str, str | None],
) -> Rows:
    try:
        with path.open("rb") as file:
            upload = Upload(path.name, file.read(LARGEST_FILE + 1), encoding, choices)
        rows = read_upload(content, upload)
    except OSError as error:
        fail(f"Cannot import {path}. {error.strerror}.")
    except Unreadable as error:
        fail(f"Cannot import {path}. {error}")

    async def take(house: House | None) -> ImportReport:
        return await Bank(content, house).take(upload, rows, dry_run=dry_run)

    location = load_settings(config, db=db).db
    if dry_run and not is_postgres(location) and not Path(location).exists():
        report = asyncio.run(take(None))
    else:
        report = with_house(game, take, db, config, create=not dry_run)
    report.facts = {"Database": database_name(db, config), **report.facts}
    typer.echo(report)
    if dry_run:
        typer.echo(DRY_RUN)
    return rows
