"""What each seat earns when a match ends."""

from collections.abc import Callable
from typing import Literal

from parlour.engine import Result

Reward = Callable[[Result, int], float]
RewardName = Literal["winners", "scores"]


def find_reward(reward: RewardName | Reward) -> Reward:
    if callable(reward):
        return reward
    if reward not in ("winners", "scores"):
        raise ValueError(
            f'`reward` is "winners", "scores" or a function of a result and a seat, not {reward!r}.'
        )
    return _by_winners if reward == "winners" else _by_scores


def _by_winners(result: Result, seat: int) -> float:
    return 1.0 if seat in result.winners else -1.0 if result.winners else 0.0


def _by_scores(result: Result, seat: int) -> float:
    if not result.scores:
        raise ValueError('reward="scores" needs `scores` in the Result, and this match gave none.')
    return result.scores.get(seat, 0.0)
