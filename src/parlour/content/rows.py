"""A reader returns an entry for each row that can be used, and a reason for each of the rest."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from parlour.engine import Text


def words_of(error: Exception) -> str:
    """Returns an error's message. Unlike `str(error)`, it keeps a `Text` translatable."""
    return error.args[0] if [*map(type, error.args)] == [Text] else str(error)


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

    @property
    def words(self) -> Text:
        """Its place and its reason as one line, which can be translated."""
        return Text("{place}: {reason}.", place=self.place, reason=self.reason)

    def __str__(self) -> str:
        return str(self.words)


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
        return Refusal(place, words_of(error))
