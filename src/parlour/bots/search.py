"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).

Each iteration imagines one world that fits what the seat has seen, and walks one shared tree
of moves through it.
"""

import time
from math import log, sqrt
from random import Random
from typing import Any

import msgspec
from msgspec import Struct

from parlour.bots.turn import CannotImagine, Turn, at_random
from parlour.engine.messages import Move
from parlour.engine.playout import Playout

LONGEST_PLAYOUT = 300
"""Moves after which a game that will not end counts as a draw."""


class _Node:
    """A move, after the moves above it."""

    __slots__ = ("children", "offered", "reward", "seat", "visits")

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.children: dict[object, _Node] = {}
        self.visits = 0
        self.reward = 0.0
        self.offered = 1
        """In how many of the worlds that came this way the move was legal."""


class Search(Struct, frozen=True):
    """A bot that looks ahead. One seed gives one move, unless the clock cuts the search short."""

    iterations: int = 1000
    exploration: float = 0.7

    def __call__(self, turn: Turn) -> Move:
        if len(turn.legal) == 1:
            return turn.legal[0]
        deadline = time.monotonic() + turn.seconds
        dice = Random(turn.rng.randrange(1 << 64))
        root = _Node(turn.seat)
        try:
            for _ in range(self.iterations):
                self._iterate(root, turn, dice)
                if time.monotonic() > deadline:
                    break
        except CannotImagine:
            return at_random(turn)
        return max(turn.legal, key=lambda move: _standing(root.children.get(_key(turn.seat, move))))

    def _iterate(self, root: _Node, turn: Turn, dice: Random) -> None:
        world = turn.imagine()
        path: list[_Node] = []
        node = root
        choice: tuple[int, list[Move]] | None = turn.seat, list(turn.legal)
        while choice:
            seat, moves = choice
            move, node = self._select(node, seat, moves, dice)
            world.play(seat, move)
            path.append(node)
            choice = _next_choice(world) if node.visits else None
        if turn.game.evaluate is None:
            _play_out(world, dice)
        rewards = {seat: _reward(world, seat) for seat in {each.seat for each in path}}
        for each in path:
            each.visits += 1
            each.reward += rewards[each.seat]

    def _select(
        self, parent: _Node, seat: int, moves: list[Move], dice: Random
    ) -> tuple[Move, _Node]:
        """A move that is yet to be tried, or else the one with the best upper bound."""
        untried, tried = [], []
        for move in moves:
            if child := parent.children.get(_key(seat, move)):
                child.offered += 1
                tried.append((move, child))
            else:
                untried.append(move)
        if untried:
            move = dice.choice(untried)
            return move, parent.children.setdefault(_key(seat, move), _Node(seat))
        return max(tried, key=lambda pair: self._bound(pair[1]))

    def _bound(self, node: _Node) -> float:
        return node.reward / node.visits + self.exploration * sqrt(log(node.offered) / node.visits)


def _key(seat: int, move: Move) -> object:
    # A move that holds a list cannot be hashed, but its JSON can.
    return seat, msgspec.json.encode(move)


def _standing(node: _Node | None) -> tuple[int, float]:
    return (node.visits, node.reward) if node else (0, 0.0)


def _next_choice(world: Playout[Any]) -> tuple[int, list[Move]] | None:
    """Who moves next, and how they can. Deadlines pass while nobody can."""
    for _ in range(LONGEST_PLAYOUT):
        seat = world.to_move
        if seat is not None and (moves := world.legal(seat)):
            return seat, moves
        if not world.time_out():
            break
    return None


def _play_out(world: Playout[Any], dice: Random) -> None:
    for _ in range(LONGEST_PLAYOUT):
        if not (choice := _next_choice(world)):
            return
        world.play(choice[0], dice.choice(choice[1]))


def _reward(world: Playout[Any], seat: int) -> float:
    if world.result is None:
        estimate = world.evaluate(seat)
        return 0.5 if estimate is None else estimate
    winners = world.result.winners
    return (seat in winners) / len(winners) if winners else 0.5
