"""Chooses what happens next in a random match."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from msgspec.inspect import StrType, type_info
from msgspec.structs import fields

from parlour.engine.legality import Offer
from parlour.engine.match import Match
from parlour.engine.messages import Move
from parlour.kit.checking.differences import players
from parlour.kit.checking.purity import offers
from parlour.kit.guessing import EDGES, PLAUSIBLE, guess
from parlour.kit.script import Position, Step

_GUESSES = 40
_CROWD = 6


class Player:
    def __init__(self, seed: str) -> None:
        random = self.random = Random(seed)
        # Each match has a temper of its own. Even odds at every turn would seldom get far into a
        # game that one move, or one timeout, can end.
        self.liking: defaultdict[object, float] = defaultdict(
            lambda: random.choice((0.02, 1, 1, 8))
        )
        self.lateness = random.choice((0, 0, 0.03, 0.3))
        self.pauses = random.choice((0, 0.3))
        self.quitting = random.choice((0, 0, 0, 0, 0.05))
        self.takes_first_sample = random.choice((0, 0.95))

    def choices(self, position: Position) -> Iterator[Step]:
        """Steps to try, until one is not refused."""
        match, chance = position.match, self.random.random
        can_join = match.game.join is not None and len(match.seats) < match.game.seats[-1]
        if match.seats and chance() < self.quitting:
            yield Step("resign", self.random.choice(match.seats))
        if can_join and len(match.seats) < _CROWD and chance() < 0.1:
            yield Step("join")
        if match.deadline is not None and chance() < self.lateness:
            yield Step("time_out")
        if chance() < self.pauses:
            yield Step("wait", seconds=self.random.choice((0.25, 1, 3, 7)))
        known = self._known(match)
        if chance() < 0.03:
            yield from self.guesses(match, 1)
        for _ in range(_GUESSES if known else 0):
            groups = list(known)
            (group,) = self.random.choices(groups, [self.liking[kind] for _, kind, _ in groups])
            moves, (seat, _, is_sample) = known[group], group
            first = is_sample and chance() < self.takes_first_sample
            yield Step.play(seat, moves[0] if first else self.random.choice(moves))
        yield from self.guesses(match, _GUESSES, PLAUSIBLE)
        if match.deadline is not None:
            yield Step("time_out")
        if can_join:
            yield Step("join")

    def asides(self, match: Match[Any]) -> list[Step]:
        """Moves to try and then take back: a few that are listed, and one that a client made up."""
        listed = [(seat, move) for seat in players(match) for move in match.legal(seat)]
        some = self.random.sample(listed, min(2, len(listed)))
        return [*(Step.play(*each) for each in some), *self.guesses(match, 1)]

    def guesses(
        self, match: Match[Any], count: int, numbers: Sequence[int] = EDGES
    ) -> Iterator[Step]:
        kinds = [
            (seat, kind)
            for seat in players(match)
            for _, offer in offers(match, seat)
            for kind in offer.kinds
        ]
        for seat, kind in self.random.choices(kinds, k=count) if kinds else ():
            yield Step("play", seat, guess(kind, self.random, numbers=numbers))

    def _known(self, match: Match[Any]) -> dict[tuple[int, type, bool], list[Move]]:
        """By seat, type, and whether they are only samples."""
        known = defaultdict(list)
        for seat in players(match):
            listed = match.legal(seat)
            for move in listed:
                known[seat, type(move), False].append(move)
            if len(both := match.legal(seat, samples=True)) > len(listed):
                for move in both:
                    if move not in listed:
                        known[seat, type(move), True].append(move)
        return known


def lists_every_move(match: Match[Any]) -> bool:
    """Whether finding no move here means that there is none, rather than that guessing failed."""
    return all(_is_whole(offer) for seat in players(match) for _, offer in offers(match, seat))


def _is_whole(offer: Offer) -> bool:
    if not offer.lists_every_move():
        return False
    # Beside a `check` the list may be partial, and free text is what it would leave out.
    kinds = [field.type for move in offer.kinds for field in fields(move)]
    return offer.check is None or not any(isinstance(type_info(kind), StrType) for kind in kinds)
