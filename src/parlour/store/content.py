"""What hosts add to games, such as questions, and which of it each player has met."""

import secrets
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec

from parlour.store import documents
from parlour.store.database import Query, Sql, marks

_EDITION = "parlour.content-edition/1"
"""The kind of a document. No game can have it, since a game's name has no dot."""
_PARTS = {1: "parlour.import-part/1", 2: "parlour.import-part/2"}
"""The kinds of the documents that record changes, by format. They are listed under their game."""
_EVERY_PART = 10**9

Item = tuple[str, str, bytes]
"""A collection, a key and a body."""
ChangeKind = Literal["rows", "sheet", "removal"]
"""What a change was: rows from anywhere, the whole of a file, or a removal.

Format 1 knew only `rows`, and recorded files as those.
"""


class ItemChange(msgspec.Struct, array_like=True):
    """An `ItemChange` is an added item's key, a removed item, or for a correction both."""

    added: str | None
    removed: Item | None


class ImportPart(msgspec.Struct):
    """An `ImportPart` records what one commit of an import or a removal did, in that commit."""

    import_id: str
    name: str
    """Where the rows came from. For a removal, it is the file that was removed whole, or ''."""
    at: int
    keys: list[str]
    changes: list[ItemChange]
    format: Literal[1, 2] = 2
    action: ChangeKind = "rows"


class ContentChange(NamedTuple):
    """A `ContentChange` is a whole import or removal, which is taken back as one."""

    id: str
    action: ChangeKind
    name: str
    at: int
    keys: list[str]
    """The keys of all an import's rows in order, even of rows that were stored already."""
    parts: dict[str, ImportPart]
    """Its parts by the keys of their documents, the oldest first."""

    @property
    def added(self) -> int:
        return sum(each.removed is None for part in self.parts.values() for each in part.changes)

    @property
    def replaced(self) -> int:
        """How many items it corrected, or as a removal removed."""
        return sum(len(part.changes) for part in self.parts.values()) - self.added


def history(game: str) -> Query[list[ContentChange]]:
    """Returns the imports and removals that have not been taken back, the oldest first."""
    parts: dict[str, ImportPart] = {}
    for kind in _PARTS.values():
        found = yield from documents.list_documents(kind, game, _EVERY_PART)
        parts |= {key: msgspec.json.decode(body, type=ImportPart) for key, body in found.items()}
    changes: dict[str, ContentChange] = {}
    for key, part in sorted(parts.items(), key=lambda each: each[1].at):
        fresh = ContentChange(part.import_id, part.action, part.name, part.at, [], {})
        change = changes.setdefault(part.import_id, fresh)
        change.keys.extend(part.keys)
        change.parts[key] = part
    return [*changes.values()]


def standing_imports(changes: Iterable[ContentChange]) -> list[ContentChange]:
    """Returns the imports in a history, less those of a file that has been removed since."""
    imports: list[ContentChange] = []
    for change in changes:
        if change.action != "removal":
            imports.append(change)
        elif change.name:
            imports = [each for each in imports if each.name != change.name]
    return imports


def files(changes: Iterable[ContentChange]) -> dict[str, list[str]]:
    """Returns each file's keys in order, as it was last imported. The newest file comes first."""
    found: dict[str, list[str]] = {}
    for change in reversed(standing_imports(changes)):
        found.setdefault(change.name, [*dict.fromkeys(change.keys)])
    return found


def put_part(game: str, part: ImportPart) -> Query[None]:
    body = msgspec.json.encode(part)
    yield from documents.put_document(_PARTS[2], secrets.token_hex(16), body, part.at, game)


def take_part(key: str, part: ImportPart) -> Query[bool]:
    """Removes the record of a part, and says whether it was still there."""
    if (yield from documents.get_document(_PARTS[part.format], key)) is None:
        return False
    yield from documents.remove_document(_PARTS[part.format], key)
    return True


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
    """Removes an item, and returns its collection, key and body if it was there."""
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
    """Returns how many items each game has."""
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
    """Returns a mark that changes whenever the game's content does."""
    return (yield from documents.get_document(_EDITION, game))


def met(game: str, player_ids: Sequence[str]) -> Query[Counter[str]]:
    """Returns how often these players together have met each item in matches of this game."""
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
