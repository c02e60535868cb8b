"""A reader returns an entry for each row that can be used, and a reason for each of the rest."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Unreadable(Exception):
    """Nothing can be taken from the file. The message says why."""


class Unfit(Exception):
    """One row cannot be used. The message says why."""


class Entry(NamedTuple):
    """An `Entry` is one item of content that a reader has found."""

    collection: str
    """The collection from which `Supply.draw` will draw it."""
    key: str
    """What tells it from the game's other items."""
    item: Any
    """The item itself, which is a Struct."""


class Refusal(NamedTuple):
    """A `Refusal` stands for a row that was left out."""

    place: str
    """Where the row is, such as "Line 2"."""
    reason: str
    """Why it cannot be used."""

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}."


Rows = Sequence[Entry | Refusal]
"""`Rows` is what a reader returns: an `Entry` or a `Refusal` for each row."""


def attempt(place: str, read: Callable[..., Entry], *row: object) -> Entry | Refusal:
    """Returns `read(*row)`, or a `Refusal` at `place` if that raises `Unfit`.

    >>> def read(line):
    ...     raise Unfit("it has no answer")
    >>> attempt("Line 2", read, "What has no answer?")
    Refusal(place='Line 2', reason='it has no answer')
    """
    try:
        return read(*row)
    except Unfit as error:
        return Refusal(place, str(error))
