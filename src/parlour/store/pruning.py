"""Removes finished matches. Every row of the ledger stays, and so does every balance."""

from collections.abc import Sequence
from typing import Any

from parlour.store import texts
from parlour.store.database import Query, Sql, marks
from parlour.store.ledger import PLAYER

_ENDED_BEFORE = """status = 'done' AND active_at < ? AND (result IS NOT NULL OR NOT EXISTS (
    SELECT 1 FROM log WHERE log.match_id = matches.id AND log.revision = matches.revision
    AND log.at + matches.time_offset >= ?
))"""
"""A match with a result ended at its last step. One that was called off ended later than that,
at a time that only its log's last line has.
"""


def ended_before(hall_time: int, after: str, limit: int) -> Query[list[tuple[str, str]]]:
    """Gives the id and the game of each match that ended before then, in the order of their ids."""
    rows = yield Sql(
        f"SELECT id, game FROM matches WHERE id > ? AND {_ENDED_BEFORE} ORDER BY id LIMIT ?",
        [after, hall_time, hall_time, limit],
    )
    return [(match_id, game) for match_id, game in rows]


def remove(ids: Sequence[str]) -> Query[None]:
    among = f"IN ({marks(ids)})"
    yield Sql(f"DELETE FROM matches WHERE id {among}", ids)
    for table in ("log", "rooms", "chat", "receipts", "notices"):
        yield Sql(f"DELETE FROM {table} WHERE match_id {among}", ids)
    yield from texts.release(ids)
    seats: list[Sequence[Any]] = []
    for table in ("seats", "cash_outs"):
        gone = f"DELETE FROM {table} WHERE match_id {among} RETURNING holder, is_player"
        seats += yield Sql(gone, ids)
    # A key that is used again makes a match with the same id, and these chips are not its own.
    if accounts := sorted({PLAYER + holder for holder, is_player in seats if is_player}):
        yield Sql(
            f"UPDATE ledger SET match_id = NULL"
            f" WHERE account IN ({marks(accounts)}) AND match_id {among}",
            [*accounts, *ids],
        )
