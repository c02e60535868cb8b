"""A true match that is played on in place, for programs that play millions of them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from parlour.engine.choices.listing import OpenChoice
from parlour.engine.play import stepping
from parlour.engine.play.match import Match
from parlour.engine.play.playout import Playout
from parlour.engine.play.routing import offers_to
from parlour.engine.play.run import Run
from parlour.engine.play.step import Step
from parlour.engine.rules.errors import IllegalMove
from parlour.engine.rules.messages import Events, Move
from parlour.engine.saving.sealing import copy_of, seal
from parlour.engine.tools.driver import Delay, Position
from parlour.engine.tools.inspecting import judged
from parlour.flows.tree import TRUNK

Sift = Callable[[list[Move]], list[Move]]
"""Gives those of some moves that a wait's `check` accepts."""

Offered = tuple[list[Move], list[tuple[OpenChoice, Sift]]]
"""A seat's whole moves, and its open ones."""


class InPlace(Playout[Any]):
    """A playout of the true match. Unlike a bot's, it keeps the match's secrets and generator."""

    __slots__ = ()

    def __init__(self, match: Match[Any]) -> None:
        super().__init__(copy_of(match._run))

    @property
    def asked(self) -> Sequence[int]:
        """The seats that are waited for, in order. Where none is, every seat."""
        strands = self._run.tree.strands
        if len(strands) == 1:
            return strands[TRUNK].request.seats or self._run.seats
        asked = {seat for strand in strands.values() for seat in strand.request.seats}
        return sorted(asked) or self._run.seats

    @property
    def has_a_deadline(self) -> bool:
        return self._run.nearest_deadline() is not None

    def judge_and_play(self, seat: int, move: object) -> None:
        """As `play`, for a move that may be refused."""
        self._within(stepping.play, self._run, seat, move)

    def begin_a_step(self) -> None:
        """Counts the step that comes next. A playout keeps no count by itself."""
        self._run.seq += 1

    def as_match(self) -> Match[Any]:
        """Copies it as a `Match`."""
        return Match(seal(copy_of(self._run)))


def offered(playout: Playout[Any], seat: int) -> Offered:
    """Gives what a seat may do. The answer holds until the playout's next step."""
    run = playout._run
    run.reading = True
    return playout._within(_offered, run, seat)


def _offered(run: Run, seat: int) -> Offered:
    moves: list[Move] = []
    choices: list[tuple[OpenChoice, Sift]] = []
    for offer in offers_to(run, seat):
        whole, left_open = offer.whole_and_open()
        moves += whole
        for choice in left_open:
            choices.append((choice, partial(run.within, offer.sifted)))
    return moves, choices


def unshared(position: Position) -> Position:
    """Gives a copy of a position that nothing else refers to, for `step_in_place`."""
    run = copy_of(position.match._run)
    run.reading = True
    return position.holding(Match(run))


def step_in_place(position: Position, step: Step[Delay]) -> Position | None:
    """Takes a step, or gives None if it is refused. A move changes the match that it is made on.

    Any other step is taken on a copy, as is a move that has a deadline in its way.
    """
    match, now = position.match, position.now
    if (seat := step.mover) is None or (match.deadline or now) < now:
        try:
            return unshared(position.after(step))
        except IllegalMove:
            return None
    if (found := judged(match, seat, step.move)) is None:
        return None
    run = match._run
    run.seq, run.now, run.events, run.reading = run.seq + 1, max(run.now, now), Events(), False
    run.within(stepping.make, run, found[0], seat, found[1])
    run.reading, run.quiet_until = True, run.nearest_deadline()
    return Position(match, run.events, now)
