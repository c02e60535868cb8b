"""Information-set Monte Carlo tree search.

Each iteration takes one world that fits what the seat has seen, and walks one shared tree of
moves through it.
"""

from collections.abc import Callable
from contextlib import suppress
from heapq import nlargest
from math import log, sqrt
from typing import Any

import msgspec

from parlour.bots.rollouts import (
    Rollouts,
    SeatMoves,
    Sides,
    first_suggestion,
    next_choice,
    reward,
    share,
)
from parlour.bots.sampling import Sampler, only_spread
from parlour.bots.turn import Turn
from parlour.engine import Move, Playout

EXPLORATION = 0.7

# Each of these times the square root of a position's visits is a number of moves.
WIDTH = 1
"""Those that are tried, where a game's `rollout` says which come first."""
FIRST_WIDTH = 2
"""The same for the move that is being chosen, where an oversight costs most."""
SAMPLES = 4
"""Those that are drawn from open choices, besides the listed ones."""

_encode = msgspec.json.Encoder().encode  # A move that holds a list cannot be hashed.


class _Node:
    """A move, after the moves above it."""

    __slots__ = (
        "children",
        "ending",
        "move",
        "offered",
        "reward",
        "seat",
        "side",
        "tries",
        "visits",
    )

    def __init__(self, seat: int, side: int, move: Move) -> None:
        self.seat, self.side, self.move = seat, side, move
        self.children: dict[tuple[int, bytes], _Node] = {}
        self.visits = 0
        self.tries = 0
        """For a first move, its visits and those that the rules cut short."""
        self.reward = 0.0
        self.offered = 1
        """In how many of the worlds that came this way the move was legal."""
        self.ending: list[int] | None = None
        """The sides that win from here with best play, where the tree reaches far enough."""

    @property
    def value(self) -> float:
        if self.ending is None:
            return self.reward / (self.visits or 1)
        return share(self.ending, self.side)

    @property
    def wins(self) -> bool:
        return self.ending == [self.side]


class SearchTree:
    """All that one search has found out."""

    def __init__(self, turn: Turn, is_late: Callable[[], bool]) -> None:
        self._seat, self._guided = turn.seat, turn.game.rollout is not None
        self._estimated = turn.game.evaluate is not None
        self._rollouts = Rollouts(turn, is_late)
        self._sampler = Sampler(turn)
        self._tries = 0
        self._at_the_start = turn.imagine()
        self._sides = Sides(self._at_the_start.teams)
        suggested = first_suggestion(turn, self._at_the_start)
        # Shuffled, so that a tie is not always settled the same way.
        self._untried = [move for move in turn.rng.shuffled(turn.legal) if move != suggested]
        self._first = [self._node(turn.seat, suggested or self._untried.pop())]

    @property
    def solved(self) -> bool:
        is_all = not self._untried and not self._sampler.choices
        return _ending_among(self._first, is_all) is not None

    @property
    def lead(self) -> int:
        """By how many visits the favourite is ahead."""
        most, second = nlargest(2, [0, *(node.visits for node in self._first)])
        return most - second

    def best_move(self) -> Move:
        def standing(node: _Node) -> tuple[bool, bool, int, float]:
            # With no visit the rules refused it each time, which is worse than a sure loss.
            has_hope = node.visits > 0 if node.ending is None else node.value > 0
            return node.wins, has_hope, node.visits, node.value

        return max(self._first, key=standing).move

    def grow(self, world_numbered: Callable[[int], Playout[Any]]) -> None:
        """Runs one iteration."""
        node = self._first_move()
        world = world_numbered(node.tries)
        node.tries += 1
        self._tries += 1
        # `resample` cannot reach a flow's locals, so a world may be one that cannot arise.
        with suppress(Exception):
            self._walk(node, world)

    def _node(self, seat: int, move: Move) -> _Node:
        return _Node(seat, self._sides.of(seat), move)

    def _first_move(self) -> _Node:
        reach, first = sqrt(self._tries), self._first
        if not first[0].tries:
            return first[0]
        for node in first:
            node.offered += 1
        move = None
        if self._untried and (not self._guided or len(first) < FIRST_WIDTH * reach):
            move = self._rollouts.next_to_try(self._at_the_start, self._seat, self._untried)
            self._untried.remove(move)
        elif self._sampler.choices and self._sampler.drawn < SAMPLES * reach:
            move = self._sampler.new_move(near=max(first, key=lambda node: node.value).move)
        if move is None:
            return self._select(first)
        first.append(self._node(self._seat, move))
        return first[-1]

    def _walk(self, node: _Node, world: Playout[Any]) -> None:
        """Goes down to a move that is new, judges where it leads, and tells the moves above."""
        path: list[tuple[_Node, list[_Node], bool]] = [(node, [], False)]
        world.play(node.seat, node.move)
        while node.visits and (choice := next_choice(world)):
            node, move, rivals = self._reply(node, world, choice)
            is_all = len(rivals) == len(choice[1]) and not world.used_chance
            path.append((node, rivals, is_all and not only_spread(world.choices(node.seat))))
            world.play(node.seat, move)

        # An ending is proved only if the way to it owed nothing to chance or to a reshuffle.
        result = None if world.used_chance else world.result
        ending = self._sides.winners(result) if result else None
        self._rollouts.play_on(world, node.seat)
        rewards = {
            seat: reward(world, seat, self._sides) for seat in {step[0].seat for step in path}
        }
        for node, rivals, is_all in reversed(path):
            node.ending = ending
            node.visits += 1
            node.reward += rewards[node.seat]
            ending = _ending_among(rivals, is_all)

    def _reply(
        self, above: _Node, world: Playout[Any], choice: SeatMoves
    ) -> tuple[_Node, Move, list[_Node]]:
        """The next step down, its move in this world, and the rivals that have been tried."""
        seat, moves = choice
        rivals, tried, untried = [], [], []
        for move in moves:
            if node := above.children.get((seat, _encode(move))):
                node.offered += 1
                rivals.append(node)
                tried.append(move)
            else:
                untried.append(move)
        has_room = not self._guided or len(rivals) < WIDTH * sqrt(above.visits)
        if untried and has_room and not any(node.wins for node in rivals):
            move = self._rollouts.next_to_try(world, seat, untried)
            node = above.children[seat, _encode(move)] = self._node(seat, move)
            return node, move, [*rivals, node]
        node = self._select(rivals)
        return node, tried[rivals.index(node)], rivals

    def _select(self, rivals: list[_Node]) -> _Node:
        """A move that wins, or else the one with the best bound."""
        for node in rivals:
            if node.ending is not None and node.wins:
                return node
        values = [node.value for node in rivals]
        # A game's estimates may all lie close together, so curiosity is scaled to their spread.
        curiosity = EXPLORATION * ((max(values) - min(values) or 1) / 2 if self._estimated else 1)
        bounds = [
            value + curiosity * sqrt(log(node.offered) / (node.tries or node.visits or 1))
            for value, node in zip(values, rivals, strict=True)
        ]
        return rivals[bounds.index(max(bounds))]


def _ending_among(rivals: list[_Node], is_all: bool) -> list[int] | None:
    """`is_all` says that the seat has no other move."""
    known = [node for node in rivals if node.ending is not None]
    if known and ((is_all and len(known) == len(rivals)) or any(node.wins for node in known)):
        return max(known, key=lambda node: node.value).ending
    return None
