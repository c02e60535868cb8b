"""Which open tables have someone waiting at them, and which quick table is being filled."""

from collections.abc import Mapping

from parlour.store.database import Many, Query, Sql

_WAITING = (
    "matches LEFT JOIN attendance ON match_id = id"
    " WHERE ? < CASE WHEN until >= active_at THEN until ELSE active_at + ? END"
)


def attend(origins: Mapping[str, str], until: int) -> Query[None]:
    """`origins` has a tag for each match's address, by the match's id."""
    yield Many(
        "INSERT INTO attendance VALUES (?, ?, ?) ON CONFLICT (match_id) DO UPDATE"
        " SET until = excluded.until, origin = excluded.origin",
        [(match_id, until, origin) for match_id, origin in sorted(origins.items())],
    )


def attended(status: str, game: str | None, now: int, lasts: int, limit: int) -> Query[list[str]]:
    """Returns listed matches that have someone at them, as `is_attended` judges that.

    Addresses take turns, each with its oldest and newest first, so a flood can hide no other table.
    """
    rows = yield Sql(
        "SELECT id FROM (SELECT id, created_at, count(*) OVER (PARTITION BY origin) AS total,"
        " row_number() OVER (PARTITION BY origin ORDER BY created_at, id) AS place"
        f" FROM {_WAITING} AND status = ? AND listed = 1{' AND game = ?' if game else ''}) AS found"
        " ORDER BY CASE WHEN 2 * place > total THEN total + 1 - place ELSE place END, created_at"
        " LIMIT ?",
        [now, lasts, status, *([game] if game else []), limit],
    )
    return [match_id for (match_id,) in rows]


def is_attended(match_id: str, now: int, lasts: int) -> Query[bool]:
    """Whether someone was seen at a match of late. A change to it counts for the time `lasts`."""
    rows = yield Sql(f"SELECT 1 FROM {_WAITING} AND id = ?", [now, lasts, match_id])
    return bool(rows)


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
