"""Small JSON records that belong to a game's plugin."""

from collections.abc import Sequence

from parlour.store.database import Query, Sql, marks


def put_document(kind: str, key: str, body: bytes, at: int, parent: str = "") -> Query[None]:
    yield Sql(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (kind, document_key) DO UPDATE SET body = excluded.body",
        [kind, key, parent, at, body],
    )


def get_document(kind: str, key: str) -> Query[bytes | None]:
    rows = yield Sql("SELECT body FROM documents WHERE kind = ? AND document_key = ?", [kind, key])
    return rows[0][0] if rows else None


def list_documents(kind: str, parent: str = "", limit: int = 1000) -> Query[dict[str, bytes]]:
    """Returns the bodies of one parent's newest `limit` documents by key, oldest first."""
    rows = yield Sql(
        "SELECT document_key, body FROM documents WHERE kind = ? AND parent = ?"
        " ORDER BY created_at DESC, document_key DESC LIMIT ?",
        [kind, parent, limit],
    )
    return {row[0]: row[1] for row in reversed(rows)}


def document_keys(kind: str, parent: str) -> Query[list[str]]:
    """Returns the keys of all one parent's documents, oldest first."""
    rows = yield Sql(
        "SELECT document_key FROM documents WHERE kind = ? AND parent = ?"
        " ORDER BY created_at, document_key",
        [kind, parent],
    )
    return [key for (key,) in rows]


def remove_document(kind: str, key: str) -> Query[None]:
    yield Sql("DELETE FROM documents WHERE kind = ? AND document_key = ?", [kind, key])


def older_documents(kind: str, before: int, limit: int) -> Query[list[str]]:
    """Returns the keys of the oldest documents that have no parent and were made before then."""
    rows = yield Sql(
        "SELECT document_key FROM documents WHERE kind = ? AND parent = '' AND created_at < ?"
        " ORDER BY created_at LIMIT ?",
        [kind, before, limit],
    )
    return [key for (key,) in rows]


def remove_documents_of(kind: str, parent: str) -> Query[None]:
    yield Sql("DELETE FROM documents WHERE kind = ? AND parent = ?", [kind, parent])


def has_match_from_before(game: str, at: int) -> Query[bool]:
    found = "SELECT 1 FROM matches WHERE game = ? AND created_at <= ? LIMIT 1"
    return bool((yield Sql(found, [game, at])))


def size_under(prefix: str, shared_kinds: Sequence[str]) -> Query[int]:
    """Adds up the bodies whose kind has a prefix, or whose key has, in the `shared_kinds`."""
    ((size,),) = yield Sql(
        "SELECT sum(length(body)) FROM documents WHERE substr(kind, 1, length(?)) = ?"
        f" OR kind IN ({marks(shared_kinds)}) AND substr(document_key, 1, length(?)) = ?",
        [prefix, prefix, *shared_kinds, prefix, prefix],
    )
    return int(size or 0)
