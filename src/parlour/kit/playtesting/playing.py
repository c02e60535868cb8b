"""Plays one match of a playtest. The seed and the match's index decide all that happens in it."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b
from itertools import count
from random import Random
from struct import unpack
from typing import Any

from parlour.bots import Bot, NoMove, Search, Turn
from parlour.bots.arena import LONGEST_GAME, BotFault
from parlour.bots.ongoing import Pacing, openings
from parlour.bots.secrecy import unseen_part
from parlour.bots.turn import at_random
from parlour.engine import (
    HOST,
    Event,
    Game,
    IllegalMove,
    Match,
    Move,
    Step,
    domains_in,
    open_waits,
    tag_of,
    values_if_few,
)
from parlour.engine.tools import (
    Delay,
    Position,
    dash,
    drive,
    judged,
    offers,
    registry_of,
    step_in_place,
    takes_a_drawing,
    unshared,
)
from parlour.kit.playtesting.choices import Decision
from parlour.kit.playtesting.naming import Numbering
from parlour.kit.testing.guessing import PLAUSIBLE, guess
from parlour.kit.testing.script import move_step

ONE_IN = 4
"""In a trial, one decision in so many is made at random."""
BOT_SECONDS = 1.0
"""What a bot is told that it has. Nothing in a playtest cuts it short at that."""

_MOST_VALUES = 24
"""An open field with more values than this counts as one move, whatever its value."""
_GUESSES = 20


def dice(seed: str) -> Iterator[int]:
    """Yields random numbers. To seed a `Random` would take a tenth as long as a short match."""
    for block in count():
        yield from unpack("<16I", blake2b(f"{seed} {block}".encode()).digest())


class Table:
    """A `Table` seats some bots at match after match, and notes what happens in the latest."""

    def __init__(
        self, game: Game[Any], bots: Sequence[Bot], numbering: Numbering, is_trial: bool = False
    ) -> None:
        self._game, self._bots, self._is_trial = game, bots, is_trial
        self._numbering, self._known = numbering, numbering.at
        self._in_place = all(bot is at_random for bot in bots)
        self._dashes = self._in_place and not any(map(takes_a_drawing, game.moves))
        self._has_open_fields = registry_of(game).has_open_fields
        self.decisions: list[Decision] = []
        self.steps: list[Step[Delay]] | None = None
        """If it is a list, each step is added to it before it is taken."""
        self.unlisted: set[str] = set()
        """The types of the moves that it had to make up."""
        self.blind_spot: str | None = None
        """What was hidden from `search` with no way to reshuffle it."""

    def play(
        self,
        position: Position,
        seed: str,
        index: int,
        look: Callable[[Match[Any]], object] | None = None,
        stride: int = 1,
    ) -> Match[Any]:
        """Plays on from the deal, and gives the match as it ends. `look` sees it on the way."""
        self.decisions = []
        self.events: list[Event] = [*position.events]
        self.last: Move | None = None
        """The last move, or None if the last step was a deadline."""
        self.ticks = 0
        self._seed, self._index, self._dice, self._pacing = seed, index, dice(seed), Pacing()
        self._look, self._stride = look, stride
        self._next_look = 1 if look else LONGEST_GAME
        self._match = position.match
        position = self._hurry(unshared(position) if self._in_place else position)
        if position.match.result is None and position.match.seq < LONGEST_GAME:
            for position in drive(position, self._propose, self._take, self.steps):  # noqa: B020
                if position.match.seq >= LONGEST_GAME:
                    break
        return position.match

    def _hurry(self, position: Position) -> Position:
        """Makes the random moves that need no driver, and looks at the match when that is due."""
        match = self._match = position.match
        while True:
            before = position
            if self._dashes:
                pick = self._pick if self.steps is None else self._pick_and_record
                position = dash(position, pick, self._next_look)
                if position is not before:
                    self.events += position.events
            if match.seq < self._next_look or match.seq >= LONGEST_GAME or match.result:
                return position
            assert self._look is not None
            self._look(match)
            self._next_look = min(match.seq + self._stride, LONGEST_GAME)

    def _pick(self, seat: int, wait: str, legal: list[Move]) -> Move:
        at = next(self._dice) % len(legal)
        try:
            is_plain = not self._has_open_fields
            numbers = [*map(self._known[wait].__getitem__, legal)] if is_plain else None
        except TypeError:  # A move that holds a list cannot be hashed.
            numbers = None
        self.decisions.append((seat, numbers or self._numbers(seat, wait, legal), at))
        move = self.last = legal[at]
        return move

    def _pick_and_record(self, seat: int, wait: str, legal: list[Move]) -> Move:
        assert self.steps is not None
        self.steps.append(move_step(seat, move := self._pick(seat, wait, legal)))
        return move

    def _numbers(self, seat: int, wait: str, moves: Sequence[Move]) -> list[int]:
        lumped = {
            choice["type"]
            for choice in self._match.choices(seat)
            if values_if_few(domains_in(choice).values(), _MOST_VALUES) is None
        }
        whole: dict[type, int] = {}
        for kind, move in {type(move): move for move in moves}.items() if lumped else ():
            if tag_of(kind) in lumped:
                whole[kind] = self._numbering.number(wait, move, lumped)
        number = self._numbering.number
        return [whole[type(x)] if type(x) in whole else number(wait, x) for x in moves]

    def _propose(self, position: Position) -> Iterator[Step[Delay]]:
        match, self._is_made_up = position.match, False
        seats = sorted({seat for wait in open_waits(match) for seat in wait.seats} or match.seats)
        if len(seats) > 1:  # Chance says who is quickest, or a race would favour one seat.
            seats.sort(key=lambda _: next(self._dice))
        for seat in seats:
            try:
                move = self._move_of(match, seat)
            except NoMove:
                continue
            if move is not None or not openings(match, seat):
                self.last = move
                yield move_step(seat, move)
        self._is_made_up = True
        yield from self._unlisted(match)
        self.last, self.ticks = None, self.ticks + (match.deadline is not None)

    def _move_of(self, match: Match[Any], seat: int) -> Move | None:
        """Gives None if the seat keeps quiet at an ongoing wait."""
        requests, pacing = match.requests(seat), self._pacing
        wait = requests[0].name if requests else "any time"
        is_paced = bool(openings(match, seat))
        if self._dashes and not (is_paced and pacing.is_spent(match, seat, ())):
            if not (legal := match.legal(seat)):
                raise NoMove
            if is_paced:
                pacing.count(match, seat)
            return self._pick(seat, wait, legal)
        bot = self._bots[(side_numbers(match).get(seat, seat) - self._index) % len(self._bots)]
        if isinstance(bot, Search) and self._game.resample is None and not self.blind_spot:
            self.blind_spot = unseen_part(match, seat)

        def noting(turn: Turn) -> Move:
            if bot is at_random or (self._is_trial and next(self._dice) % ONE_IN == 0):
                return self._pick(seat, wait, [*turn.legal])
            move = bot(turn)
            found = None if self._is_trial else judged(match, seat, move)
            if found:
                moves = [*turn.legal] if found[1] in turn.legal else [*turn.legal, found[1]]
                numbers = self._numbers(seat, wait, moves)
                self.decisions.append((seat, numbers, moves.index(found[1])))
            return move

        return pacing.choose(noting, match, seat, f"{self._seed} {match.seq}", BOT_SECONDS)

    def _unlisted(self, match: Match[Any]) -> Iterator[Step[Delay]]:
        """Where no bot has a listed move, it tries the game's samples, and then made-up moves."""
        asked = [each.seat for each in match.waiting if not each.ongoing]
        hosts = [HOST] if self._game.hosted and match.deadline is None else []
        for seat in asked or [*match.seats, *hosts]:
            if not asked and match.deadline and self._pacing.is_spent(match, seat, ()):
                continue
            self._pacing.count(match, seat)
            chance = Random(next(self._dice))
            tried: list[Any] = match.legal(seat, samples=True)
            chance.shuffle(tried)
            if asked or match.deadline is None:
                kinds = [kind for _, offer in offers(match, seat) for kind in offer.kinds]
                kinds = chance.choices(kinds, k=_GUESSES) if kinds else []
                tried += (guess(kind, chance, numbers=PLAUSIBLE) for kind in kinds)
            for given in tried:
                if found := judged(match, seat, given):
                    self.last = found[1]
                    self.unlisted.add(tag_of(type(found[1])))
                    yield move_step(seat, found[1])

    def _take(self, position: Position, step: Step[Delay]) -> Position | None:
        is_listed = step.kind == "move" and not self._is_made_up
        try:
            after = step_in_place(position, step) if self._in_place and is_listed else None
            if after is None:
                after = position.after(step)
                after = unshared(after) if self._in_place else after
        except IllegalMove as refusal:
            if not is_listed:
                return None
            raise BotFault(f"A bot chose {step.move!r}, which was refused: {refusal}") from None
        self.events += after.events
        return self._hurry(after)


def sides_of(match: Match[Any]) -> list[list[int]]:
    """Gives the seats of each team, or else each seat by itself."""
    return [*match.teams.values()] or [[seat] for seat in range(match.next_seat)]


def side_numbers(match: Match[Any]) -> dict[int, int]:
    return {seat: at for at, side in enumerate(sides_of(match)) for seat in side}
