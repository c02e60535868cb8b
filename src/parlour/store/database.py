"""What a database is to the rest of Parlour, and the statements that a query may yield."""

import time
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

T = TypeVar("T")

WallClock = Callable[[], int]
"""Returns the microseconds since 1970. A test hands in one of its own."""


def wall_time() -> int:
    return time.time_ns() // 1000


class Sql(NamedTuple):
    """An `Sql` is one statement, with a value for each `?` in it."""

    text: str
    values: Sequence[Any] = ()


class Many(NamedTuple):
    """A `Many` is one statement that is run for each row of values."""

    text: str
    rows: Sequence[Sequence[Any]]
    at_once: str | None = None
    """The same statement for PostgreSQL, taking an array for each column.

    When this is given, the query is sent one row: how many rows the statement changed.
    """


class Notify(NamedTuple):
    """A `Notify` tells other servers, once the transaction commits, that these matches changed."""

    match_ids: Sequence[str]


class Now(NamedTuple):
    """A `Now` asks for one row: the wall time on which all who share this database agree."""


SqlRows = Sequence[Sequence[Any]]
SqlStatement = Sql | Many | Notify | Now
Query = Generator[SqlStatement, SqlRows, T]


class Duplicate(Exception):
    """This is thrown into a query whose statement would repeat a unique key."""


class Unavailable(Exception):
    """The database cannot be used just now. A write that raised this may or may not stand."""

    def __init__(self, why: str, *, is_a_lock: bool = False) -> None:
        super().__init__(why)
        self.is_a_lock = is_a_lock
        """Whether it only waited too long for a lock, so that other writes may well pass."""


class Deadlock(Unavailable):
    """This is thrown into a query that waited for a transaction which was waiting for it."""


class CannotOpen(Exception):
    """The database cannot be used at all. The message is for the host."""


class Database(Protocol):
    """A `Database` runs queries. `Sqlite` and `Postgres` are the two that there are."""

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
    """Returns a `?` for each value, joined by commas."""
    return ", ".join("?" * len(values))
