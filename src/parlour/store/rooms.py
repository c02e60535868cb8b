"""Room codes, and the tables that people host without a seat."""

from parlour.store.database import Query, Sql

_IS_UNFINISHED = "EXISTS (SELECT 1 FROM matches WHERE id = match_id AND status <> 'done')"
_HAS_ENDED = "EXISTS (SELECT 1 FROM matches WHERE id = match_id AND status = 'done')"
_HAS_NO_MATCH = "NOT EXISTS (SELECT 1 FROM matches WHERE id = match_id)"


def reserve(match_id: str, code: str, maker: str | None, at: int) -> Query[str | None]:
    """Returns the match's code, which may be an earlier one, or None if `code` is another's."""
    yield Sql(
        "INSERT INTO rooms VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", [match_id, code, maker, at]
    )
    rows = yield Sql(
        "UPDATE rooms SET made_at = ? WHERE match_id = ? RETURNING coalesce(code, '')",
        [at, match_id],
    )
    return str(rows[0][0]) if rows else None


def match_with(code: str) -> Query[str | None]:
    rows = yield Sql(f"SELECT match_id FROM rooms WHERE code = ? AND {_IS_UNFINISHED}", [code])
    return str(rows[0][0]) if rows else None


def unfinished_of(maker: str) -> Query[int]:
    query = f"SELECT count(*) FROM rooms WHERE maker = ? AND code IS NOT NULL AND {_IS_UNFINISHED}"
    return int((yield Sql(query, [maker]))[0][0])


def free_codes(unused_before: int) -> Query[None]:
    """Frees the codes of tables that have ended, or that were never made."""
    yield Sql(
        f"DELETE FROM rooms WHERE code IS NOT NULL AND ((maker IS NULL AND {_HAS_ENDED})"
        f" OR (made_at < ? AND {_HAS_NO_MATCH}))",
        [unused_before],
    )
    yield Sql(f"UPDATE rooms SET code = NULL WHERE code IS NOT NULL AND {_HAS_ENDED}")
