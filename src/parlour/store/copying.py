"""Moves every row between SQLite and PostgreSQL, from one snapshot and in one transaction."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from parlour.store import migrations
from parlour.store.database import CannotOpen, Many, Query, Sql, marks
from parlour.store.opening import is_postgres, open_database, open_postgres

_PAGE = 2000
_PAGES = {"documents": 50, "texts": 50}
"""Fewer rows at a time where each may be large."""
_VERSIONS = "parlour_schema"
_VERSION = f"SELECT max(version) FROM {_VERSIONS}"


class CannotCopy(Exception):
    """A copy or a backup failed, and nothing was written. The message is for the host."""


@contextmanager
def read_only(location: str) -> Iterator[sqlite3.Connection]:
    """Opens a snapshot of a Parlour file, which a server may go on writing."""
    if "://" in location:  # It is not quoted, since it may hold a password.
        raise CannotOpen("Here --db takes the path of a SQLite file.")
    path = Path(location).expanduser().resolve()
    if not path.is_file():
        raise CannotOpen(f"There is no database at {location}.")
    try:
        source = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, isolation_level=None)
    except sqlite3.Error as error:
        raise CannotOpen(f"Cannot read {location}: {error}.") from error
    with closing(source):
        try:
            source.execute("BEGIN")
            source.execute(_VERSION).fetchall()
        except sqlite3.Error as error:
            raise CannotOpen(f"Cannot read {location} as Parlour's database: {error}.") from error
        yield source


async def copy_to_postgres(location: str, url: str) -> dict[str, int]:
    """Copies a SQLite file into an empty database, and returns each table's count of rows."""
    if not is_postgres(url):
        raise CannotCopy("A copy goes from a SQLite file (--db) to a postgresql:// URL.")
    async with _up_to_date(location) as source:
        with _plain_refusals():
            target = await open_database(url)
            try:
                return await target.write(_fill(source))
            finally:
                await target.close()


@asynccontextmanager
async def _up_to_date(location: str) -> AsyncIterator[sqlite3.Connection]:
    """Returns a snapshot in today's schema. An older file is left as it is, and a copy upgraded."""
    try:
        with read_only(location) as source:
            ((version,),) = source.execute(_VERSION)
            if version > migrations.LATEST:
                raise CannotCopy("That file is of a newer Parlour. Upgrade this one.")
            if version == migrations.LATEST:
                yield source
                return
            with TemporaryDirectory(prefix="parlour-copy-") as folder:
                draft = str(Path(folder, "upgraded.db"))
                with closing(sqlite3.connect(draft)) as copy:
                    source.backup(copy)
                await (await open_database(draft)).close()
                with read_only(draft) as upgraded:
                    yield upgraded
    except sqlite3.Error as error:
        raise CannotCopy(f"Cannot read {location}: {error}.") from error


@contextmanager
def _plain_refusals() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not hasattr(error, "sqlstate"):  # asyncpg is an extra, so its classes cannot be named.
            raise
        reason = str(error).partition("\n")[0]  # The lines after it can quote a row.
        raise CannotCopy(f"PostgreSQL refused, and nothing was copied: {reason}.") from None


def _fill(source: sqlite3.Connection) -> Query[dict[str, int]]:
    # Only ours: a host may have put tables of their own in the file.
    rows = yield Sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    ours = {name for (name,) in rows}
    tables = {name: columns for name, columns in _tables(source).items() if name in ours}
    yield from _claim_unused(list(tables))
    counts = dict.fromkeys(tables, 0)
    for table, columns in tables.items():
        cursor = source.execute(f"SELECT {', '.join(columns)} FROM {table}")
        while page := cursor.fetchmany(_PAGES.get(table, _PAGE)):
            yield Many(_insert(table, columns), page)
            counts[table] += len(page)
        yield from _count_on_from_the_last(table)
        yield Sql(f"ANALYZE {table}")
    return counts


def _claim_unused(tables: list[str]) -> Query[None]:
    ((others,),) = yield Sql(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        " AND application_name = 'parlour' AND pid <> pg_backend_pid()"
    )
    if others:
        raise CannotCopy("A server is connected to that PostgreSQL database. Stop it first.")
    yield Sql(f"LOCK TABLE {', '.join(tables)}")
    yield Sql("DELETE FROM hall")  # Any command makes this row, so it is no sign of use.
    for table in tables:
        if (yield Sql(f"SELECT 1 FROM {table} LIMIT 1")):
            raise CannotCopy(
                f"That PostgreSQL database is in use: its table `{table}` has rows. "
                "Copy into an empty one."
            )


def _count_on_from_the_last(table: str) -> Query[None]:
    rows = yield Sql(
        "SELECT column_name FROM information_schema.columns"
        " WHERE table_schema = current_schema() AND table_name = ? AND is_identity = 'YES'",
        [table],
    )
    for (column,) in rows:
        yield Sql(
            f"SELECT setval(pg_get_serial_sequence(?, ?), max({column})) FROM {table}",
            [table, column],
        )


async def snapshot_into(copy: sqlite3.Connection, url: str) -> None:
    """Fills the empty database `copy` from PostgreSQL, in the source's own schema however old."""
    source = await open_postgres(url, serving=False)
    try:
        with _plain_refusals():
            await source.read(_drain(copy))
    finally:
        await source.close()
    copy.commit()


def _drain(copy: sqlite3.Connection) -> Query[None]:
    ((found,),) = yield Sql("SELECT to_regclass(?) IS NOT NULL", [_VERSIONS])
    if not found:
        raise CannotOpen("That PostgreSQL database holds nothing of Parlour's.")
    ((version,),) = yield Sql(_VERSION)
    if version > migrations.LATEST:
        raise CannotCopy("That database is of a newer Parlour. Upgrade this one, or use pg_dump.")
    for number in range(1, version + 1):
        for statement in migrations.statements_of(number, "sqlite"):
            copy.execute(statement)
    for table, columns in _tables(copy).items():
        yield Sql(f"DECLARE all_{table} CURSOR FOR SELECT {', '.join(columns)} FROM {table}")
        while page := (yield Sql(f"FETCH {_PAGES.get(table, _PAGE)} FROM all_{table}")):
            copy.executemany(_insert(table, columns), map(tuple, page))


def _tables(file: sqlite3.Connection) -> dict[str, list[str]]:
    """Returns each table's columns, from the schema, so that no new table is forgotten."""
    tables: dict[str, list[str]] = {}
    for table, column in file.execute(
        "SELECT tables.name, columns.name"
        " FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns"
        " WHERE tables.type = 'table' AND tables.name <> ? ORDER BY tables.rowid, cid",
        [_VERSIONS],
    ):
        tables.setdefault(table, []).append(column)
    return tables


def _insert(table: str, columns: list[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks(columns)})"
