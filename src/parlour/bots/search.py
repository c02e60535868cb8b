"""The `search` bot: how long it thinks, and which worlds it imagines. `tree` does the thinking."""

import time
from collections.abc import Callable
from itertools import count
from math import inf
from typing import Any

from msgspec import Struct

from parlour.bots.sampling import only_spread
from parlour.bots.tree import SearchTree
from parlour.bots.turn import CannotImagine, Turn, at_random
from parlour.engine import Move, Playout

ITERATIONS = 1500
ITERATIONS_WITH_ESTIMATES = 200
"""A game's own estimate says far more than one random playout does, so fewer will do."""
SHARED_WORLDS = 256
"""How many imagined worlds are kept. A move that has been tried in them all gets fresh ones."""


class Search(Struct, frozen=True):
    """A `Search` is a bot that looks ahead, by information-set Monte Carlo tree search.

    One seed gives one move, unless the search is `timed` or the turn's seconds run out first.
    """

    iterations: int | None = None
    """How many worlds it imagines. By default 1,500, or 200 where the game has `evaluate`."""
    timed: bool = False
    """Whether, with no `iterations`, it thinks for the turn's seconds and not for that count."""
    clock: Callable[[], float] = time.monotonic
    """What measures those seconds. `time.process_time` would count processor time."""

    def __call__(self, turn: Turn) -> Move:
        if len(turn.legal) == 1 and not only_spread(turn.choices):
            return turn.legal[0]
        try:
            return self._think(turn)
        except CannotImagine:
            return at_random(turn)

    def _think(self, turn: Turn) -> Move:
        usual = ITERATIONS_WITH_ESTIMATES if turn.game.evaluate else ITERATIONS
        most = self.iterations or (inf if self.timed else usual)
        began = self.clock()
        deadline = began + 0.95 * turn.seconds  # The rest is for the last iteration.
        worlds = _Worlds(turn)
        tree = SearchTree(turn, lambda: self.clock() > deadline)
        for done in count(1):
            tree.grow(worlds.numbered)
            if done >= most or tree.solved or (now := self.clock()) >= deadline:
                break
            # Once the move is settled, thinking on would only keep people waiting.
            if most == inf and tree.lead * (now - began) > done * (deadline - now):
                break
        return tree.best_move()


class _Worlds:
    """Imagined worlds, by number. Rival moves are tried in the same ones, so luck tells less."""

    def __init__(self, turn: Turn) -> None:
        self._imagine = turn.imagine
        self._kept: list[Playout[Any]] = []

    def numbered(self, number: int) -> Playout[Any]:
        if number >= SHARED_WORLDS:
            return self._imagine()
        while len(self._kept) <= number:
            self._kept.append(self._imagine())
        return self._kept[number].clone()
