"""Removes finished matches. Every row of the ledger stays, and so does every balance."""

from collections.abc import Sequence
from typing import Any

from parlour.store.database import Query, Sql, marks
from parlour.store.ledger import PLAYER


def finished_before(
    hall_time: int, but_of: Sequence[str], after: str, limit: int
) -> Query[list[str]]:
    """The ids of finished matches whose last step was before then, but for those of some games."""
    spared = f" AND game NOT IN ({marks(but_of)})" if but_of else ""
    rows = yield Sql(
        f"SELECT id FROM matches WHERE id > ? AND status = 'done' AND active_at < ?{spared}"
        " ORDER BY id LIMIT ?",
        [after, hall_time, *but_of, limit],
    )
    return [match_id for (match_id,) in rows]


def remove(ids: Sequence[str]) -> Query[None]:
    among = f"IN ({marks(ids)})"
    yield Sql(f"DELETE FROM matches WHERE id {among}", ids)
    for table in ("log", "rooms", "chat"):
        yield Sql(f"DELETE FROM {table} WHERE match_id {among}", ids)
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
