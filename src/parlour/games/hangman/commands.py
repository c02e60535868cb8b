"""`parlour hangman`: a host's own phrases."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from parlour.games.hangman import game
from parlour.plugin.commands import (
    ColumnsOption,
    ConfigOption,
    DbOption,
    DryRunOption,
    EncodingOption,
    FirstRowOption,
    import_content,
)

app = typer.Typer(no_args_is_help=True)


@app.callback()
def hangman() -> None:
    """Add phrases to hangman."""


@app.command("import")
def import_phrases(
    file: Annotated[
        Path, typer.Argument(help='A phrase on each line, or a sheet with a "phrase" column.')
    ],
    columns: ColumnsOption = None,
    first_row: FirstRowOption = None,
    lines: Annotated[
        Literal["first", "second", "whole"] | None,
        typer.Option(help="Which part is the phrase, where lines have two."),
    ] = None,
    encoding: EncodingOption = None,
    dry_run: DryRunOption = False,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Add phrases from a file, or correct those that it brought before.

    Each one's length decides its tier.
    """
    import_content(
        game,
        file,
        db,
        config,
        encoding=encoding,
        dry_run=dry_run,
        columns=columns,
        first_row=first_row,
        lines=lines,
    )
