"""Sweeps that are owed. A sweep carries a change to a player out to all else that names them."""

from typing import NamedTuple

from parlour.store.database import Query, Sql


class Owed(NamedTuple):
    """An `Owed` is one row of the table `sweeps`. Its times are the wall clock's."""

    player_id: str
    asked_at: int
    due_at: int


def owe(owed: Owed) -> Query[None]:
    yield Sql(
        "INSERT INTO sweeps VALUES (?, ?, ?) ON CONFLICT (player_id)"
        " DO UPDATE SET asked_at = excluded.asked_at, due_at = excluded.due_at",
        owed,
    )


def due_by(at: int) -> Query[list[Owed]]:
    rows = yield Sql("SELECT * FROM sweeps WHERE due_at <= ? ORDER BY due_at", [at])
    return [Owed(*row) for row in rows]


def claim(owed: Owed, until: int) -> Query[bool]:
    """Puts a sweep off for other servers. Returns False if one of them did so first."""
    query = "UPDATE sweeps SET due_at = ? WHERE player_id = ? AND asked_at = ? AND due_at = ?"
    return bool((yield Sql(f"{query} RETURNING 1", [until, *owed])))


def settle(owed: Owed) -> Query[None]:
    """Notes that a sweep is done, unless the player has changed again since it was asked for."""
    yield Sql("DELETE FROM sweeps WHERE player_id = ? AND asked_at = ?", owed[:2])
