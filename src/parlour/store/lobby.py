"""Which open tables have someone waiting at them, and which quick table is being filled."""

from collections.abc import Sequence

from parlour.store.database import Many, Query, Sql, marks


def attend(match_ids: Sequence[str], until: int) -> Query[None]:
    yield Many(
        "INSERT INTO attendance VALUES (?, ?) ON CONFLICT (match_id) DO UPDATE"
        " SET until = excluded.until",
        [(match_id, until) for match_id in sorted(match_ids)],
    )


def attendance_at(match_ids: Sequence[str]) -> Query[dict[str, int]]:
    if not match_ids:
        return {}
    query = f"SELECT match_id, until FROM attendance WHERE match_id IN ({marks(match_ids)})"
    return {row[0]: row[1] for row in (yield Sql(query, match_ids))}


def forget_attendance(before: int) -> Query[None]:
    yield Sql("DELETE FROM attendance WHERE until < ?", [before])


def quick_number(kind: str) -> Query[int]:
    rows = yield Sql("SELECT number FROM quick_tables WHERE kind = ?", [kind])
    return int(rows[0][0]) if rows else 0


def pass_quick_number(kind: str, number: int) -> Query[None]:
    """Moves on to the next quick table. It moves only once, however many find this one closed."""
    yield Sql(
        "INSERT INTO quick_tables VALUES (?, ?) ON CONFLICT (kind) DO UPDATE"
        " SET number = excluded.number WHERE quick_tables.number < excluded.number",
        [kind, number + 1],
    )
