"""Follows who leads a match, by the game's `evaluate`."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct

from parlour.engine import Match
from parlour.engine.tools import run_of

TENTHS = range(1, 10)

Look = tuple[int, list[float]]
"""A step, and each side's chances at it."""


class Story(Struct, frozen=True):
    """A `Story` says how one side came to win a match."""

    changes: int
    """How often the lead passed from one side to another."""
    settled: float
    """The share of the match that had been played when the winner took the lead for good."""
    deficit: float
    """The furthest that the winner's chances were behind the leader's."""
    led: list[bool]
    """Whether the winner led, at each of the `TENTHS` of the match."""


def is_watched(index: int) -> bool:
    """Whether the lead is followed in this match. In them all, that would cost as much as play."""
    return index < 50 or (index < 4000 and index % 7 == 0)


def look_at(match: Match[Any], sides: Sequence[Sequence[int]]) -> Look:
    run, evaluate = run_of(match), match.game.evaluate
    assert evaluate is not None
    playing = [next((seat for seat in side if seat in run.seats), None) for side in sides]
    ask = run.within
    chances = [0 if n is None else ask(run.look, evaluate, match.state, n) for n in playing]
    return match.seq, [*map(float, chances)]


def story_of(looks: Sequence[Look], winner: int, last_step: int) -> Story:
    leaders = [(step, _leader(chances)) for step, chances in looks] + [(last_step, winner)]
    clear = [leader for _, leader in leaders if leader is not None]
    since = last_step
    for step, leader in reversed(leaders):
        if leader != winner:
            break
        since = step

    def leader_at(tenth: int) -> int | None:
        so_far = [leader for step, leader in leaders if (step - 1) * 10 <= (last_step - 1) * tenth]
        return so_far[-1] if so_far else None

    return Story(
        changes=sum(one != other for one, other in pairwise(clear)),
        settled=(since - 1) / max(last_step - 1, 1),
        deficit=max((max(chances) - chances[winner] for _, chances in looks), default=0),
        led=[leader_at(tenth) == winner for tenth in TENTHS],
    )


def _leader(chances: list[float]) -> int | None:
    best = max(chances)
    return chances.index(best) if chances.count(best) == 1 else None
