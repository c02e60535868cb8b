"""What a database is to the rest of Parlour, and the statements that a query may yield."""

import time
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

T = TypeVar("T")

WallClock = Callable[[], int]
"""Gives the microseconds since 1970. A test hands in one of its own."""


def wall_time() -> int:
    return time.time_ns() // 1000


class Sql(NamedTuple):
    text: str
    values: Sequence[Any] = ()


class Many(NamedTuple):
    """One statement, run for each row of values."""

    text: str
    rows: Sequence[Sequence[Any]]
    at_once: str | None = None
    """The same for a database with arrays, taking one for each column.

    With this, the statement gives one row: how many rows it changed.
    """


class Notify(NamedTuple):
    """Tells other servers, once the transaction commits, that these matches have changed."""

    match_ids: Sequence[str]


class Now(NamedTuple):
    """Gives one row: the wall time on which all who share this database agree."""


Rows = Sequence[Sequence[Any]]
Statement = Sql | Many | Notify | Now
Query = Generator[Statement, Rows, T]


class Duplicate(Exception):
    """Thrown into a query whose statement would repeat a unique key."""


class Unavailable(Exception):
    """The database cannot be used just now. A write that raised this may or may not stand."""

    def __init__(self, why: str, *, is_a_lock: bool = False) -> None:
        super().__init__(why)
        self.is_a_lock = is_a_lock
        """It waited too long for another transaction, so other writes may well pass."""


class Deadlock(Unavailable):
    """Thrown into a query whose statement waited for a transaction that was waiting for it."""


class CannotOpen(Exception):
    """The database cannot be used at all. The message is for the host."""


class Database(Protocol):
    dialect: str

    async def read(self, query: Query[T]) -> T:
        """Runs `query` on one snapshot."""

    async def write(self, query: Query[T]) -> T:
        """Runs `query` in one transaction, and returns once that is on disk.

        A statement's failure is thrown into the query, unless it is the database that is away.
        """

    async def listen(self, changed: Callable[[list[str] | None], None]) -> None:
        """Passes on other servers' notices until it is cancelled. None means some may be lost."""

    async def close(self) -> None: ...


def marks(values: Sequence[object]) -> str:
    """The placeholders of an `IN` list."""
    return ", ".join("?" * len(values))
