"""Chooses what happens next in a random match."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from parlour.engine import Match, Move, Step, open_waits
from parlour.engine.tools import TIME_OUT, Delay, Offer, Position, by_type_alone, offers
from parlour.kit.checking.differences import players, some_players
from parlour.kit.testing.guessing import EDGES, PLAUSIBLE, guess, is_free_form
from parlour.kit.testing.script import move_step

_GUESSES = 40
_CROWD = 6


Sort = tuple[type, str]
"""A type of move, and the move itself where its type has only a few."""
_Known = dict[tuple[int, Sort, bool], list[Move]]


def sort_of(move: Move) -> Sort:
    return type(move), "" if by_type_alone(type(move)) is None else repr(move)


class Experience:
    """Which sorts of move have ended matches, so that later matches can get past them."""

    def __init__(self) -> None:
        self.made: Counter[Sort] = Counter()
        self.endings: Counter[Sort] = Counter()

    def share_of_endings(self, sort: Sort) -> float:
        return self.endings[sort] / (self.made[sort] + 0.5)


class RandomPlayer:
    """Plays every seat of one match, and sometimes joins, leaves, undoes or lets time pass."""

    def __init__(self, seed: str, experience: Experience) -> None:
        random = self.random = Random(seed)
        self.experience = experience
        self._last: Sort | None = None
        self._away: set[int] = set()
        # Each match has a temper of its own. Even odds at every turn would seldom get far into a
        # game that one move, or one timeout, can end.
        self.patience = random.choice((0, 8, 60, 60))
        self.liking: defaultdict[object, float] = defaultdict(
            lambda: random.choice((0.1, 1, 1) if self.patience else (0.02, 1, 1, 8))
        )
        self.lateness = random.choice((0, 0, 0.03) if self.patience else (0, 0.03, 0.3))
        self.pauses = random.choice((0, 0.3))
        self.quitting = 0 if self.patience else random.choice((0, 0.05))
        self.undoing = Random(f"{seed} undo").choice((0, 0.1))
        self.takes_first_sample = random.choice((0, 0.95))
        self.lingering = Random(f"{seed} ongoing").choice((2, 6, 20))
        """After so many steps at one ongoing wait, it tries to bring the wait to an end."""
        self._latest: Move | None = None

    def choices(self, position: Position) -> Iterator[Step[Delay]]:
        """Yields steps to try, until one is not refused."""
        match, chance, self._last = position.match, self.random.random, None
        can_join = match.game.join is not None and len(match.seats) < match.game.seats[-1]
        if match.seats and chance() < self.quitting:
            yield Step("resign", 0, self.random.choice(match.seats))
        if match.game.leave and match.seats and chance() < 0.02:
            yield Step("leave", 0, self.random.choice(match.seats))
        if match.game.away and match.seats and chance() < 0.04:
            self._away ^= {seat := self.random.choice(match.seats)}
            yield Step("away" if seat in self._away else "back", 0, seat)
        for seat in filter(match.can_undo, match.seats):
            if chance() < self.undoing:
                yield Step("undo", 0, seat)
        if can_join and len(match.seats) < _CROWD and chance() < 0.1:
            yield Step("join", 0)
        if match.deadline is not None and chance() < self.lateness:
            yield TIME_OUT
        if chance() < self.pauses:
            yield Step("tick", self.random.choice((0.25, 1, 3, 7)))
        known = self._known(match, some_players(match)) or self._known(match, players(match))
        if any(x.ongoing and match.seq - x.opened > self.lingering for x in open_waits(match)):
            yield from self._endings(match, known)
        if chance() < 0.03:
            yield from self.guesses(match, 1)
        for _ in range(_GUESSES if known else 0):
            groups = list(known)
            weights = [self._weight(group[1], len(known[group])) for group in groups]
            (group,) = self.random.choices(groups, weights)
            moves, (seat, self._last, is_sample) = known[group], group
            first = is_sample and chance() < self.takes_first_sample
            yield move_step(seat, moves[0] if first else self.random.choice(moves))
        self._last = None
        yield from self.guesses(match, _GUESSES, PLAUSIBLE)
        if match.deadline is not None:
            yield TIME_OUT
        if can_join:
            yield Step("join", 0)

    def _endings(self, match: Match[Any], known: _Known) -> Iterator[Step[Delay]]:
        """An ongoing wait ends by time, by one move among many such as Done, or by agreement."""
        random = self.random
        if match.deadline is not None and random.random() < 0.5:
            yield TIME_OUT
        agreeing = [seat for (seat, _, _), moves in known.items() if self._latest in moves]
        if agreeing and random.random() < 0.7:
            yield move_step(random.choice(agreeing), self._latest)
        if known:
            (group,) = random.choices([*known], [1 / len(moves) for moves in known.values()])
            self._latest = random.choice(known[group])
            yield move_step(group[0], self._latest)

    def learn(self, match: Match[Any]) -> None:
        """Takes note of where the last of its `choices` led."""
        if self._last is not None:
            self.experience.made[self._last] += 1
            self.experience.endings[self._last] += match.result is not None

    def _weight(self, sort: Sort, count: int) -> float:
        """A patient player keeps to the bulk of the moves, and shuns those that end matches."""
        goes_on = 1 - self.experience.share_of_endings(sort)
        bulk = count if self.patience else 1
        return float(self.liking[sort] * bulk * goes_on**self.patience) + 1e-200

    def asides(self, match: Match[Any]) -> list[Step[Delay]]:
        """Gives moves to try and then take back: a few that are listed, and a made-up one."""
        listed = [(seat, move) for seat in some_players(match) for move in match.legal(seat)]
        some = self.random.sample(listed, min(2, len(listed)))
        return [*(move_step(*each) for each in some), *self.guesses(match, 1)]

    def guesses(
        self, match: Match[Any], count: int, numbers: Sequence[int] = EDGES
    ) -> Iterator[Step[Delay]]:
        kinds = [
            (seat, kind)
            for seat in players(match)
            for _, offer in offers(match, seat)
            for kind in offer.kinds
        ]
        for seat, kind in self.random.choices(kinds, k=count) if kinds else ():
            yield Step("move", 0, seat, guess(kind, self.random, numbers=numbers))

    def _known(self, match: Match[Any], seats: list[int]) -> _Known:
        """Groups the listed moves by seat, by sort, and by whether they are only samples."""
        known = defaultdict(list)
        for seat in seats:
            listed = match.legal(seat)
            for move in listed:
                known[seat, sort_of(move), False].append(move)
            has_samples = any(offer.sample for _, offer in offers(match, seat))
            if has_samples and len(both := match.legal(seat, samples=True)) > len(listed):
                for move in both:
                    if move not in listed:
                        known[seat, sort_of(move), True].append(move)
        return known


def lists_every_move(match: Match[Any]) -> bool:
    """Whether finding no move here means that there is none, rather than that guessing failed."""
    return all(_is_whole(offer) for seat in players(match) for _, offer in offers(match, seat))


def _is_whole(offer: Offer) -> bool:
    if not offer.lists_every_move():
        return False
    # Beside a `check` the list may be partial, and free text is what it would leave out.
    return not any(offer.check_for(kind) and is_free_form(kind) for kind in offer.kinds)
