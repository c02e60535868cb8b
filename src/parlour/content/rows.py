"""What reading a file gives: an entry for each row that can be used, and a reason for the rest."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Unreadable(Exception):
    """Nothing can be taken from the file. The message says why."""


class Unfit(Exception):
    """One row cannot be used. The message says why."""


class Entry(NamedTuple):
    collection: str
    key: str
    item: Any
    """A Struct."""


class Refusal(NamedTuple):
    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}."


Rows = Sequence[Entry | Refusal]


def attempt(place: str, read: Callable[..., Entry], *row: object) -> Entry | Refusal:
    try:
        return read(*row)
    except Unfit as error:
        return Refusal(place, str(error))
