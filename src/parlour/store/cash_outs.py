"""Seats that have left a match with their chips."""

from collections.abc import Mapping, Sequence

from parlour.store.database import Many, Query, Sql, marks
from parlour.store.matches import MatchRow, PageCursor, Seat, Stored, load_matches

_NEWEST: PageCursor = (2**62, "")


def add(row: MatchRow, seats: Mapping[int, Seat]) -> Query[None]:
    yield Many(
        "INSERT INTO cash_outs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (row.id, number, s.holder, s.name, int(s.is_player), s.stake, s.payout, row.created_at)
            for number, s in seats.items()
        ],
    )


def of_match(match_id: str) -> Query[dict[int, Seat]]:
    rows = yield Sql(
        "SELECT seat, holder, name, is_player, stake, payout FROM cash_outs WHERE match_id = ?",
        [match_id],
    )
    return {
        number: Seat(holder, name, bool(is_player), stake=stake, payout=payout)
        for number, holder, name, is_player, stake, payout in rows
    }


def matches_left_by(holder: str, before: PageCursor | None, limit: int) -> Query[dict[str, Stored]]:
    rows = yield Sql(
        "SELECT DISTINCT created_at, match_id FROM cash_outs WHERE holder = ?"
        " AND (created_at, match_id) < (?, ?) ORDER BY created_at DESC, match_id DESC LIMIT ?",
        [holder, *(before or _NEWEST), limit],
    )
    return (yield from load_matches([match_id for _, match_id in rows], saves=False))


def totals_of(holder: str, rows: Sequence[MatchRow]) -> Query[dict[str, tuple[int, int]]]:
    """Returns, by match, all that the holder put in and took out in the times that they left."""
    if not rows:
        return {}
    times = [row.created_at for row in rows]
    found = yield Sql(
        "SELECT match_id, sum(stake), sum(payout) FROM cash_outs"
        f" WHERE holder = ? AND created_at IN ({marks(times)}) GROUP BY match_id",
        [holder, *times],
    )
    return {match_id: (int(stake), int(payout)) for match_id, stake, payout in found}
