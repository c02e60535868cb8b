"""The timing loop that Parlour and OpenSpiel share. It imports neither."""

import time
from collections.abc import Callable


def moves_a_second(play_game: Callable[[], int], seconds: float) -> float:
    """By CPU time. `play_game` gives the number of moves that it made."""
    play_game()
    moves, began = 0, time.process_time()
    while (taken := time.process_time() - began) < seconds:
        moves += sum(play_game() for _ in range(10))
    return moves / taken
