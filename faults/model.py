"""A second opinion on standings, payouts, ratings and points, written from the manual.

It uses none of the hall's code for them, so that a mistake there is not repeated here.
"""

from collections.abc import Collection, Mapping
from math import inf
from statistics import mean
from typing import NamedTuple

from parlour import Result

Left = Mapping[int, str]
"""The seats that did not finish, each with `resigned`, `out_of_time` or `absent`."""


class Line(NamedTuple):
    """A line is one seat's part of the standings."""

    place: int
    outcome: str


class Rated(NamedTuple):
    """A player's rating at one game, and the number of matches that made it."""

    matches: int = 0
    rating: int = 1000


def standings(result: Result, seats: Collection[int], left: Left) -> dict[int, Line]:
    """Gives each seat's line. A place is one more than the number of seats that beat it."""
    winners = set(result.winners)
    scores = {seat: result.scores.get(seat, -inf) for seat in (*seats, *winners)}
    rest = set(seats) - winners - left.keys()
    is_more_better = bool(winners) and not any(
        scores[other] > scores[winner] for other in rest for winner in winners
    )

    def beats(one: int, other: int) -> bool:
        if one in left or other in left:
            return one not in left
        if result.places:
            return result.places[one] < result.places[other]
        if one in winners or other in winners:
            return other not in winners
        return is_more_better and scores[one] > scores[other]

    places = {seat: 1 + sum(beats(other, seat) for other in seats) for seat in seats}
    won = winners - left.keys()
    if winners and not won:
        won = {seat for seat in rest if places[seat] == 1}

    def outcome(seat: int) -> str:
        if seat in left:
            return "resigned" if left[seat] == "resigned" else "lost"
        if seat in won:
            return "won"
        return "drawn" if not winners and len(seats) > 1 else "lost"

    return {seat: Line(places[seat], outcome(seat)) for seat in seats}


def team_standings(result: Result, teams: Mapping[int, str], left: Left) -> dict[int, Line]:
    """Ranks the teams as if each were one seat. `teams` gives the team of each seat."""
    names = sorted(set(teams.values()))
    members = [[seat for seat in teams if teams[seat] == name] for name in names]
    as_one = Result(
        [n for n, seats in enumerate(members) if set(seats) & set(result.winners)],
        scores={
            n: max(result.scores.get(x, -inf) for x in seats) for n, seats in enumerate(members)
        },
    )
    gone = {n: "absent" for n, seats in enumerate(members) if all(x in left for x in seats)}
    lines = standings(as_one, range(len(names)), gone)
    last = len(names) - len(gone) + 1
    return {
        seat: Line(last, "resigned" if left[seat] == "resigned" else "lost")
        if seat in left
        else lines[names.index(name)]
        for seat, name in teams.items()
    }


def cash_standings(nets: Mapping[int, int], gone: Collection[int]) -> dict[int, Line]:
    """Orders a cash table by what each person won in all, under the number of their last seat."""

    def line(seat: int, net: int) -> Line:
        stayer = "drawn" if net == 0 else "won" if net > 0 else "lost"
        place = 1 + sum(other > net for other in nets.values())
        return Line(place, "cashed_out" if seat in gone else stayer)

    return {seat: line(seat, net) for seat, net in nets.items()}


def payouts(
    result: Result, stakes: Mapping[int, int], lines: Mapping[int, Line], left: Left
) -> dict[int, int]:
    """Gives what each seat in `stakes` is paid. A stand-in's pot goes to the true winners."""
    paid = {seat: result.payouts.get(seat, 0) for seat in stakes}
    is_a_pot = sum(result.payouts.values()) + result.rake <= sum(stakes.values())
    heirs = sorted(seat for seat in stakes if is_a_pot and lines[seat].outcome == "won")
    stand_ins = [seat for seat in stakes if seat in left and seat in result.winners]
    pot = sum(paid[seat] for seat in stand_ins)
    for seat in stakes.keys() & left.keys():
        if left[seat] != "absent":
            paid[seat] = 0
        elif seat in stand_ins:
            paid[seat] = 0 if heirs else min(paid[seat], stakes[seat])
    for chip in range(pot if heirs else 0):
        paid[heirs[chip % len(heirs)]] += 1
    return paid


def ratings(
    before: Mapping[int, Rated],
    lines: Mapping[int, Line],
    moved: Collection[int],
    teams: Mapping[int, str],
) -> dict[int, Rated]:
    """Gives the next rating of each seat that the match rates. `moved` made a move themselves."""
    places = {seat: lines[seat].place for seat in lines if seat in moved}
    side = {seat: teams.get(seat, seat) for seat in places}
    strength = {n: mean(before[x].rating for x in side if side[x] == side[n]) for n in side}
    is_a_tie = len(set(places.values())) == 1
    lost_together = is_a_tie and all(lines[n].outcome in ("lost", "resigned") for n in places)
    if len(set(side.values())) < 2 or lost_together:
        return {}
    after = {}
    for seat, place in places.items():
        matches, rating = before[seat]
        others = [other for other in places if side[other] != side[seat]]
        got = sum((place < places[other]) + (place == places[other]) / 2 for other in others)
        expected = sum(1 / (1 + 10 ** ((strength[x] - strength[seat]) / 400)) for x in others)
        change = round(max(96 - 6 * matches, 24) * (got - expected) / len(others))
        if not is_a_tie and place == min(places.values()):
            change = max(change, 0)
        if not is_a_tie and place == max(places.values()):
            change = min(change, 0)
        after[seat] = Rated(matches + 1, rating + change)
    return after


def quiz_points(microseconds: int, seconds_allowed: int) -> int:
    """Gives what a right answer earns after this long: 1,000 at once, and 500 at the limit."""
    allowed = seconds_allowed * 10**6
    return 500 + 500 * (allowed - microseconds) // allowed
