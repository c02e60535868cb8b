"""Turns a match's standings into new ratings, by Elo's method averaged over every opponent.

The sums are written out here, so that a rating never depends on the version of a library.
"""

from collections.abc import Mapping
from math import fsum
from typing import Any

from msgspec.structs import asdict

from parlour.engine import (
    Game,
    Standing,
)
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.table import Table
from parlour.hall.table.terms import Terms
from parlour.hall.table.updates import Update
from parlour.store.ratings import Rating, RatingChange

METHOD = 2
"""Each stored change names the method that made it. Changes of method 1 stand as they are."""
FIRST_RATING = 1000
_TENFOLD = 400
"""A player who is so many points ahead is expected to win ten times for each loss."""
_NEWCOMERS_STEP, _SETTLED_STEP, _SETTLING = 96, 24, 6
"""The most that one match can change a rating. It falls with each match, as the rating settles."""


class Kept(Part, frozen=True):
    ratings: dict[str, int] = {}
    """By holder, for those who are signed in: as they sat down, and then as the match left it."""
    unmoved: tuple[int, ...] = ()
    """In a rated match, the seats whose players have not yet made a move of their own."""
    rating_changes: dict[str, int] = {}


class ShownOfPlayer(Part, frozen=True):
    rating: int | None = None
    """Their rating at this game, if they are signed in and the match may be rated."""
    rating_change: int | None = None
    """What the match did to their rating, once it has ended."""


def unrated(game: str, player_id: str) -> Rating:
    return Rating(game, player_id, 0, FIRST_RATING)


def may_be_rated(game: Game[Any], terms: Terms) -> bool:
    """A table whose host has moves is not rated, since they could sway it."""
    is_fair = game.rated and not (game.hosted and terms.maker)
    return is_fair and terms.seats > 1 and not terms.practice


def is_rated(table: Table) -> bool:
    """Whether every seat has a rating at stake, and nobody has come or gone in play."""
    ratings = Kept.of(table).ratings
    is_whole = len(ratings) > 1 and not table.terms.former
    return is_whole and all(seat.holder in ratings for seat in table.seats.values())


def having_moved(table: Table, seat: int) -> Table:
    if seat not in (unmoved := Kept.of(table).unmoved):
        return table
    return table.with_terms(unmoved=tuple(each for each in unmoved if each != seat))


def _follow_the_seats(changes: TableChanges, command: Command) -> None:
    table, before = changes.table, changes.stored
    if not (ratings := Kept.of(table).ratings) or (
        before and before.seats is table.seats and before.match
    ):
        return
    if table.status == "open" or table.match is None:
        holders = {seat.holder for seat in table.seats.values()}
        changes.amend(ratings={each: ratings[each] for each in ratings if each in holders})
    elif before is None or before.status == "open":
        changes.amend(unmoved=tuple(table.seats) if is_rated(table) else ())
    elif before.seats.keys() != table.seats.keys():
        changes.amend(ratings={})


def standings_to_rate(table: Table) -> dict[str, Standing]:
    """Gives the standing of each player whom a finished match rates. It may rate nobody."""
    if not is_rated(table):
        return {}
    unmoved = Kept.of(table).unmoved
    counted = [each for each in table.terms.standings if each.seat not in unmoved]
    has_rivals = len({each.team or each.seat for each in counted}) > 1
    is_a_tie = len({each.place for each in counted}) < 2
    # Those who lost or resigned together have not drawn with one another.
    if not has_rivals or (is_a_tie and counted[0].outcome not in ("won", "drawn")):
        return {}
    return {table.seats[each.seat].holder or "": each for each in counted}


def ends_a_rated_match(changes: TableChanges) -> bool:
    table = changes.table
    return bool(table.result and not (changes.stored or table).result and standings_to_rate(table))


def rate(changes: TableChanges, stored: Mapping[str, Rating]) -> None:
    """Adds the new ratings to the commit. The old ones are read only once the match has ended."""
    table, places = changes.table, standings_to_rate(changes.table)
    before = {each: stored.get(each) or unrated(table.game_name, each) for each in places}
    after, at = rated(before, places), changes.now + changes.conditions.downtime
    changes.rated = [
        RatingChange(
            **asdict(after[each]),
            match_id=table.id,
            at=at,
            method=METHOD,
            place=x.place,
            team=x.team,
        )
        for each, x in places.items()
    ]
    now = Kept.of(table).ratings | {each: after[each].rating for each in places}
    gains = {each: after[each].rating - before[each].rating for each in places}
    for update in changes.steps:
        if update.table.result is not None:
            update.table = update.table.with_terms(ratings=now, rating_changes=gains)
    changes.latest = changes.steps[-1].table


def rated(
    before: Mapping[str, Rating], places: Mapping[str, Standing | RatingChange]
) -> dict[str, Rating]:
    """Gives each player's next rating. First place never loses, and last place never gains.

    A team plays at its members' mean rating, and they are not compared with one another.
    """
    sides: dict[str, list[str]] = {}
    for player_id, each in places.items():
        sides[player_id] = [x for x in places if each.team and places[x].team == each.team]
        sides[player_id] = sides[player_id] or [player_id]
    strength = {x: sum(before[y].rating for y in side) / len(side) for x, side in sides.items()}
    every_place, after = [each.place for each in places.values()], {}
    best, worst = min(every_place), max(every_place)
    for player_id, each in places.items():
        own, place = before[player_id], each.place
        surprises = [
            _score(place, places[other].place) - _expected(strength[player_id], strength[other])
            for other in places.keys() - sides[player_id]
        ]
        step = max(_NEWCOMERS_STEP - _SETTLING * own.matches, _SETTLED_STEP)
        change = round(step * fsum(surprises) / max(len(surprises), 1))
        if best < worst:
            change = max(change, 0) if place == best else change
            change = min(change, 0) if place == worst else change
        after[player_id] = Rating(own.game, player_id, own.matches + 1, own.rating + change)
    return after


def _score(place: int, others: int) -> float:
    return 1 if place < others else 0.5 if place == others else 0


def _expected(rating: float, others: float) -> float:
    return float(1 / (1 + 10 ** (min(others - rating, 10 * _TENFOLD) / _TENFOLD)))


def _show(update: Update, picture: Picture) -> None:
    table, kept = update.table, Kept.of(update.table)
    for player in picture["players"] if kept.ratings else ():
        if (holder := table.seats[player["seat"]].holder) in kept.ratings:
            player["rating"] = kept.ratings[holder]
            if holder in kept.rating_changes:
                player["rating_change"] = kept.rating_changes[holder]


FEATURE = Feature(
    "ratings", kept=Kept, shown_of_player=ShownOfPlayer, after=_follow_the_seats, show=_show
)
