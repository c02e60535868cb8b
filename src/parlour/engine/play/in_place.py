"""A true match that is played on in place, for programs that play millions of them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from parlour.engine.choices.listing import Choice
from parlour.engine.play import stepping
from parlour.engine.play.match import Match
from parlour.engine.play.playout import Playout
from parlour.engine.play.routing import offers_to
from parlour.engine.play.run import Run
from parlour.engine.rules.messages import Move
from parlour.engine.saving.sealing import copy_of, seal
from parlour.flows.tree import TRUNK

Sift = Callable[[list[Move]], list[Move]]
"""Gives those of some moves that a wait's `check` accepts."""

Offered = tuple[list[Move], list[tuple[Choice, Sift]]]
"""A seat's whole moves, and its open ones."""


class InPlace(Playout[Any]):
    """Unlike a bot's playout, it keeps the match's own secrets and generator."""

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

    def judge_and_play(self, seat: int, move: object) -> None:
        """As `play`, for a move that may be refused."""
        self._within(stepping.play, self._run, seat, move)

    def as_match(self, steps_taken: int) -> Match[Any]:
        """A copy of it as it stands. It does not count its own steps."""
        return Match(seal(copy_of(self._run, steps_taken)))


def offered(playout: Playout[Any], seat: int) -> Offered:
    """What a seat may do. It holds until the playout's next step."""
    run = playout._run
    run.reading = True
    return playout._within(_offered, run, seat)


def _offered(run: Run, seat: int) -> Offered:
    moves: list[Move] = []
    choices: list[tuple[Choice, Sift]] = []
    for offer in offers_to(run, seat):
        whole, left_open = offer.whole_and_open()
        moves += whole
        for choice in left_open:
            choices.append((choice, partial(run.within, offer.sifted)))
    return moves, choices
