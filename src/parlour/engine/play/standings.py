"""Who won a match, and who came where. Every page, rating and tool reads this one answer."""

from collections.abc import Collection, Mapping
from math import inf
from typing import Literal

from msgspec import Struct

from parlour.engine.rules.chips import Result

Left = Literal["resigned", "out_of_time", "absent"]
"""Why a seat did not finish its match."""
StandingOutcome = Literal["won", "lost", "drawn", "resigned", "cashed_out"]


class Standing(Struct, frozen=True, omit_defaults=True):
    """A standing is one seat's line in the final order of a match."""

    seat: int
    name: str
    place: int
    """Places count from 1. Seats that tie share one, and the next is skipped: 1, 1, 3."""
    outcome: StandingOutcome
    score: int | float | None = None
    """At a cash table, this is the number of chips that the player won or lost."""
    left: Left | None = None
    """Why the seat did not finish, if it did not."""
    team: str | None = None
    """The name of its team. Members share a place, and places count teams: 1, 1, 2, 2."""


def standings_of(
    result: Result,
    names: Mapping[int, str],
    left: Mapping[int, Left] | None = None,
    teams: Mapping[str, Collection[int]] | None = None,
) -> list[Standing]:
    """Puts the seats in `names` in order, the best first. Seats that tie go by their numbers.

    The seats in `left` did not finish, and share the last place. If every winner is among them,
    the best of those who stayed wins instead.

    A team is ranked as one seat would be, and has finished if any of its members has.
    """
    left, teams = left or {}, teams or {}
    team_of = {seat: name for name, seats in teams.items() for seat in seats}
    # A side is a team or a lone seat, and goes by the number of its lowest seat.
    side_of = {n: n for n in names} | {n: min(teams[name]) for n, name in team_of.items()}
    by_side = _by_side(result, side_of) if teams else result
    stayed = {side_of[seat] for seat in names if seat not in left}
    places = _places(_merits(by_side, [*stayed]))
    winners = stayed.intersection(by_side.winners)
    if result.winners and not winners:
        winners = {side for side in stayed if places[side] == 1}
    is_alone = len({side_of[seat] for seat in names}) == 1

    def standing_of(seat: int) -> Standing:
        outcome: StandingOutcome
        if seat in left:
            place, outcome = len(stayed) + 1, "resigned" if left[seat] == "resigned" else "lost"
        elif side_of[seat] in winners:
            place, outcome = places[side_of[seat]], "won"
        else:
            place, outcome = places[side_of[seat]], "lost" if winners or is_alone else "drawn"
        score = result.scores.get(seat)
        return Standing(seat, names[seat], place, outcome, score, left.get(seat), team_of.get(seat))

    return sorted(map(standing_of, names), key=lambda x: (x.place, side_of[x.seat], x.seat))


def _by_side(result: Result, side_of: Mapping[int, int]) -> Result:
    """Gives each side the best place and the highest score among its members."""
    scores = sorted(result.scores.items(), key=lambda pair: pair[1])
    places = sorted(result.places.items(), key=lambda pair: -pair[1])
    return Result(
        [side_of.get(seat, seat) for seat in result.winners],
        scores={side_of.get(seat, seat): score for seat, score in scores},
        places={side_of.get(seat, seat): place for seat, place in places},
    )


def cash_standings(
    nets: Mapping[int, int], names: Mapping[int, str], cashed_out: Collection[int]
) -> list[Standing]:
    """Orders the players of a cash table by the chips that each won or lost."""

    def outcome_of(seat: int) -> StandingOutcome:
        if seat in cashed_out:
            return "cashed_out"
        return "won" if nets[seat] > 0 else "lost" if nets[seat] else "drawn"

    places = _places({seat: (0, -net) for seat, net in nets.items()})
    return [Standing(n, names[n], place, outcome_of(n), nets[n]) for n, place in places.items()]


def _merits(result: Result, seats: list[int]) -> dict[int, tuple[float, float]]:
    """Gives each seat a key to sort by. A lower key is better."""
    winners, scores = set(result.winners), result.scores
    if result.places:
        return {n: (0, result.places.get(n, 0 if n in winners else inf)) for n in seats}
    others = [scores[seat] for seat in seats if seat in scores and seat not in winners]
    # Scores order the rest only where they show that more is better.
    is_by_score = bool(winners and others) and all(
        scores.get(winner, -inf) >= max(others) for winner in winners
    )
    return {
        seat: (0, 0) if seat in winners else (1, -scores.get(seat, -inf) if is_by_score else 0)
        for seat in seats
    }


def _places(merits: Mapping[int, tuple[float, float]]) -> dict[int, int]:
    """Gives each seat's place, the best seat first."""
    first_with: dict[tuple[float, float], int] = {}
    in_order = sorted(merits, key=lambda seat: (merits[seat], seat))
    return {seat: first_with.setdefault(merits[seat], at) for at, seat in enumerate(in_order, 1)}
