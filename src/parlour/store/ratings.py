"""Each player's rating at each game, and how it came to be."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import astuple

from parlour.store.database import Many, Query, Sql, marks
from parlour.store.players import MAY_ACT


class Rating(Struct, frozen=True):
    """A `Rating` is how one player stands at one game, after so many matches."""

    game: str
    player_id: str
    matches: int
    rating: int


class RatingChange(Rating, frozen=True):
    """A `RatingChange` is a rating as it was just after one match."""

    match_id: str
    place: int
    """The player's place in that match, from 1. Those who tie share one."""
    at: int
    method: int
    team: str | None = None


_RATING = ", ".join(Rating.__struct_fields__)
_CHANGE = ", ".join(RatingChange.__struct_fields__)


def ratings_at(game: str, player_ids: Sequence[str]) -> Query[dict[str, Rating]]:
    rows = yield Sql(
        f"SELECT {_RATING} FROM ratings WHERE game = ? AND player_id IN ({marks(player_ids)})",
        [game, *player_ids],
    )
    return {row[1]: Rating(*row) for row in rows}


def ratings_of(player_id: str) -> Query[list[Rating]]:
    rows = yield Sql(
        f"SELECT {_RATING} FROM ratings WHERE player_id = ? ORDER BY game", [player_id]
    )
    return [Rating(*row) for row in rows]


def write(changes: Sequence[RatingChange]) -> Query[None]:
    """Stores new ratings. Raises `Duplicate` if another match changed one since it was read."""
    rows = sorted(map(astuple, changes))
    # Only the first method of rating had a `mu` and a `sigma`.
    values = marks(RatingChange.__struct_fields__)
    yield Many(f"INSERT INTO rating_changes (mu, sigma, {_CHANGE}) VALUES (0, 0, {values})", rows)
    yield Many(
        f"INSERT INTO ratings (mu, sigma, {_RATING}) VALUES (0, 0, ?, ?, ?, ?)"
        " ON CONFLICT (game, player_id) DO UPDATE SET"
        " matches = excluded.matches, rating = excluded.rating, mu = 0, sigma = 0",
        [row[: len(Rating.__struct_fields__)] for row in rows],
    )


def latest_changes(game: str, player_id: str, limit: int) -> Query[list[RatingChange]]:
    """Returns a player's latest changes of rating, the newest first."""
    rows = yield Sql(
        f"SELECT {_CHANGE} FROM rating_changes WHERE game = ? AND player_id = ?"
        " ORDER BY matches DESC LIMIT ?",
        [game, player_id, limit],
    )
    return [RatingChange(*row) for row in rows]


def best(game: str, limit: int) -> Query[list[tuple[str, Rating]]]:
    """Returns a game's highest ratings, each with its player's name."""
    rows = yield Sql(
        f"SELECT name, {_RATING} FROM ratings JOIN players ON id = player_id WHERE game = ?"
        f" AND {MAY_ACT} ORDER BY rating DESC, player_id LIMIT ?",
        [game, limit],
    )
    return [(name, Rating(*rest)) for name, *rest in rows]


def count_better(game: str, rating: int, most: int) -> Query[int]:
    """Returns how many players have a higher rating, but stops counting at `most`."""
    ((count,),) = yield Sql(
        "SELECT count(*) FROM (SELECT 1 FROM ratings JOIN players ON id = player_id"
        f" WHERE game = ? AND rating > ? AND {MAY_ACT} LIMIT ?) AS up",
        [game, rating, most],
    )
    return int(count)


def places_in_match(game: str, match_id: str, player_ids: Sequence[str]) -> Query[dict[str, int]]:
    rows = yield Sql(
        "SELECT player_id, place FROM rating_changes WHERE game = ? AND match_id = ?"
        f" AND player_id IN ({marks(player_ids)}) ORDER BY matches",
        [game, match_id, *player_ids],
    )
    return {row[0]: row[1] for row in rows}


def everything() -> Query[tuple[list[Rating], list[RatingChange]]]:
    """Returns every rating and every change, for an audit."""
    ratings = yield Sql(f"SELECT {_RATING} FROM ratings")
    changes = yield Sql(f"SELECT {_CHANGE} FROM rating_changes")
    return [Rating(*row) for row in ratings], [RatingChange(*row) for row in changes]
