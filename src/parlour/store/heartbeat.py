"""Servers store a regular beat, and a gap between two beats is counted as an outage."""

import secrets
from typing import NamedTuple

from parlour.store.database import Now, Query, Sql

_NEEDED_BY_MOVES = {"log": "seq", "matches": "seq", "players": "name"}
_FURTHEST_BACK = 4_000_000
"""The most microseconds that a stall is given back. After that, other servers have played on."""


class Pulse(NamedTuple):
    """A `Pulse` has the database's time, that of the last beat, and all the downtime so far."""

    now: int
    beat_at: int
    downtime: int


def hall_secret() -> Query[str]:
    """Returns this database's own secret key, which is made on first use."""
    ((now,),) = yield Now()
    yield Sql(
        "INSERT INTO hall VALUES (1, ?, ?, 0) ON CONFLICT DO NOTHING", [secrets.token_hex(32), now]
    )
    ((secret,),) = yield Sql("SELECT secret FROM hall")
    return str(secret)


def beat(tolerated: int, back_to: int | None = None) -> Query[Pulse]:
    """Counts the gap since the last beat as downtime, if it exceeds `tolerated`.

    A server that has stalled also sets hall time `back_to` where its stall began.
    """
    for table, column in _NEEDED_BY_MOVES.items():
        # It changes nothing, but waits for a lock on the table as a move would.
        yield Sql(f"UPDATE {table} SET {column} = {column} WHERE 1 = 0")
    # The row is locked before the clock is read, so that servers' beats are in order.
    ((beat_at, downtime),) = yield Sql("UPDATE hall SET id = id RETURNING beat_at, downtime")
    ((now,),) = yield Now()
    if abs(now - beat_at) > tolerated:
        downtime += now - beat_at
    if back_to is not None:
        downtime += min(max(now - downtime - back_to, 0), _FURTHEST_BACK)
    yield Sql("UPDATE hall SET beat_at = ?, downtime = ?", [now, downtime])
    return Pulse(now, now, downtime)


def last_beat() -> Query[Pulse]:
    ((now,),) = yield Now()
    ((beat_at, downtime),) = yield Sql("SELECT beat_at, downtime FROM hall")
    return Pulse(now, beat_at, downtime)
