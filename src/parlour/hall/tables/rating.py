"""Turns a match's standings into new ratings, by Elo's method averaged over every opponent.

The sums are written out here, so that a rating never depends on the version of a library.
"""

from collections.abc import Mapping
from math import fsum

from parlour.hall.tables.table import Table
from parlour.store.ratings import Rating

METHOD = 2
"""Each stored change names the method that made it. Changes of method 1 stand as they are."""
FIRST_RATING = 1000
_TENFOLD = 400
"""A player who is so many points ahead is expected to win ten times for each loss."""
_NEWCOMERS_STEP, _SETTLED_STEP, _SETTLING = 96, 24, 6
"""The most that one match can change a rating. It falls with each match, as the rating settles."""


def unrated(game: str, player_id: str) -> Rating:
    return Rating(game, player_id, 0, FIRST_RATING)


def places_in(table: Table) -> dict[str, int]:
    """Gives the place of each player whom a finished match rates. It may rate nobody."""
    if not table.is_rated:
        return {}
    counted = [each for each in table.terms.standings if each.seat not in table.terms.unmoved]
    is_a_tie = len({each.place for each in counted}) < 2
    # Those who lost or resigned together have not drawn with one another.
    if len(counted) < 2 or (is_a_tie and counted[0].outcome not in ("won", "drawn")):
        return {}
    return {table.seats[each.seat].holder or "": each.place for each in counted}


def rated(before: Mapping[str, Rating], places: Mapping[str, int]) -> dict[str, Rating]:
    """Gives each player's next rating. First place never loses, and last place never gains."""
    best, worst, after = min(places.values()), max(places.values()), {}
    for player_id, place in places.items():
        own = before[player_id]
        surprises = [
            _score(place, places[other]) - _expected(own.rating, before[other].rating)
            for other in places.keys() - {player_id}
        ]
        step = max(_NEWCOMERS_STEP - _SETTLING * own.matches, _SETTLED_STEP)
        change = round(step * fsum(surprises) / len(surprises))
        if best < worst:
            change = max(change, 0) if place == best else change
            change = min(change, 0) if place == worst else change
        after[player_id] = Rating(own.game, player_id, own.matches + 1, own.rating + change)
    return after


def _score(place: int, others: int) -> float:
    return 1 if place < others else 0.5 if place == others else 0


def _expected(rating: int, others: int) -> float:
    return float(1 / (1 + 10 ** (min(others - rating, 10 * _TENFOLD) / _TENFOLD)))
