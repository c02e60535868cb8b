"""How much a bot says at an ongoing wait, which would take its moves for ever.

A table, the arena and the terminal all keep to this.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from parlour.bots.turn import Bot, NoMove, choose
from parlour.engine import Match, Move, Playout, Rng, Seed, open_waits
from parlour.engine.tools import by_type_alone, offers

MOST_AMONG_PEOPLE, MOST_AMONG_BOTS = 5, 30
"""The moves that a bot chooses freely at one request, counted since a person last moved."""

Openings = tuple[int, ...]


def openings(match: Match[Any], seat: int) -> Openings:
    """Gives the `opened` of each wait that asks a seat if they are all ongoing, or else nothing."""
    waits = [wait for wait in open_waits(match) if seat in wait.seats]
    return tuple(wait.opened for wait in waits) if all(wait.ongoing for wait in waits) else ()


def company_of(match: Match[Any], seat: int, people: Iterable[int]) -> list[int]:
    """Gives those of `people` who are asked together with a bot, and may have a move to make."""
    asked = {each for wait in open_waits(match) if seat in wait.seats for each in wait.seats}
    return [each for each in people if each in asked and _may_have_a_move(match, each)]


def _may_have_a_move(match: Match[Any], seat: int) -> bool:
    return bool(match.legal(seat)) or any(
        by_type_alone(kind) is None and (offer.options is None or offer.check_for(kind))
        for _, offer in offers(match, seat)
        for kind in offer.kinds
    )


def last_word(
    match: Match[Any], seat: int, company: Collection[int], seed: Seed | None = None
) -> Move | None:
    """Gives a move after which a bot is no longer asked, unless a person could end the wait so."""
    world = match.playout(seat, seed)
    theirs = {type(move) for each in company for move in _closing(world, each, world.legal(each))}
    own = [move for move in _closing(world, seat, match.legal(seat)) if type(move) not in theirs]
    return Rng(seed).choice(own) if own else None


def _closing(world: Playout[Any], seat: int, moves: list[Move]) -> list[Move]:
    """A type counts only if all of its moves end the request, or the choice could tell a secret."""
    opened = {request.opened for request in world.requests(seat)}

    def closes(move: Move) -> bool:
        with suppress(Exception):  # As in a search, a world may be one that cannot arise.
            (after := world.clone()).play(seat, move)
            return not any(each.opened in opened for each in after.requests(seat))
        return False

    kinds = {type(move) for move in moves}
    kinds = {kind for kind in kinds if all(closes(x) for x in moves if type(x) is kind)}
    return [move for move in moves if type(move) in kinds]


class Pacing:
    """A `Pacing` counts the moves of one match's bots at ongoing waits."""

    def __init__(self) -> None:
        self._made: dict[int, tuple[Openings, int]] = {}

    def a_person_moved(self) -> None:
        self._made.clear()

    def made(self, match: Match[Any], seat: int) -> int:
        """Gives how many moves a bot has made at this request since a person last moved."""
        at, made = self._made.get(seat, ((), 0))
        return made if at == openings(match, seat) else 0

    def count(self, match: Match[Any], seat: int) -> None:
        self._made[seat] = openings(match, seat), self.made(match, seat) + 1

    def is_spent(self, match: Match[Any], seat: int, company: Collection[int]) -> bool:
        """Whether it is time for the bot's `last_word`."""
        return self.made(match, seat) >= (MOST_AMONG_PEOPLE if company else MOST_AMONG_BOTS)

    def choose(
        self,
        bot: Bot,
        match: Match[Any],
        seat: int,
        seed: Seed | None = None,
        seconds: float = 1.0,
        people: Iterable[int] = (),
    ) -> Move | None:
        """Works as `choose` does, but gives None if the bot keeps quiet at an ongoing wait."""
        if not openings(match, seat):
            return choose(bot, match, seat, seed, seconds)
        company = company_of(match, seat, people)
        if self.is_spent(match, seat, company):
            move = last_word(match, seat, company, seed)
            if move is not None or may_rest(match, seat, company):
                return move
        self.count(match, seat)
        try:
            return choose(bot, match, seat, seed, seconds)
        except NoMove:
            return None


def may_rest(match: Match[Any], seat: int, company: Collection[int]) -> bool:
    """Whether a person or a deadline can move the match on, if the bot says no more."""
    return bool(company) or any(x.deadline for x in open_waits(match) if seat in x.seats)
