"""SQLite in WAL mode, with every commit synced. One thread writes and one reads."""

import asyncio
import os
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Self, TypeVar

from parlour.store.database import (
    CannotOpen,
    Duplicate,
    Many,
    Now,
    Query,
    Sql,
    SqlRows,
    SqlStatement,
    Unavailable,
    WallClock,
    wall_time,
)

T = TypeVar("T")

_OLDEST_SQLITE = (3, 35)
_BUSY_SECONDS = 5
_LONGEST_LOG = 16 * 2**20
_COMMITS_BETWEEN_LOOKS = 16


def execute(connection: sqlite3.Connection, statement: SqlStatement, clock: WallClock) -> SqlRows:
    try:
        if isinstance(statement, Many):
            return [(connection.executemany(statement.text, statement.rows).rowcount,)]
        if isinstance(statement, Sql):
            return connection.execute(*statement).fetchall()
    except sqlite3.IntegrityError as error:
        if error.sqlite_errorname.endswith(("UNIQUE", "PRIMARYKEY")):
            raise Duplicate from None
        raise
    return [(clock(),)] if isinstance(statement, Now) else ()


class _Worker:
    """A `_Worker` runs queries on one connection, in a thread of its own."""

    def __init__(self, path: Path, begin: str, clock: WallClock) -> None:
        self._begin, self._clock = begin, clock
        self._connection = sqlite3.connect(
            path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            self._refuse_a_strangers_database()
            self._connection.execute("PRAGMA journal_mode = WAL")
            self._connection.execute("PRAGMA synchronous = FULL")
            # A batch's savepoint would spill to a file, and its pages would be read back from disk.
            self._connection.execute("PRAGMA temp_store = MEMORY")
            self._connection.execute("PRAGMA cache_size = -4000")
            self._connection.execute("PRAGMA wal_autocheckpoint = 0")  # See `_Writer`.
            self._connection.execute(f"PRAGMA journal_size_limit = {_LONGEST_LOG}")
            self._connection.execute("PRAGMA fullfsync = ON")  # macOS syncs less without it.
        except BaseException:
            self._connection.close()
            raise
        self._thread = ThreadPoolExecutor(1, "parlour-sqlite")

    def _refuse_a_strangers_database(self) -> None:
        tables = {name for (name,) in self._connection.execute("SELECT name FROM sqlite_master")}
        if tables and "parlour_schema" not in tables:
            raise sqlite3.DatabaseError("it belongs to another program")

    async def run(self, query: Query[T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, query)

    def _run(self, query: Query[T]) -> T:
        connection = self._connection
        try:
            connection.execute(self._begin)
            try:
                with closing(query):
                    outcome = self._drive(query)
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")
        except sqlite3.OperationalError as error:
            raise Unavailable(str(error)) from error
        return outcome

    def _drive(self, query: Query[T]) -> T:
        try:
            statement = next(query)
            while True:
                try:
                    rows = execute(self._connection, statement, self._clock)
                except sqlite3.OperationalError:
                    raise
                except Exception as error:
                    statement = query.throw(error)
                else:
                    statement = query.send(rows)
        except StopIteration as stop:
            outcome: T = stop.value
            return outcome

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._connection.close)
        self._thread.shutdown()


class _Writer(_Worker):
    """The `_Writer` also copies SQLite's log into the file, with other writers shut out meanwhile.

    Before 3.51.3, SQLite could lose a commit that one connection made just as another began such a
    checkpoint. Its own checkpoints take no lock against that, so they are turned off.
    """

    def __init__(self, path: Path, clock: WallClock) -> None:
        super().__init__(path, "BEGIN IMMEDIATE", clock)
        self._path, self._commits = path, 0

    def _run(self, query: Query[T]) -> T:
        if not self._commits % _COMMITS_BETWEEN_LOOKS:
            with suppress(OSError, sqlite3.OperationalError):  # It is tried again soon.
                self._checkpoint_if_due()
        self._commits += 1
        return super()._run(query)

    def _checkpoint_if_due(self) -> None:
        if Path(f"{self._path}-wal").stat().st_size > _LONGEST_LOG:
            with closing(sqlite3.connect(self._path, timeout=0, isolation_level=None)) as guard:
                guard.execute("BEGIN IMMEDIATE")
                self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


class Sqlite:
    """`Sqlite` is a `Database` in one file, which only one server may use at a time."""

    dialect = "sqlite"

    def __init__(self, path: Path, serving: bool, clock: WallClock) -> None:
        self._claim = _claim(path) if serving else None
        self._writer = _Writer(path, clock)
        self._reader = _Worker(path, "BEGIN", clock)

    @classmethod
    async def open(
        cls, location: str, *, serving: bool, create: bool, clock: WallClock = wall_time
    ) -> Self:
        path = Path(location).expanduser().resolve()
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise CannotOpen(f"Parlour needs SQLite 3.35 or later, not {sqlite3.sqlite_version}.")
        if not create and not path.exists():
            raise CannotOpen(f"There is no database at {location}.")
        try:
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                # It holds every match's secrets, so other users of the machine may not read it.
                os.close(os.open(path, os.O_CREAT, 0o600))
            return cls(path, serving, clock)
        except (OSError, sqlite3.Error) as error:
            raise CannotOpen(f"Cannot use {location} as a database: {error}.") from error

    async def read(self, query: Query[T]) -> T:
        return await self._reader.run(query)

    async def write(self, query: Query[T]) -> T:
        return await self._writer.run(query)

    async def listen(self, changed: Callable[[list[str] | None], None]) -> None:
        """Returns at once, since there is no other server to hear from."""

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()
        if self._claim is not None:
            self._claim.close()


def _claim(path: Path) -> sqlite3.Connection:
    """Locks the file for this server. The lock ends with the process, however that ends."""
    lock = sqlite3.connect(f"{path}.lock", timeout=1, isolation_level=None, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError:
        lock.close()
        raise CannotOpen(
            f"Another server is using {path}. Stop it, or give this one its own --db."
        ) from None
    return lock
