"""Searches all that a database holds."""

from parlour.store.database import Sql
from parlour.store.opening import open_database


async def places_with(db, *words):
    """Gives each `(table, word)` for which some value in that table contains the word."""
    database = await open_database(str(db), serving=False)
    try:
        return await database.read(_search(str(db), words))
    finally:
        await database.close()


def _search(db, words):
    listing = "SELECT name FROM sqlite_schema WHERE type = 'table'"
    if db.startswith("postgresql:"):
        listing = "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()"
    found = set()
    for (table,) in (yield Sql(listing)):
        for row in (yield Sql(f"SELECT * FROM {table}")):
            text = b" ".join(x if isinstance(x, bytes) else str(x).encode() for x in row)
            found |= {(table, word) for word in words if word.encode() in text}
    return found
