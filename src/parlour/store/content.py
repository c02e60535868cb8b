"""What hosts add to games, such as questions, and which of it each player has met."""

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
) -> Query[tuple[set[str], set[str]]]:
    """The keys in these collections, and all of this game's that any of the players has met."""
    keys, met = set(), set()
    for collection in collections:
        rows = yield Sql(
            "SELECT item_key FROM content WHERE game = ? AND collection = ?", [game, collection]
        )
        keys.update([key for (key,) in rows])
    for player_id in player_ids:
        rows = yield Sql(
            "SELECT item_key FROM met WHERE player_id = ? AND game = ?", [player_id, game]
        )
        met.update([key for (key,) in rows])
    return keys, met


def bodies(game: str, keys: Sequence[str]) -> Query[dict[str, bytes]]:
    if not keys:
        return {}
    rows = yield Sql(
        f"SELECT item_key, body FROM content WHERE game = ? AND item_key IN ({marks(keys)})",
        [game, *keys],
    )
    return {row[0]: row[1] for row in rows}
