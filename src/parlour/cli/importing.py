"""What the commands that add content share: reading a file, storing it, and a true count."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import typer

from parlour.cli.common import fail
from parlour.cli.hosting import with_house
from parlour.engine.game import Game
from parlour.hall.plugins.house import House
from parlour.textfiles import read_text

LARGEST_FILE = 20_000_000
ITEMS_A_COMMIT = 500
"""Few enough that a running server's moves do not wait for an import."""

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


class Unreadable(Exception):
    """Nothing can be taken from the file. The message says why."""


class Unfit(Exception):
    """One row cannot be used. The message says why."""


class Entry(NamedTuple):
    collection: str
    key: str
    item: msgspec.Struct


class Refusal(NamedTuple):
    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}."


Rows = Sequence[Entry | Refusal]


@dataclass
class ImportReport:
    """Each row is counted once: as added, as repeated or as refused."""

    added: Counter[str] = field(default_factory=Counter)
    """By collection."""
    repeated: int = 0
    refused: list[Refusal] = field(default_factory=list)

    async def store(self, house: House, rows: Rows) -> None:
        self.refused += [row for row in rows if isinstance(row, Refusal)]
        entries = [row for row in rows if isinstance(row, Entry)]
        for first in range(0, len(entries), ITEMS_A_COMMIT):
            batch = entries[first : first + ITEMS_A_COMMIT]
            added = await house.add_content(batch)
            self.added += added
            self.repeated += len(batch) - added.total()

    def __str__(self) -> str:
        added, refused = self.added.total(), len(self.refused)
        counts = f"Added {added}, already had {self.repeated}, refused {refused}."
        by_collection = [f"  {name}: {count}" for name, count in sorted(self.added.items())]
        return "\n".join([*map(str, self.refused), counts, *by_collection])


def import_file(
    game: Game[Any],
    path: Path,
    read: Callable[[str], Rows],
    db: str | None = None,
    config: Path | None = None,
) -> Rows:
    """Stores what `read` finds in the file, and prints the report."""
    try:
        rows = read(_text_of(path))
    except Unreadable as error:
        fail(f"Cannot import {path}. {error}")
    report = ImportReport()
    with_house(game, lambda house: report.store(house, rows), db, config, create=True)
    typer.echo(report)
    return rows


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Unreadable(f"{error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise Unreadable(f"It is over {LARGEST_FILE // 10**6} MB. Split it.")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise Unreadable("It is an office document or an archive. Save it as CSV or plain text.")
    try:
        text = read_text(data)
    except ValueError as error:
        raise Unreadable(str(error)) from None
    text = _FENCE.sub("", text)  # Its line stays, blank, so that rows keep their numbers.
    if not text.strip():
        raise Unreadable("It is empty.")
    return text


def attempt(place: str, read: Callable[..., Entry], *row: object) -> Entry | Refusal:
    try:
        return read(*row)
    except Unfit as error:
        return Refusal(place, str(error))
