"""Room codes, and the tables that people host without a seat.

A code is in the row of its room's latest table. That row is written before the table is, so until
then the code leads to the table that it `follows`.
"""

from typing import NamedTuple

from parlour.store.database import Query, Sql

_IS_UNFINISHED = "EXISTS (SELECT 1 FROM matches WHERE id = match_id AND status <> 'done')"
_HAS_NO_MATCH = "NOT EXISTS (SELECT 1 FROM matches WHERE id = match_id)"
_KEEPS_THE_ROOM = "id IN (match_id, follows) AND (status <> 'done' OR active_at >= ?)"
_IS_LASTING = f"EXISTS (SELECT 1 FROM matches WHERE {_KEEPS_THE_ROOM})"


class Row(NamedTuple):
    """A `Row` is one row of the table `rooms`."""

    match_id: str
    code: str | None
    maker: str | None
    made_at: int
    follows: str | None


def reserve(row: Row, fresh: str | None, lasting_from: int) -> Query[str | None]:
    """Returns the match's code: the one that it has, or else its room's, or else `fresh`.

    It raises `Duplicate` if that is another room's, or if another server wrote the row first.
    """
    if (yield Sql("SELECT 1 FROM matches WHERE id = ?", [row.match_id])):
        found = yield Sql("SELECT code FROM rooms WHERE match_id = ?", [row.match_id])
        return found[0][0] if found else None
    # A row with no match is that of a try that was refused, or that another server is making.
    update = "UPDATE rooms SET maker = ?, made_at = ? WHERE match_id = ? RETURNING code"
    tried = yield Sql(update, [row.maker, row.made_at, row.match_id])
    if tried and tried[0][0]:
        return str(tried[0][0])
    query = f"SELECT code FROM rooms WHERE match_id = ? AND code IS NOT NULL AND {_IS_LASTING}"
    if row.follows and (found := (yield Sql(query, [row.follows, lasting_from]))):
        yield Sql("UPDATE rooms SET code = NULL WHERE match_id = ?", [row.follows])
        fresh = found[0][0]
    if tried:
        yield Sql("UPDATE rooms SET code = ? WHERE match_id = ?", [fresh, row.match_id])
    elif fresh:
        yield Sql("INSERT INTO rooms VALUES (?, ?, ?, ?, ?)", row._replace(code=fresh))
    return fresh


def match_with(code: str, lasting_from: int) -> Query[str | None]:
    rows = yield Sql(
        f"SELECT id FROM rooms JOIN matches ON {_KEEPS_THE_ROOM} WHERE code = ?"
        " ORDER BY id = match_id DESC",
        [lasting_from, code],
    )
    return str(rows[0][0]) if rows else None


def unfinished_of(maker: str) -> Query[int]:
    query = f"SELECT count(*) FROM rooms WHERE maker = ? AND code IS NOT NULL AND {_IS_UNFINISHED}"
    return int((yield Sql(query, [maker]))[0][0])


def free_codes(unused_before: int, lasting_from: int) -> Query[None]:
    """Frees the codes of rooms that have ended, and of tables that were never made."""
    is_over = f"code IS NOT NULL AND NOT {_IS_LASTING} AND (made_at < ? OR NOT {_HAS_NO_MATCH})"
    yield Sql(
        f"DELETE FROM rooms WHERE {is_over} AND (maker IS NULL OR {_HAS_NO_MATCH})",
        [lasting_from, unused_before],
    )
    yield Sql(f"UPDATE rooms SET code = NULL WHERE {is_over}", [lasting_from, unused_before])
