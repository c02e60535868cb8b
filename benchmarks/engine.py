"""Moves a second through the engine alone, in one process."""

import random
import time
from collections.abc import Callable
from typing import Any

import parlour
from parlour import Match


def through_apply(start: Match[Any], chance: random.Random) -> int:
    """A random game of tic-tac-toe. As for the peer's reducer, the caller picks a free cell."""
    match, moves = start, 0
    while match.result is None:
        free = [cell for cell, owner in enumerate(match.state.cells) if owner is None]
        move = {"type": "mark", "cell": free[int(chance.random() * len(free))]}
        match, _ = match.apply(moves % 2, move, start.now)
        moves += 1
    return moves


def in_place(start: Match[Any], chance: random.Random) -> int:
    """A random playout, listing the moves at each step."""
    playout, moves = start.playout(0, 1), 0
    while (seat := playout.to_move) is not None:
        legal = playout.legal(seat)
        playout.play(seat, legal[int(chance.random() * len(legal))])
        moves += 1
    return moves


def rate(game: str, play: Callable[[Match[Any], random.Random], int], seconds: float = 2) -> float:
    start, _ = parlour.find_game(game).start(seed=1)
    chance, moves, began = random.Random(1), 0, time.process_time()
    while (taken := time.process_time() - began) < seconds:
        moves += sum(play(start, chance) for _ in range(10))
    return moves / taken


WORK = {
    "Tic-tac-toe through `apply`": ("tictactoe", through_apply),
    "Tic-tac-toe playouts, listing the moves": ("tictactoe", in_place),
    "Splendor playouts, listing the moves": ("splendor", in_place),
}

if __name__ == "__main__":
    for name, work in WORK.items():
        print(f"{name}: {rate(*work):,.0f} moves/s")
