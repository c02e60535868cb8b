"""Ratings as people see them: a game's leaders, and one player's own over time."""

from datetime import datetime

from msgspec import Struct

from parlour.hall.accounts.economy import LOWEST_RANK
from parlour.hall.accounts.needs import AccountsHall
from parlour.hall.time import to_datetime
from parlour.store import ratings
from parlour.store.database import Query
from parlour.store.players import Player

_MOST_CHANGES = 100


class RatedStanding(Struct, frozen=True):
    rank: int | None
    name: str
    rating: int
    matches: int
    you: bool


class RatedLeaderboard(Struct, frozen=True):
    leaders: list[RatedStanding]
    you: RatedStanding | None


class RatingAfter(Struct, frozen=True):
    match: str
    at: datetime
    rating: int


class OwnRating(Struct, frozen=True):
    game: str
    rating: int
    matches: int
    latest: list[RatingAfter]
    """Newest first."""


async def leaderboard(
    hall: AccountsHall, game: str, player: Player | None, limit: int
) -> RatedLeaderboard:
    """Equal ratings share a rank."""

    def read() -> Query[RatedLeaderboard]:
        ranks: dict[int, int] = {}
        leaders = []
        for place, (name, each) in enumerate((yield from ratings.best(game, limit)), start=1):
            is_you = player is not None and each.player_id == player.id
            rank = ranks.setdefault(each.rating, place)
            leaders.append(RatedStanding(rank, name, each.rating, each.matches, is_you))
        you = next((each for each in leaders if each.you), None)
        if player is not None and you is None:
            for own in (yield from ratings.ratings_at(game, [player.id])).values():
                better = yield from ratings.count_better(game, own.rating, LOWEST_RANK)
                own_rank = better + 1 if better < LOWEST_RANK else None
                you = RatedStanding(own_rank, player.name, own.rating, own.matches, True)
        return RatedLeaderboard(leaders, you)

    return await hall.database.read(read())


async def own_ratings(hall: AccountsHall, player: Player) -> list[OwnRating]:
    def read() -> Query[list[OwnRating]]:
        own = []
        for each in (yield from ratings.ratings_of(player.id)):
            changes = yield from ratings.latest_changes(each.game, player.id, _MOST_CHANGES)
            latest = [RatingAfter(c.match_id, to_datetime(c.at), c.rating) for c in changes]
            own.append(OwnRating(each.game, each.rating, each.matches, latest))
        return own

    return await hall.database.read(read())
