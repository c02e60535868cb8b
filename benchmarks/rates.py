"""The timing loops that Parlour and its peers share. They import none of them."""

import random
import time
from collections.abc import Callable
from typing import Any


def moves_a_second(play_game: Callable[[], int], seconds: float) -> float:
    """By CPU time. `play_game` gives the number of moves that it made."""
    play_game()
    moves, began = 0, time.process_time()
    while (taken := time.process_time() - began) < seconds:
        moves += sum(play_game() for _ in range(10))
    return moves / taken


def steps_a_second(aec: Any, seconds: float) -> float:
    """Of a PettingZoo environment, in its usual loop. Only steps that carry an action count."""
    chance = random.Random(1)

    def episode() -> int:
        aec.reset()
        steps = 0
        for _ in aec.agent_iter():
            seen, _, has_ended, is_cut_short, _ = aec.last()
            if has_ended or is_cut_short:
                aec.step(None)
            else:
                legal = seen["action_mask"].nonzero()[0]
                aec.step(int(legal[int(chance.random() * len(legal))]))
                steps += 1
        return steps

    aec.reset(seed=1)
    return moves_a_second(episode, seconds)
