"""What hosts add to games, such as questions, and which of it each player has met."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence

from parlour.store import documents
from parlour.store.database import Query, Sql, marks

_EDITION = "parlour.content-edition/1"
"""The kind of a document. No game can have it, since a game's name has no dot."""


def add_content(game: str, collection: str, items: Mapping[str, bytes]) -> Query[set[str]]:
    """Stores JSON items by key, and gives the keys that were new to this game."""
    added = set()
    for key, body in items.items():
        if (
            yield Sql(
                "INSERT INTO content VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1",
                [game, key, collection, body],
            )
        ):
            added.add(key)
    if added:
        yield from documents.put_document(_EDITION, game, secrets.token_bytes(16), 0)
    return added


def keys(game: str, collection: str, after: str | None, limit: int) -> Query[list[str]]:
    rows = yield Sql(
        "SELECT item_key FROM content WHERE game = ? AND collection = ?"
        f" AND item_key {'>=' if after is None else '>'} ? ORDER BY item_key LIMIT ?",
        [game, collection, after or "", limit],
    )
    return [key for (key,) in rows]


def edition_and_met(
    game: str, player_ids: Sequence[str]
) -> Query[tuple[bytes | None, Counter[str]]]:
    """A mark that changes with the game's content, and how often the players have met each item."""
    edition = yield from documents.get_document(_EDITION, game)
    met: Counter[str] = Counter()
    for player_id in player_ids:
        rows = yield Sql(
            "SELECT item_key, times FROM met WHERE player_id = ? AND game = ?", [player_id, game]
        )
        met.update({row[0]: row[1] for row in rows})
    return edition, met


def bodies(game: str, keys: Sequence[str]) -> Query[dict[str, bytes]]:
    if not keys:
        return {}
    rows = yield Sql(
        f"SELECT item_key, body FROM content WHERE game = ? AND item_key IN ({marks(keys)})",
        [game, *keys],
    )
    return {row[0]: row[1] for row in rows}
