"""A match that is played on in place, unchecked and fast, for bots that look ahead."""

from collections.abc import Sequence
from contextvars import copy_context
from typing import Generic, TypeVar, cast

from msgspec.structs import replace

from parlour.engine.asks import Pending
from parlour.engine.chips import Result
from parlour.engine.messages import Events, Move
from parlour.engine.rng import Rng, Seed
from parlour.engine.routing import legal_moves, route_of, why_unrouted
from parlour.engine.run import Run
from parlour.engine.state import State, current
from parlour.flows.tree import TRUNK

S = TypeVar("S", bound=State)


class Playout(Generic[S]):
    """Made by `Match.playout`. After any exception, drop it."""

    __slots__ = ("_run", "_within")

    def __init__(self, run: Run, seat: int, seed: Seed | None) -> None:
        self._run = run
        run.rng, run.owns_rng = Rng(seed), True
        # A context of its own is quicker to enter than `Run.within` is.
        self._within = copy_context().run
        self._within(current.set, run)
        for path, strand in run.tree.strands.items():
            if strand.held and type(strand.request) is Pending:
                # Others' answers to an `ask_all` are secret, so they are asked again.
                own = {each: move for each, move in strand.held.items() if each == seat}
                again = tuple(sorted({*strand.request.seats, *strand.held} - own.keys()))
                pending = replace(strand.request, seats=again)
                run.tree.strands[path] = replace(strand, request=pending, held=own)
        if run.game.resample is not None:
            self._within(run.game.resample, run.tree.root, seat, run.rng)

    @property
    def state(self) -> S:
        return cast(S, self._run.tree.root)

    @property
    def result(self) -> Result | None:
        return self._run.result

    @property
    def used_chance(self) -> bool:
        """Whether the generator has been drawn from, so that another playout might differ."""
        return self._run.rng.drawn > 0

    @property
    def to_move(self) -> int | None:
        """The lowest seat that is being waited for."""
        strands = self._run.tree.strands
        seats: Sequence[int] = strands[TRUNK].request.seats if strands else ()
        if seats:
            return seats[0]
        seats = [seat for each in strands.values() for seat in each.request.seats[:1]]
        return min(seats) if seats else None

    def legal(self, seat: int) -> list[Move]:
        run = self._run
        run.reading = True
        return self._within(legal_moves, run, seat, False)

    def play(self, seat: int, move: Move) -> None:
        """Makes a move from `legal`, without judging it again."""
        run = self._run
        run.reading = False
        if run.events:
            run.events = Events()
        trunk = run.tree.strands.get(TRUNK)
        if trunk is not None and seat in trunk.request.seats and not run.game.anytime:
            self._within(run.make, TRUNK, seat, move)
        elif route := self._within(route_of, run, seat, move):
            self._within(run.make, route[0], seat, move)
        else:
            raise self._within(why_unrouted, run, seat, move)

    def time_out(self) -> bool:
        """Lets the next deadline pass. False if there is none."""
        due = self._run.next_deadline()
        if due is not None:
            self._run.reading = False
            self._within(self._run.expire, *due)
        return due is not None

    def evaluate(self, seat: int) -> float | None:
        """The game's own estimate of the seat's chances, from 0 to 1, if it has one."""
        run = self._run
        if run.game.evaluate is None:
            return None
        return float(self._within(run.look, run.game.evaluate, run.tree.root, seat))
