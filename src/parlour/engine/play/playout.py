"""A match that is played on in place, unchecked and fast, for bots that look ahead."""

from contextvars import copy_context
from typing import Any, Generic, TypeVar, cast

from msgspec.structs import replace

from parlour.engine.play.display import as_plain_data
from parlour.engine.play.pending import Pending, Request
from parlour.engine.play.routing import (
    legal_moves,
    only_movers_moves,
    open_choices,
    request_at,
    route_of,
    why_unrouted,
)
from parlour.engine.play.run import Run, current
from parlour.engine.play.stepping import expire, make, next_deadline
from parlour.engine.rules.chips import Result
from parlour.engine.rules.messages import Events, Move
from parlour.engine.rules.rng import Seed, key_for
from parlour.engine.rules.state import RNG, State
from parlour.engine.saving.sealing import copy_of
from parlour.flows.tree import TRUNK

S = TypeVar("S", bound=State)

_ROUNDS_OF_TALK = 3


class Playout(Generic[S]):
    """A `Playout` is a copy of a match that a [bot](bots.md) plays on, to look ahead.

    It is fast because it changes in place and checks nothing. After any exception, drop it.

    >>> match, _ = find_game("tictactoe").start()
    >>> playout = match.playout(seat=0)
    >>> while playout.result is None:
    ...     playout.play(playout.to_move, playout.legal(playout.to_move)[0])
    >>> playout.result.winners
    [0]
    """

    __slots__ = ("_last_mover", "_run", "_talked", "_within")

    def __init__(self, run: Run) -> None:
        self._run = run
        self._last_mover, self._talked = -1, 0
        # A context of its own is quicker to enter than `Run.within` is.
        self._within = copy_context().run
        self._within(current.set, run)

    def _deal_unseen(self, seat: int, seed: Seed | None) -> "Playout[S]":
        run = self._run
        run.key, run.drawn, run.turns = key_for(seed), 0, None
        for path, strand in [*run.tree.awake.items()] if run.only_mover is None else ():
            if strand.held and type(strand.request) is Pending:
                # Others' answers to an `ask_all` are secret, so they are asked again.
                own = {each: move for each, move in strand.held.items() if each == seat}
                again = tuple(sorted({*strand.request.seats, *strand.held} - own.keys()))
                run.tree.put(path, replace(strand, held=own))
                run.change_wait(path, seats=again)
        if run.game.resample is not None:
            self._within(run.game.resample, run.tree.root, seat, RNG)
        return self

    def clone(self, seed: Seed | None = None) -> "Playout[S]":
        """Returns an exact copy, which will draw the same numbers unless it is given a `seed`."""
        run = copy_of(self._run)
        if seed is not None:
            run.key = key_for(seed)
        twin: Playout[S] = Playout(run)
        twin._last_mover, twin._talked = self._last_mover, self._talked
        return twin

    @property
    def state(self) -> S:
        """The imagined state."""
        return cast(S, self._run.tree.root)

    @property
    def result(self) -> Result | None:
        """How the imagined match ended, or `None` while it goes on."""
        return self._run.result

    @property
    def teams(self) -> dict[str, list[int]]:
        """Each team's seats, as `Match.teams` gives them."""
        return self._run.own_teams()

    @property
    def used_chance(self) -> bool:
        """Whether the generator has been drawn from, so that another playout might differ."""
        return self._run.drawn > 0

    @property
    def to_move(self) -> int | None:
        """The lowest seat that is being waited for, or `None`.

        At an ongoing wait, the seats that have a move take turns. If that wait has a deadline,
        nobody is to move after three moves a seat, so that you call `time_out`.
        """
        if (lowest := self._run.only_mover) is not None:
            return lowest
        ongoing = []
        for strand in self._run.tree.strands.values():
            if seats := (wait := strand.request).seats:
                if wait.ongoing:
                    ongoing.append(wait)
                elif lowest is None or seats[0] < lowest:
                    lowest = seats[0]
        return self._next_to_talk(ongoing) if ongoing and lowest is None else lowest

    def _next_to_talk(self, waits: list[Pending]) -> int | None:
        is_long = self._talked >= _ROUNDS_OF_TALK * len(self._run.seats)
        seats = {seat for wait in waits if not (is_long and wait.deadline) for seat in wait.seats}
        in_turn = sorted(seats, key=lambda seat: (seat <= self._last_mover, seat))
        return next(filter(self.legal, in_turn), None)

    def view(self, seat: int | None) -> Any:
        """Returns what a seat sees of the imagined match, as `Match.view` does."""
        run = self._run
        run.reading = True
        return as_plain_data(self._within(run.shown_to, seat))

    def requests(self, seat: int) -> list[Request]:
        """Returns the open requests of one seat."""
        run = self._run
        run.reading = True
        return [self._within(request_at, run, strand, seat) for _, strand in run.asking(seat)]

    def legal(self, seat: int) -> list[Move]:
        """Returns the seat's moves that can be listed."""
        run = self._run
        run.reading = True
        if seat == run.only_mover:
            return self._within(only_movers_moves, run)
        return self._within(legal_moves, run, seat)

    def choices(self, seat: int) -> list[dict[str, Any]]:
        """Returns the seat's moves that have a field left open, as `Match.choices` does."""
        self._run.reading = True
        return self._within(open_choices, self._run, seat)

    def play(self, seat: int, move: Move) -> None:
        """Makes a move that is listed or that fits a choice, without judging it again.

        Give every key of its `amounts`, since nothing is filled in.
        """
        run = self._run
        run.reading = False
        if run.events:
            run.events = Events()
        if seat == run.only_mover:
            self._talked = 0
            self._within(make, run, TRUNK, seat, move)
            return
        asking = run.asking(seat)
        is_talk = bool(asking) and asking[0][1].request.ongoing
        self._last_mover, self._talked = seat, self._talked + 1 if is_talk else 0
        if not run.game.anytime and len(asking) == 1:
            self._within(make, run, asking[0][0], seat, move)  # Nothing else could take it.
        elif route := self._within(route_of, run, seat, move):
            self._within(make, run, route[0], seat, move)
        else:
            raise self._within(why_unrouted, run, seat, move)

    def time_out(self) -> bool:
        """Lets the next deadline pass. Returns `False` if there is none."""
        due = next_deadline(self._run)
        if due is not None:
            self._run.reading, self._talked = False, 0
            self._within(expire, self._run, *due)
        return due is not None

    def evaluate(self, seat: int) -> float | None:
        """Returns the game's own estimate of the seat's chances, from 0 to 1, or else `None`."""
        run = self._run
        if run.game.evaluate is None:
            return None
        return float(self._within(run.look, run.game.evaluate, run.tree.root, seat))
