"""The stored pulse by which outages are measured."""

import secrets

from parlour.store.database import Query, Sql


def hall_secret(now: int) -> Query[str]:
    """A key of this database's own, made on first use."""
    yield Sql(
        "INSERT INTO hall SELECT ?, ?, 0 WHERE NOT EXISTS (SELECT 1 FROM hall)",
        [secrets.token_hex(32), now],
    )
    ((secret,),) = yield Sql("SELECT secret FROM hall")
    return str(secret)


def beat(now: int, tolerated: int) -> Query[int]:
    """Counts a gap since the last beat as downtime if it exceeds `tolerated`. Gives the total."""
    ((downtime,),) = yield Sql(
        "UPDATE hall SET downtime = downtime"
        " + CASE WHEN abs(? - beat_at) > ? THEN ? - beat_at ELSE 0 END, beat_at = ?"
        " RETURNING downtime",
        [now, tolerated, now, now],
    )
    return int(downtime)


def last_beat() -> Query[tuple[int, int]]:
    """The wall time of the last beat, and the downtime until then."""
    ((beat_at, downtime),) = yield Sql("SELECT beat_at, downtime FROM hall")
    return beat_at, downtime
