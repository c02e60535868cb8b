"""Players, and the hashes of their tokens."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from parlour.store import ledger
from parlour.store.database import Query, Sql, marks

OUTSIDE, OUTSIDE_DIGITS = "x", 24
"""The id of a user of the surrounding application is this letter, and then so many digits.

A guest's id may begin with the same letter, but it is shorter.
"""


class Player(Struct, frozen=True):
    """A `Player` is a guest or an account."""

    id: str
    """The player's id, which never changes."""
    name: str
    """The name that others see."""
    chips: int
    """The chips that the player has."""
    login: str | None = None
    """What they sign in with, once they have set a password."""

    @property
    def is_signed_in(self) -> bool:
        """Whether they are more than a guest: by a login, or by the surrounding application."""
        is_from_outside = self.id.startswith(OUTSIDE) and len(self.id) > OUTSIDE_DIGITS
        return self.login is not None or is_from_outside


COLUMNS = "players.id, players.name, players.chips, players.login"

ShutOut = Literal["", "barred", "erased"]
"""Why a player may not act, if they may not."""
MAY_ACT = "players.shut_out = ''"


def add_player(player: Player, at: int) -> Query[bool]:
    """Adds a player with their starting chips. Returns False if that id is taken."""
    added = yield Sql(
        "INSERT INTO players (id, name, chips, created_at) VALUES (?, ?, 0, ?)"
        " ON CONFLICT DO NOTHING RETURNING 1",
        [player.id, player.name, at],
    )
    if added and player.chips:
        welcome = ledger.Transfer(ledger.HOUSE, ledger.PLAYER + player.id, player.chips, "welcome")
        yield from ledger.post([welcome], at)
    return bool(added)


def add_token(token_hash: str, player_id: str, kind: str, label: str, at: int) -> Query[None]:
    yield Sql("INSERT INTO tokens VALUES (?, ?, ?, ?, ?)", [token_hash, player_id, kind, label, at])


def player_by_id(player_id: str) -> Query[Player | None]:
    rows = yield Sql(f"SELECT {COLUMNS} FROM players WHERE id = ?", [player_id])
    return Player(*rows[0]) if rows else None


def chips_of(player_ids: Sequence[str]) -> Query[dict[str, int]]:
    if not player_ids:
        return {}
    rows = yield Sql(f"SELECT id, chips FROM players WHERE id IN ({marks(player_ids)})", player_ids)
    return {row[0]: row[1] for row in rows}


def new_guest(player_id: str, since: int) -> Query[Player | None]:
    """Returns the player if they were made after `since`, have no login and are signed in."""
    rows = yield Sql(
        f"SELECT {COLUMNS} FROM players JOIN tokens ON players.id = player_id"
        f" WHERE players.id = ? AND players.created_at > ? AND login IS NULL AND {MAY_ACT} LIMIT 1",
        [player_id, since],
    )
    return Player(*rows[0]) if rows else None


def player_by_token(token_hash: str) -> Query[Player | None]:
    rows = yield Sql(
        f"SELECT {COLUMNS} FROM tokens JOIN players ON players.id = player_id"
        f" WHERE hash = ? AND {MAY_ACT}",
        [token_hash],
    )
    return Player(*rows[0]) if rows else None


def why_shut_out(player_id: str) -> Query[ShutOut | None]:
    """Returns None if there is no such player."""
    rows = yield Sql("SELECT shut_out FROM players WHERE id = ?", [player_id])
    return rows[0][0] if rows else None


def shut_out(player_id: str, why: ShutOut) -> Query[None]:
    yield Sql("UPDATE players SET shut_out = ? WHERE id = ?", [why, player_id])


def barred(limit: int) -> Query[list[Player]]:
    query = f"SELECT {COLUMNS} FROM players WHERE shut_out = 'barred' ORDER BY name, id LIMIT ?"
    return [Player(*row) for row in (yield Sql(query, [limit]))]


def set_name(player_id: str, name: str) -> Query[None]:
    yield Sql("UPDATE players SET name = ? WHERE id = ?", [name, player_id])


def created_at(player_id: str) -> Query[int]:
    ((at,),) = yield Sql("SELECT created_at FROM players WHERE id = ?", [player_id])
    return int(at)
