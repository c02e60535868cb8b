"""`parlour hangman`: a host's own phrases."""

from pathlib import Path
from typing import Annotated

import typer

from parlour.games.hangman import game
from parlour.games.hangman.bank import LONGEST, SHORTEST, Phrase
from parlour.games.hangman.letters import KEYS, fold
from parlour.plugin.commands import (
    ConfigOption,
    DbOption,
    Entry,
    Rows,
    Unfit,
    attempt,
    import_file,
    settings_of,
    tidy,
)

app = typer.Typer(no_args_is_help=True)


@app.callback()
def hangman() -> None:
    """Add phrases to hangman."""


@app.command("import")
def import_phrases(
    file: Annotated[Path, typer.Argument(help="A text file, with a phrase on each line.")],
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Add phrases from a file. Each one's length decides its tier."""
    extra_keys = set(fold(settings_of(game, config).extra_keys))
    rows = import_file(game, file, _read, db, config)
    phrases = [row.item for row in rows if isinstance(row, Entry) and isinstance(row.item, Phrase)]
    needed = set("".join(fold(phrase.text) for phrase in phrases)) - set(KEYS)
    if needed - extra_keys:
        typer.echo("These letters need keys on screen. Put them, or their whole alphabet so as to")
        typer.echo("give nothing away, under [hangman] in parlour.toml:")
        typer.echo(f'  extra_keys = "{"".join(sorted(needed | extra_keys))}"')


def _read(text: str) -> Rows:
    lines = enumerate(map(tidy, text.split("\n")), 1)
    return [attempt(f"Line {n}", _entry, line) for n, line in lines if line and line[0] != "#"]


def _entry(line: str) -> Entry:
    inside = line[1:-1]
    if line[0] == line[-1] == '"' and '"' not in inside.replace('""', ""):
        line = inside.replace('""', '"').strip()  # As a spreadsheet saves a phrase with a comma.
    if not SHORTEST <= len(line) <= LONGEST:
        raise Unfit(f"it has {len(line):,} characters, and needs {SHORTEST} to {LONGEST}")
    if not fold(line):
        raise Unfit("it has no letter or digit to guess")
    phrase = Phrase(line)
    return Entry(phrase.tier, phrase.key, phrase)
