"""What each seat earns when a match ends."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from parlour.engine import Result, standings_of

Reward = Callable[[Result, int], float]
RewardName = Literal["winners", "scores"]


def find_reward(reward: RewardName | Reward, teams: Mapping[str, Sequence[int]]) -> Reward:
    if callable(reward):
        return reward
    if reward not in ("winners", "scores"):
        raise ValueError(
            f'`reward` is "winners", "scores" or a function of a result and a seat, not {reward!r}.'
        )
    named = _by_winners if reward == "winners" else _by_scores
    return (lambda result, seat: named(_shared(result, teams), seat)) if teams else named


def _shared(result: Result, teams: Mapping[str, Sequence[int]]) -> Result:
    """Gives every member their team's win and its best score, by which the standings go too."""
    names = {seat: "" for seats in teams.values() for seat in seats}
    winners = [x.seat for x in standings_of(result, names, None, teams) if x.outcome == "won"]
    scores: dict[int, float] = {}
    for seats in teams.values():
        if scored := [result.scores[seat] for seat in seats if seat in result.scores]:
            scores |= dict.fromkeys(seats, max(scored))
    return replace(result, winners=winners, scores=scores)


def _by_winners(result: Result, seat: int) -> float:
    return 1.0 if seat in result.winners else -1.0 if result.winners else 0.0


def _by_scores(result: Result, seat: int) -> float:
    if not result.scores:
        raise ValueError('reward="scores" needs `scores` in the Result, and this match gave none.')
    return result.scores.get(seat, 0.0)
