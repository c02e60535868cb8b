"""Puts players in order: round a table, or by their scores."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from parlour.web.drawing.pieces.values import colour_among, defined, list_of, refuse


class ScoreLine(Struct):
    """A `ScoreLine` is one line of a scoreboard."""

    place: int
    who: Any
    """A seat, or a name such as a team's."""
    score: Any
    details: list[Any]


class Sides(Struct):
    """`Sides` says who is in which team, and what colour each team has."""

    members: Mapping[str, list[int]]

    def of(self, seat: int) -> str | None:
        return next((name for name, seats in self.members.items() if seat in seats), None)

    def colour(self, team: str | None) -> str | None:
        return None if team is None else colour_among([*self.members], team)


def round_the_table(seats: Any, own: int | None) -> dict[str, list[int]]:
    """Returns the seats on each side, clockwise from the visitor's own, which is nearest."""
    order = list_of(seats, "seats")
    start = order.index(own) if own in order else 0
    near, *others = order[start:] + order[:start] or [None]
    far = len(others) if len(others) < 3 else 1 if len(others) == 3 else 2 + len(others) % 2
    side = (len(others) - far) // 2
    return {
        "near": [] if near is None else [near],
        "left": others[:side],
        "far": others[side : side + far],
        "right": others[side + far :],
    }


def ranked(
    scores: Any, columns: Mapping[str, Any], lowest_wins: bool, teams: Mapping[str, list[int]]
) -> list[ScoreLine]:
    """Returns a scoreboard's lines, the best first. Those who are level share a place.

    With `teams`, each line is a team's, and has the sum of its members' figures.
    """
    totals, details = _by_player(scores), [*map(_by_player, columns.values())]
    for score in totals.values():
        if type(score) not in (int, float):
            refuse(f"A score must be a number, not {score!r}.")
    if teams:
        totals, details = _by_team(totals, teams), [_by_team(each, teams) for each in details]
    standings: list[ScoreLine] = []
    for who, score in sorted(totals.items(), key=lambda pair: pair[1], reverse=not lowest_wins):
        is_level = standings and standings[-1].score == score
        place = standings[-1].place if is_level else len(standings) + 1
        standings.append(ScoreLine(place, who, score, [each.get(who) for each in details]))
    return standings


def _by_team(values: Mapping[Any, Any], teams: Mapping[str, list[int]]) -> Mapping[Any, Any]:
    """Adds up each team's figures. Those that are already by team stay as they are."""
    if values.keys() <= teams.keys():
        return values
    sums = {}
    for name, seats in teams.items():
        figures = [values[seat] for seat in seats if values.get(seat) is not None]
        if not all(type(each) in (int, float) for each in figures):
            refuse(f"Only numbers can be added up by team, not {figures!r}.")
        if figures:
            sums[name] = sum(figures)
    return sums


def _by_player(values: Any) -> Mapping[Any, Any]:
    if isinstance(defined(values), Mapping):
        return dict(values)
    return dict(enumerate(list_of(values, "Scores")))
