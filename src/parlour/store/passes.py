"""Passes: the short-lived codes that sign a player in on another device."""

from parlour.store.database import Query, Sql
from parlour.store.players import COLUMNS, MAY_ACT, Player


def put(player_id: str, code_hash: str, session_hash: str, expires_at: int) -> Query[None]:
    """Stores a pass in place of the player's last one."""
    yield Sql("DELETE FROM passes WHERE player_id = ?", [player_id])
    row = [player_id, code_hash, session_hash, expires_at]
    yield Sql("INSERT INTO passes VALUES (?, ?, ?, ?)", row)


def player_with(code_hash: str, now: int) -> Query[Player | None]:
    rows = yield Sql(
        f"SELECT {COLUMNS} FROM passes JOIN tokens ON tokens.hash = session_hash"
        " JOIN players ON players.id = passes.player_id"
        f" WHERE passes.hash = ? AND expires_at > ? AND {MAY_ACT}",
        [code_hash, now],
    )
    return Player(*rows[0]) if rows else None


def take(code_hash: str) -> Query[str | None]:
    """Removes a pass, and returns the hash of the session that made it."""
    rows = yield Sql("DELETE FROM passes WHERE hash = ? RETURNING session_hash", [code_hash])
    return str(rows[0][0]) if rows else None
