"""Opens a database, and brings its schema up to date."""

from parlour.store import migrations
from parlour.store.database import CannotOpen, Database, Query, Sql, WallClock, wall_time
from parlour.store.sqlite import Sqlite

_MIGRATION_LOCK = int.from_bytes(b"parlour", "big")


def is_postgres(location: str) -> bool:
    return location.startswith(("postgresql://", "postgres://"))


async def open_database(
    location: str,
    *,
    serving: bool = False,
    create: bool = True,
    upgrade: bool = True,
    clock: WallClock = wall_time,
) -> Database:
    """Opens a SQLite file or a PostgreSQL URL.

    `serving` claims the database for this server, though commands may still run beside it. Without
    `upgrade` nothing is written, so tables that are newer than its schema are missing. `clock`
    replaces the wall clock of a SQLite file. PostgreSQL's servers all share its own.
    """
    database: Database
    if is_postgres(location):
        database = await open_postgres(location, serving)
    elif "://" in location:
        raise CannotOpen("--db takes the path of a SQLite file, or a postgresql:// URL.")
    else:
        database = await Sqlite.open(location, serving=serving, create=create, clock=clock)
    try:
        await database.write(_migrate(database.dialect, create, upgrade))
    except BaseException:
        await database.close()
        raise
    return database


async def open_postgres(url: str, serving: bool) -> Database:
    try:
        from parlour.store.postgres import Postgres
    except ModuleNotFoundError:
        raise CannotOpen("PostgreSQL needs Parlour's `postgres` extra: install asyncpg.") from None
    return await Postgres.open(url, serving=serving)


def _migrate(dialect: str, create: bool, upgrade: bool) -> Query[None]:
    if dialect == "postgres":  # Of servers that start together, one migrates while the rest wait.
        yield Sql("SELECT pg_advisory_xact_lock(?)", [_MIGRATION_LOCK])
    yield Sql("CREATE TABLE IF NOT EXISTS parlour_schema (version INTEGER PRIMARY KEY)")
    ((version,),) = yield Sql("SELECT coalesce(max(version), 0) FROM parlour_schema")
    if version > migrations.LATEST:
        raise CannotOpen(
            f"This database has schema version {version}, and this Parlour knows "
            f"{migrations.LATEST}. Upgrade Parlour."
        )
    # Raising undoes the table that was made above.
    if version == 0 and not create:
        raise CannotOpen("That database holds nothing of Parlour's.")
    if upgrade:
        yield from migrations.upgrade_from(version, dialect)
