"""Logins, password hashes, and the tokens that a player holds."""

from typing import Literal

from msgspec import Struct

from parlour.store.database import Query, Sql, marks
from parlour.store.players import COLUMNS, MAY_ACT, Player

TokenKind = Literal["session", "bot"]


class Token(Struct, frozen=True):
    """A `Token` is a session or a bot's token, of which only the hash is stored."""

    hash: str
    player_id: str
    kind: TokenKind
    label: str
    created_at: int


_TOKEN_COLUMNS = ", ".join(Token.__struct_fields__)


def lock_player(player_id: str) -> Query[Player]:
    """Makes other transactions about this player wait, so that what is read next stays true."""
    rows = yield Sql(
        f"UPDATE players SET name = name WHERE id = ? RETURNING {COLUMNS}", [player_id]
    )
    return Player(*rows[0])


def account_by_login(login: str) -> Query[tuple[Player, str] | None]:
    """Returns the player who has this login, and their password's hash."""
    rows = yield Sql(f"SELECT {COLUMNS}, password_hash FROM players WHERE login = ?", [login])
    return (Player(*rows[0][:-1]), rows[0][-1]) if rows else None


def password_hash_of(player_id: str) -> Query[str | None]:
    rows = yield Sql("SELECT password_hash FROM players WHERE id = ?", [player_id])
    return rows[0][0] if rows else None


def set_password(player_id: str, login: str, password_hash: str) -> Query[None]:
    """Raises `Duplicate` if the login is another player's."""
    yield Sql(
        "UPDATE players SET login = ?, password_hash = ? WHERE id = ? AND shut_out <> 'erased'",
        [login, password_hash, player_id],
    )


def token_by_hash(token_hash: str) -> Query[Token | None]:
    rows = yield Sql(f"SELECT {_TOKEN_COLUMNS} FROM tokens WHERE hash = ?", [token_hash])
    return Token(*rows[0]) if rows else None


def revoked_among(proofs: list[str]) -> Query[set[str]]:
    """Returns those that let nobody in any more. Each is a token's hash, or a player's id."""
    among = f"IN ({marks(proofs)}) AND {MAY_ACT}"
    rows = yield Sql(
        f"SELECT hash FROM tokens JOIN players ON players.id = player_id WHERE hash {among}"
        f" UNION ALL SELECT id FROM players WHERE id {among}",
        [*proofs, *proofs],
    )
    return set(proofs) - {each for (each,) in rows}


def tokens_of(player_id: str, kind: TokenKind) -> Query[list[Token]]:
    """Returns a player's tokens of one kind, the newest first."""
    rows = yield Sql(
        f"SELECT {_TOKEN_COLUMNS} FROM tokens WHERE player_id = ? AND kind = ?"
        " ORDER BY created_at DESC, hash",
        [player_id, kind],
    )
    return [Token(*row) for row in rows]


def revoke(token_hash: str) -> Query[None]:
    yield Sql("DELETE FROM tokens WHERE hash = ?", [token_hash])


def revoke_sessions(player_id: str, but: str = "") -> Query[int]:
    rows = yield Sql(
        "DELETE FROM tokens WHERE player_id = ? AND kind = 'session' AND hash <> ? RETURNING 1",
        [player_id, but],
    )
    return len(rows)


def players_after(player_id: str, limit: int) -> Query[list[Player]]:
    rows = yield Sql(
        f"SELECT {COLUMNS} FROM players WHERE id > ? AND shut_out <> 'erased' ORDER BY id LIMIT ?",
        [player_id, limit],
    )
    return [Player(*row) for row in rows]
