"""Statements, standings and top-ups. Each query reads a bounded stretch of one index."""

from msgspec import Struct

from parlour.store.database import Query, Sql, marks
from parlour.store.ledger import PLAYER
from parlour.store.matches import Stored, load_matches
from parlour.store.players import COLUMNS, MAY_ACT, Player


class Posting(Struct, frozen=True):
    """A `Posting` is one line of a player's statement."""

    id: int
    at: int
    amount: int
    reason: str
    match_id: str | None
    game: str | None


class Purse(Struct, frozen=True):
    """A `Purse` is what one player has, and what they have at stake."""

    chips: int
    staked: int
    """The chips in escrow, at tables where the player still has a part to play."""
    unfinished: int
    topped_up_at: int | None


def postings_before(player_id: str, before: int, limit: int) -> Query[list[Posting]]:
    """Returns a page of a player's statement, the newest line first."""
    rows = yield Sql(
        "SELECT ledger.id, at, amount, reason, match_id, game FROM ledger"
        " LEFT JOIN matches ON matches.id = match_id"
        " WHERE account = ? AND ledger.id < ? ORDER BY ledger.id DESC LIMIT ?",
        [PLAYER + player_id, before, limit],
    )
    return [Posting(*row) for row in rows]


def purse_of(player_id: str) -> Query[Purse]:
    ((chips, topped_up_at),) = yield Sql(
        "SELECT chips, topped_up_at FROM players WHERE id = ?", [player_id]
    )
    stakes = yield Sql("SELECT stake FROM seats WHERE holder = ? AND outcome IS NULL", [player_id])
    return Purse(chips, sum(stake for (stake,) in stakes), len(stakes), topped_up_at)


def mark_topped_up(player_id: str, at: int) -> Query[None]:
    yield Sql("UPDATE players SET topped_up_at = ? WHERE id = ?", [at, player_id])


def richest(limit: int) -> Query[list[Player]]:
    rows = yield Sql(
        f"SELECT {COLUMNS} FROM players WHERE {MAY_ACT} ORDER BY chips DESC, id LIMIT ?", [limit]
    )
    return [Player(*row) for row in rows]


def count_richer(chips: int, most: int) -> Query[int]:
    """Returns how many players have more chips, but stops counting at `most`."""
    ((count,),) = yield Sql(
        f"SELECT count(*) FROM (SELECT 1 FROM players WHERE chips > ? AND {MAY_ACT} LIMIT ?) AS up",
        [chips, most],
    )
    return int(count)


def newest_matches(statuses: list[str], limit: int, saves: bool = True) -> Query[dict[str, Stored]]:
    """Returns the newest matches, private ones too. It is slow, and so for the host only."""
    rows = yield Sql(
        f"SELECT id FROM matches WHERE status IN ({marks(statuses)})"
        " ORDER BY created_at DESC, id DESC LIMIT ?",
        [*statuses, limit],
    )
    return (yield from load_matches([match_id for (match_id,) in rows], saves))
