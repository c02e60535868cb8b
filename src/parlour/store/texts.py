"""Stores once the long texts that many matches are dealt, such as a scenario or a set of questions.

A text is the JSON of one long field of a match's `house`. Wherever the match's record or its save
has those very bytes, the stored row has a mark in their place. Reading puts the text back, so
nothing outside the store sees a mark. A match holds its texts from its deal until it is removed.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from parlour.store.database import Many, Query, Sql, marks

SHORTEST = 8192
"""The bytes of the shortest text. A save that is shorter than this is never searched."""

Texts = Mapping[str, bytes]
"""Texts by their digests."""

_MARK = re.compile(rb"\0([0-9a-f]{64})\0")
"""JSON never holds a zero byte, so nothing that a player writes can pass for a mark."""


class _Record(msgspec.Struct):
    house: dict[str, msgspec.Raw] | None = None


def dealt_in(record: bytes) -> Texts:
    """Returns the texts of a record, which is the body of a log's `start` line."""
    if len(record) < SHORTEST:
        return {}
    try:
        fields = msgspec.json.decode(record, type=_Record).house or {}
    except msgspec.ValidationError:
        return {}  # This game's house has no fields.
    long = (bytes(each) for each in fields.values() if len(each) >= SHORTEST)
    return {hashlib.sha256(each).hexdigest(): each for each in long}


def without(texts: Texts, data: bytes) -> bytes:
    """Returns `data` with a mark in the place of each of these texts."""
    for digest, text in texts.items():
        # `bytes.replace` would first study the whole text, which takes longer than all of this.
        pieces, kept_from, at = [], 0, 0
        while (at := data.find(text[:32], at)) >= 0:
            if data.startswith(text, at):
                pieces.append(data[kept_from:at])
                kept_from = at = at + len(text)
            else:
                at += 1
        data = _mark(digest).join([*pieces, data[kept_from:]])
    return data


def whole(texts: Texts, data: bytes) -> bytes:
    """Undoes `without`. A mark whose text is lost stays, so that only its own match fails."""
    return _MARK.sub(lambda mark: texts.get(mark[1].decode(), mark[0]), data)


def hold(match_id: str, texts: Texts, save: bytes) -> Query[None]:
    """Stores a new match's texts, unless they are there. `save` is its first, with its marks."""
    # Where the text is there, this writes nothing but locks its row against `release`.
    yield Many(
        "INSERT INTO texts VALUES (?, ?)"
        " ON CONFLICT (digest) DO UPDATE SET body = excluded.body WHERE 1 = 0",
        sorted(texts.items()),
    )
    yield Many(
        "INSERT INTO held_texts VALUES (?, ?, ?)",
        [(match_id, digest, int(_mark(digest) in save)) for digest in texts],
    )


def release(match_ids: Sequence[str]) -> Query[None]:
    """Lets go of these matches' texts, and removes those that no other match holds."""
    rows = yield Sql(
        f"DELETE FROM held_texts WHERE match_id IN ({marks(match_ids)}) RETURNING digest", match_ids
    )
    for digest in sorted({digest for (digest,) in rows}):
        # The lock has a statement of its own, so that the next sees any hold that it waited for.
        yield Sql("UPDATE texts SET body = body WHERE digest = ?", [digest])
        yield Sql(
            "DELETE FROM texts WHERE digest = ?"
            " AND NOT EXISTS (SELECT 1 FROM held_texts WHERE digest = ?)",
            [digest, digest],
        )


def in_saves_of(match_ids: Sequence[str]) -> Query[dict[str, Texts]]:
    """Returns, by match, the texts that its first save had, and that later ones may have too."""
    rows = yield Sql(
        "SELECT match_id, digest FROM held_texts"
        f" WHERE match_id IN ({marks(match_ids)}) AND is_in_save = 1",
        match_ids,
    )
    texts = yield from _read({digest for _, digest in rows})
    found: dict[str, Texts] = {}
    for match_id, digest in rows:
        if digest in texts:
            found[match_id] = {**found.get(match_id, {}), digest: texts[digest]}
    return found


def marked_in(stored: Iterable[bytes | None]) -> Query[Texts]:
    """Returns the texts for which these saves or records have marks."""
    marked = (each for each in stored if each and b"\0" in each)
    return _read({digest.decode() for each in marked for digest in _MARK.findall(each)})


def _read(digests: set[str]) -> Query[Texts]:
    if not (wanted := [*digests]):
        return {}
    rows = yield Sql(f"SELECT digest, body FROM texts WHERE digest IN ({marks(wanted)})", wanted)
    return {row[0]: row[1] for row in rows}


def _mark(digest: str) -> bytes:
    return b"\0%b\0" % digest.encode()
