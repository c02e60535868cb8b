"""Moves a second through the engine alone, and through its peers' engines."""

import os
import random
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import parlour
from benchmarks.installing import PEERS, node_with_peers, python_with_peers, version_of
from benchmarks.machine import SERVER_CORE, on_core
from benchmarks.rates import moves_a_second
from benchmarks.report import interleave, spread, table
from benchmarks.sizes import Sizes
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


def rate(game: str, play: Callable[[Match[Any], random.Random], int], seconds: float) -> float:
    start, _ = parlour.find_game(game).start(seed=1)
    return moves_a_second(partial(play, start, random.Random(1)), seconds)


def printed_by(*command: str | float | Path) -> float:
    env = os.environ | {"NODE_ENV": "production"}
    return float(subprocess.check_output([*map(str, command)], cwd=PEERS.parents[1], env=env))


def reducer_rate(seconds: float) -> float:
    return printed_by(node_with_peers(), PEERS / "boardgame-reducer.js", seconds)


def open_spiel_rate(seconds: float) -> float:
    return printed_by(python_with_peers(), "-m", "benchmarks.peers.spiel_playouts", seconds)


_APPLY = "Tic-tac-toe through `apply`"
_PLAYOUTS = "Tic-tac-toe playouts, listing the moves"
WORK = {
    _APPLY: partial(rate, "tictactoe", through_apply),
    _PLAYOUTS: partial(rate, "tictactoe", in_place),
    "Splendor playouts, listing the moves": partial(rate, "splendor", in_place),
}
RIVALS = {
    _APPLY: (f"boardgame.io {version_of('boardgame.io')}'s reducer", reducer_rate),
    _PLAYOUTS: (f"OpenSpiel {version_of('open_spiel')}'s Python game", open_spiel_rate),
}


def report(sizes: Sizes, with_peers: bool) -> str:
    work = {}
    for name, ours in WORK.items():
        work[name] = partial(ours, sizes.seconds)
        if with_peers and name in RIVALS:
            peer, theirs = RIVALS[name]
            work[peer] = partial(theirs, sizes.seconds)
    with on_core(SERVER_CORE):
        rates, skipped = interleave(work, sizes.repeats)
    rows = []
    for name in WORK:
        beside = ["", "", ""]
        if name in RIVALS and (peer := RIVALS[name][0]) in rates:
            ratio = median(rates[name]) / median(rates[peer])
            beside = [peer, spread(rates[peer]), f"{ratio:.1f}×"]
        rows.append([name, spread(rates[name]), *beside])
    heads = ["Work", "Parlour, moves/s", "Peer", "Its moves/s", "Ratio"]
    return table(heads, rows, [f"Runs of each: {sizes.repeats}.", *skipped])
