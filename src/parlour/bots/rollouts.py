"""Plays on in an imagined world, by the game's `rollout` or at random, and judges the outcome."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from parlour.bots.turn import Turn
from parlour.engine import Move, Playout, Result, as_plain_data
from parlour.flows.errors import FlowError

LONGEST_PLAYOUT = 300
"""Moves after which a game that will not end counts as a draw."""
LONGEST_TURN = 20
"""Moves after which `evaluate` is asked, though the same seat is still to move."""

SeatMoves = tuple[int, list[Move]]
"""A seat, and the moves that it has."""


class Rollouts:
    """The moves that a search makes without thinking."""

    def __init__(self, turn: Turn, is_late: Callable[[], bool]) -> None:
        self._policy, self._estimated = turn.game.rollout, turn.game.evaluate is not None
        self._rng, self._is_late = turn.rng, is_late
        self._dice = Random(turn.rng.randrange(1 << 64))

    def next_to_try(self, world: Playout[Any], seat: int, untried: list[Move]) -> Move:
        """The one that the game's policy likes best."""
        if self._policy is not None and len(untried) > 1:
            # A policy may count on a move that is always legal, but has been tried already.
            with suppress(Exception):
                move = self._policy(world.state, seat, [*untried], self._rng)
                return untried[untried.index(move)]
        return self._dice.choice(untried)

    def play_on(self, world: Playout[Any], mover: int) -> None:
        """To the end of the game. With `evaluate`, a policy only finishes the mover's turn."""
        if self._estimated and self._policy is None:
            return
        for _ in range(LONGEST_TURN if self._estimated else LONGEST_PLAYOUT):
            if self._estimated and world.to_move != mover:
                return
            if self._is_late() or not (choice := next_choice(world)):
                return
            seat, moves = choice
            if self._policy is None or len(moves) == 1:
                world.play(seat, self._dice.choice(moves))
            else:
                world.play(seat, self._policy(world.state, seat, moves, self._rng))


def first_suggestion(turn: Turn, world: Playout[Any]) -> Move | None:
    """The policy's own move. Its faults are raised here, since deeper down they are passed over."""
    if turn.game.rollout is None:
        return None
    move = turn.game.rollout(world.state, turn.seat, [*turn.legal], turn.rng)
    if move in turn.legal:
        return move
    if isinstance(move, Move) and (unlisted := turn.read(as_plain_data(move))):
        return unlisted
    waits = " and ".join(repr(each.name) for each in turn.requests)
    raise FlowError(
        f"{turn.game.name}: `rollout` must return a legal move, and gave {move!r} at {waits}."
    )


def next_choice(world: Playout[Any]) -> SeatMoves | None:
    """Deadlines pass while nobody can move."""
    for _ in range(LONGEST_PLAYOUT):
        seat = world.to_move
        if seat is not None and (moves := world.legal(seat)):
            return seat, moves
        if not world.time_out():
            break
    return None


class Sides:
    """A side is a team or a lone seat, and goes by the number of its first seat."""

    def __init__(self, teams: Mapping[str, Sequence[int]]) -> None:
        self._first = {seat: seats[0] for seats in teams.values() for seat in seats}

    def of(self, seat: int) -> int:
        return self._first.get(seat, seat)

    def winners(self, result: Result) -> list[int]:
        return sorted({*map(self.of, result.winners)}) if self._first else result.winners


def reward(world: Playout[Any], seat: int, sides: Sides) -> float:
    if world.result is not None:
        return share(sides.winners(world.result), sides.of(seat))
    estimate = world.evaluate(seat)
    return 0.5 if estimate is None else estimate


def share(winners: list[int], side: int) -> float:
    return (side in winners) / len(winners) if winners else 0.5
