"""Turns the result of a match into new ratings, by openskill's Plackett-Luce model."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from parlour.hall.tables.table import Table
from parlour.store.ratings import Rating

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

FIRST_RATING = 1000
_POINTS = 40


@cache
def _model() -> "PlackettLuce":
    from openskill.models import PlackettLuce  # Here, so that no command waits for it to load.

    return PlackettLuce()


def unrated(game: str, player_id: str) -> Rating:
    return Rating(game, player_id, 0, 25, 25 / 3, FIRST_RATING)


def places_in(table: Table) -> dict[str, int]:
    """By player: the winners, then the others by their scores, then any who gave up or went."""
    assert table.result is not None
    winners, scores = table.result.winners, table.result.scores
    low_wins = bool(winners and scores) and scores.get(winners[0]) == min(scores.values())
    last = {*table.terms.out_of_time, *table.terms.absent}

    def standing(number: int) -> tuple[int, float]:
        if table.seats[number].outcome == "resigned" or number in last:
            return 2, 0
        if number in winners or not winners:
            return 0, 0
        return 1, scores.get(number, 0) * (1 if low_wins else -1)

    order = sorted(map(standing, table.seats))
    return {seat.holder or "": order.index(standing(n)) + 1 for n, seat in table.seats.items()}


def rated(before: Mapping[str, Rating], places: Mapping[str, int]) -> dict[str, Rating]:
    """What is shown is a cautious estimate, so a newcomer's rises as it becomes surer."""
    players, model = [before[each] for each in sorted(places)], _model()
    teams = [[model.rating(each.mu, each.sigma)] for each in players]
    results = model.rate(teams, ranks=[float(places[each.player_id]) for each in players])
    return {
        old.player_id: Rating(
            old.game,
            old.player_id,
            old.matches + 1,
            new.mu,
            new.sigma,
            round(FIRST_RATING + _POINTS * (new.mu - 3 * new.sigma)),
        )
        for old, (new,) in zip(players, results, strict=True)
    }
