"""Information-set Monte Carlo tree search.

Each iteration imagines one world that fits what the seat has seen, and walks one shared tree
of moves through it.
"""

import time
from contextlib import suppress
from math import log, sqrt
from random import Random
from typing import Any

import msgspec
from msgspec import Struct

from parlour.bots.turn import CannotImagine, Turn, at_random
from parlour.engine.messages import Move
from parlour.engine.playout import Playout

ITERATIONS = 1500
ITERATIONS_WITH_ESTIMATES = 200
"""A game's own estimate says far more than one random playout does, so fewer will do."""
EXPLORATION = 0.7
LONGEST_PLAYOUT = 300
"""Moves after which a game that will not end counts as a draw."""

Choice = tuple[int, list[Move]]
"""A seat, and the moves that it has."""


class Search(Struct, frozen=True):
    """A bot that looks ahead. One seed gives one move, unless the clock cuts the search short."""

    iterations: int | None = None

    def __call__(self, turn: Turn) -> Move:
        if len(turn.legal) == 1:
            return turn.legal[0]
        usual = ITERATIONS_WITH_ESTIMATES if turn.game.evaluate else ITERATIONS
        deadline = time.monotonic() + 0.95 * turn.seconds  # The rest is for the last iteration.
        tree = _Tree(turn)
        try:
            for _ in range(self.iterations or usual):
                world = turn.imagine()
                # `resample` cannot reach a flow's locals, so a world may be one that cannot arise.
                with suppress(Exception):
                    tree.grow(world, deadline)
                if tree.solved or time.monotonic() > deadline:
                    break
        except CannotImagine:
            return at_random(turn)
        return tree.best_move()


class _Node:
    """A move, after the moves above it."""

    __slots__ = ("children", "ending", "offered", "reward", "seat", "visits")

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.children: dict[tuple[int, bytes], _Node] = {}
        self.visits = 0
        self.reward = 0.0
        self.offered = 0
        """In how many of the worlds that came this way the move was legal."""
        self.ending: list[int] | None = None
        """Who wins from here with best play, where the tree reaches far enough to tell."""

    def child(self, seat: int, move: Move) -> "_Node":
        key = seat, msgspec.json.encode(move)  # A move that holds a list cannot be hashed.
        return self.children.get(key) or self.children.setdefault(key, _Node(seat))

    @property
    def value(self) -> float:
        if self.ending is None:
            return self.reward / (self.visits or 1)
        return _share(self.ending, self.seat)

    @property
    def wins(self) -> bool:
        return self.ending == [self.seat]


class _Tree:
    def __init__(self, turn: Turn) -> None:
        # Shuffled, so that a tie is not always settled the same way.
        self.first_choice: Choice = turn.seat, turn.rng.shuffled(turn.legal)
        self.estimated = turn.game.evaluate is not None
        self.dice = Random(turn.rng.randrange(1 << 64))
        self.root = _Node(turn.seat)

    @property
    def solved(self) -> bool:
        return _ending_among(list(self.root.children.values())) is not None

    def grow(self, world: Playout[Any], deadline: float) -> None:
        """Walks down to a move that is new, judges where it leads, and tells the moves above."""
        path: list[tuple[_Node, list[_Node]]] = []
        node = self.root
        choice: Choice | None = self.first_choice
        while choice:
            seat, moves = choice
            rivals = [node.child(seat, move) for move in moves]
            node = self._select(rivals)
            world.play(seat, moves[rivals.index(node)])
            path.append((node, rivals))
            choice = _next_choice(world) if node.visits else None

        # An ending is proved only if the way to it owed nothing to chance or to a reshuffle.
        ending = world.result.winners if world.result and not world.used_chance else None
        if not self.estimated:
            self._play_out(world, deadline)
        rewards = {seat: _reward(world, seat) for seat in {each.seat for each, _ in path}}
        for node, rivals in reversed(path):
            node.ending = ending
            node.visits += 1
            node.reward += rewards[node.seat]
            ending = _ending_among(rivals)

    def best_move(self) -> Move:
        seat, moves = self.first_choice

        def standing(move: Move) -> tuple[bool, bool, int, float]:
            node = self.root.child(seat, move)
            return node.wins, node.ending is None or node.value > 0, node.visits, node.value

        return max(moves, key=standing)

    def _select(self, rivals: list[_Node]) -> _Node:
        """A move that wins, or one that is yet to be tried, or the one with the best bound."""
        for node in rivals:
            node.offered += 1
        if first := [node for node in rivals if node.wins] or [n for n in rivals if not n.visits]:
            return self.dice.choice(first)
        values = [node.value for node in rivals]
        # A game's estimates may all lie close together, so curiosity is scaled to their spread.
        curiosity = EXPLORATION * ((max(values) - min(values) or 1) / 2 if self.estimated else 1)
        bounds = [
            value + curiosity * sqrt(log(node.offered) / node.visits)
            for value, node in zip(values, rivals, strict=True)
        ]
        return rivals[bounds.index(max(bounds))]

    def _play_out(self, world: Playout[Any], deadline: float) -> None:
        for _ in range(LONGEST_PLAYOUT):
            if time.monotonic() > deadline or not (choice := _next_choice(world)):
                return
            world.play(choice[0], self.dice.choice(choice[1]))


def _ending_among(rivals: list[_Node]) -> list[int] | None:
    known = [node for node in rivals if node.ending is not None]
    if len(known) == len(rivals) or any(node.wins for node in known):
        return max(known, key=lambda node: node.value).ending
    return None


def _next_choice(world: Playout[Any]) -> Choice | None:
    """Deadlines pass while nobody can move."""
    for _ in range(LONGEST_PLAYOUT):
        seat = world.to_move
        if seat is not None and (moves := world.legal(seat)):
            return seat, moves
        if not world.time_out():
            break
    return None


def _reward(world: Playout[Any], seat: int) -> float:
    if world.result is not None:
        return _share(world.result.winners, seat)
    estimate = world.evaluate(seat)
    return 0.5 if estimate is None else estimate


def _share(winners: list[int], seat: int) -> float:
    return (seat in winners) / len(winners) if winners else 0.5
