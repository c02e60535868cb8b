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


def standings_of(
    result: Result, names: Mapping[int, str], left: Mapping[int, Left] | None = None
) -> list[Standing]:
    """Puts the seats in `names` in order, the best first. Seats that tie go by their numbers.

    The seats in `left` did not finish, and share the last place. If every winner is among them,
    the best of those who stayed wins instead.
    """
    left = left or {}
    stayed = [seat for seat in names if seat not in left]
    merits = _merits(result, stayed)
    places = _places(merits | dict.fromkeys(names.keys() - merits.keys(), (inf, inf)))
    winners = {seat for seat in stayed if seat in result.winners}
    if result.winners and not winners:
        winners = {seat for seat in stayed if places[seat] == 1}

    def outcome_of(seat: int) -> StandingOutcome:
        if seat in left:
            return "resigned" if left[seat] == "resigned" else "lost"
        if seat in winners:
            return "won"
        return "lost" if winners or len(names) == 1 else "drawn"

    return [
        Standing(
            seat, names[seat], place, outcome_of(seat), result.scores.get(seat), left.get(seat)
        )
        for seat, place in places.items()
    ]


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
