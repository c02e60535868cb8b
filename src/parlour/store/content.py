"""What hosts add to games, such as questions, and which of it each player has met."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec

from parlour.store import documents
from parlour.store.database import Query, Sql, marks

_EDITION = "parlour.content-edition/1"
"""The kind of a document. No game can have it, since a game's name has no dot."""
IMPORT_PART = "parlour.import-part/1"
"""The kind of a document, listed under its game."""
_EVERY_PART = 10**9

Item = tuple[str, str, bytes]
"""A collection, a key and a body."""


class ItemChange(msgspec.Struct, array_like=True):
    added: str | None
    removed: Item | None


class ImportPart(msgspec.Struct):
    """What one commit of an import did. It is written in that commit."""

    import_id: str
    name: str
    at: int
    keys: list[str]
    changes: list[ItemChange]
    format: Literal[1] = 1


def import_parts(game: str) -> Query[dict[str, ImportPart]]:
    """By the key of each one's document, the oldest first."""
    found = yield from documents.list_documents(IMPORT_PART, game, _EVERY_PART)
    return {key: msgspec.json.decode(body, type=ImportPart) for key, body in found.items()}


def add(game: str, collection: str, key: str, body: bytes) -> Query[bool]:
    """Stores a JSON item, unless the game has its key. End the transaction with `new_edition`."""
    rows = yield Sql(
        "INSERT INTO content VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1",
        [game, key, collection, body],
    )
    return bool(rows)


def add_content(game: str, collection: str, items: Mapping[str, bytes]) -> Query[set[str]]:
    """Stores JSON items by key, and gives the keys that were new to this game."""
    added = set()
    for key, body in items.items():
        if (yield from add(game, collection, key, body)):
            added.add(key)
    if added:
        yield from new_edition(game)
    return added


def remove(game: str, key: str) -> Query[tuple[str, str, bytes] | None]:
    """Gives the collection, key and body that were there."""
    rows = yield Sql(
        "DELETE FROM content WHERE game = ? AND item_key = ? RETURNING collection, body",
        [game, key],
    )
    return (rows[0][0], key, rows[0][1]) if rows else None


def new_edition(game: str) -> Query[None]:
    """Tells running servers to read the game's keys again."""
    yield from documents.put_document(_EDITION, game, secrets.token_bytes(16), 0)


def items(game: str, after: str | None, limit: int) -> Query[list[tuple[str, str, bytes]]]:
    rows = yield Sql(
        "SELECT collection, item_key, body FROM content WHERE game = ?"
        f" AND item_key {'>=' if after is None else '>'} ? ORDER BY item_key LIMIT ?",
        [game, after or "", limit],
    )
    return [(row[0], row[1], row[2]) for row in rows]


def counts() -> Query[dict[str, int]]:
    """How many items each game has."""
    rows = yield Sql("SELECT game, COUNT(*) FROM content GROUP BY game")
    return {row[0]: row[1] for row in rows}


def keys(game: str, collection: str, after: str | None, limit: int) -> Query[list[str]]:
    rows = yield Sql(
        "SELECT item_key FROM content WHERE game = ? AND collection = ?"
        f" AND item_key {'>=' if after is None else '>'} ? ORDER BY item_key LIMIT ?",
        [game, collection, after or "", limit],
    )
    return [key for (key,) in rows]


def edition(game: str) -> Query[bytes | None]:
    """A mark that changes with the game's content."""
    return (yield from documents.get_document(_EDITION, game))


def met(game: str, player_ids: Sequence[str]) -> Query[Counter[str]]:
    """How often the players, all told, have met each item in matches of this game."""
    if not player_ids:
        return Counter()
    rows = yield Sql(
        f"SELECT item_key, SUM(times) FROM met WHERE player_id IN ({marks(player_ids)})"
        " AND game = ? GROUP BY item_key",
        [*player_ids, game],
    )
    return Counter({row[0]: int(row[1]) for row in rows})


def bodies(game: str, keys: Sequence[str]) -> Query[dict[str, bytes]]:
    if not keys:
        return {}
    rows = yield Sql(
        f"SELECT item_key, body FROM content WHERE game = ? AND item_key IN ({marks(keys)})",
        [game, *keys],
    )
    return {row[0]: row[1] for row in rows}
