"""What hosts add to games, such as questions, and which of it each player has met."""

from collections import Counter
from collections.abc import Mapping, Sequence

from parlour.store.database import Query, Sql, marks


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
    return added


def keys_and_met(
    game: str, collections: Sequence[str], player_ids: Sequence[str]
) -> Query[tuple[set[str], Counter[str]]]:
    """The keys in these collections, and how often the players have met each of this game's."""
    keys: set[str] = set()
    met: Counter[str] = Counter()
    for collection in collections:
        rows = yield Sql(
            "SELECT item_key FROM content WHERE game = ? AND collection = ?", [game, collection]
        )
        keys.update([key for (key,) in rows])
    for player_id in player_ids:
        rows = yield Sql(
            "SELECT item_key, times FROM met WHERE player_id = ? AND game = ?", [player_id, game]
        )
        met.update({row[0]: row[1] for row in rows})
    return keys, met


def bodies(game: str, keys: Sequence[str]) -> Query[dict[str, bytes]]:
    if not keys:
        return {}
    rows = yield Sql(
        f"SELECT item_key, body FROM content WHERE game = ? AND item_key IN ({marks(keys)})",
        [game, *keys],
    )
    return {row[0]: row[1] for row in rows}
