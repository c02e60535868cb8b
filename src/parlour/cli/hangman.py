"""`parlour hangman`: a host's own phrases."""

from pathlib import Path
from typing import Annotated

import typer

from parlour.cli.common import ConfigOption, DbOption, plain_errors
from parlour.cli.hosting import HOST_ERRORS, load_settings
from parlour.cli.importing import Entry, Rows, Unfit, attempt, import_file
from parlour.cli.text_cleanup import tidy
from parlour.games.hangman import game
from parlour.games.hangman.bank import LONGEST, SHORTEST, Phrase
from parlour.games.hangman.letters import KEYS, fold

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
    settings = load_settings(config, db=db)
    with plain_errors(*HOST_ERRORS):
        extra_keys = set(fold(settings.of_game(game).extra_keys))
    rows = import_file(game.name, file, _read, settings)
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
