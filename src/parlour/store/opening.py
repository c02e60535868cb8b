"""Opens a database, and brings its schema up to date."""

from importlib.resources import files

from parlour.store.database import CannotOpen, Database, Query, Sql
from parlour.store.sqlite import Sqlite

_TYPES = {
    "sqlite": {"bytes": "BLOB", "serial": "INTEGER PRIMARY KEY", "clustered": "WITHOUT ROWID"},
}


async def open_database(location: str, *, serving: bool = False, create: bool = True) -> Database:
    """`serving` claims the database for this server; commands may still run beside it."""
    if "://" in location:
        raise CannotOpen("--db takes the path of a SQLite file.")
    database: Database = await Sqlite.open(location, serving=serving, create=create)
    try:
        await database.write(_migrate(database.dialect))
    except BaseException:
        await database.close()
        raise
    return database


def _migrate(dialect: str) -> Query[None]:
    scripts = sorted(files(__package__).joinpath("migrations").iterdir(), key=lambda f: f.name)
    yield Sql("CREATE TABLE IF NOT EXISTS parlour_schema (version INTEGER PRIMARY KEY)")
    ((version,),) = yield Sql("SELECT coalesce(max(version), 0) FROM parlour_schema")
    if version > len(scripts):
        raise CannotOpen(
            f"This database has schema version {version}, and this Parlour knows {len(scripts)}. "
            "Upgrade Parlour."
        )
    for number, script in enumerate(scripts[version:], start=version + 1):
        for statement in script.read_text("utf-8").format(**_TYPES[dialect]).split(";\n"):
            if statement.strip():
                yield Sql(statement)
        yield Sql("INSERT INTO parlour_schema VALUES (?)", [number])
