"""`parlour riddles import FILE`, for a file of `question | answer` lines."""

from pathlib import Path

import typer

from parlour.plugin.commands import DbOption, Entry, Rows, Unfit, attempt, import_file

from .rules import Riddle, game

app = typer.Typer()


@app.callback()
def riddles() -> None:
    """Add riddles."""


@app.command("import")
def import_riddles(file: Path, db: DbOption = None) -> None:
    import_file(game, file, read, db)


def read(text: str) -> Rows:
    return [attempt(f"Line {n}", entry, line) for n, line in enumerate(text.splitlines(), 1)]


def entry(line: str) -> Entry:
    question, _, answer = map(str.strip, line.partition("|"))
    if not answer:
        raise Unfit("it has no answer")
    return Entry("riddles", question, Riddle(question, answer))
