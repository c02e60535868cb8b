"""A match is a value: each step gives a new one, and leaves the old one as it was."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from msgspec import Struct

from parlour.engine import saves
from parlour.engine.anytime import Anytime
from parlour.engine.asks import Pending
from parlour.engine.chips import Result
from parlour.engine.display import as_plain_data
from parlour.engine.errors import IllegalMove
from parlour.engine.messages import HOST, Events, Move, MoveTypes
from parlour.engine.playout import Playout
from parlour.engine.rng import Seed
from parlour.engine.routing import asked, describe, legal_moves, offer_at, route_of
from parlour.engine.run import Run
from parlour.engine.sealing import copy_of, seal
from parlour.engine.state import State, current
from parlour.flows.errors import FlowError
from parlour.flows.runtime import Frame
from parlour.flows.tree import TRUNK, Path

if TYPE_CHECKING:
    from parlour.engine.game import Game

S = TypeVar("S", bound=State)
T = TypeVar("T")

AnyMove = Move | Mapping[str, Any]


class Request(Struct, frozen=True):
    """One seat's part in an open wait."""

    seat: int
    name: str
    moves: MoveTypes
    deadline: datetime | None
    opened: int
    """The match's `seq` when the wait began."""
    since: datetime
    """The time when it began."""


class Match(Generic[S]):
    __slots__ = ("_run",)

    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def game(self) -> "Game[S]":
        return self._run.game

    @property
    def state(self) -> S:
        """The true state, secrets and all. Read it; never change it or send it to a client."""
        return cast(S, self._run.tree.root)

    @property
    def seq(self) -> int:
        """How many steps have been taken, the deal being the first."""
        return self._run.seq

    @property
    def now(self) -> datetime:
        """The time of the last step."""
        return self._run.now

    @property
    def seats(self) -> tuple[int, ...]:
        return self._run.seats

    @property
    def next_seat(self) -> int:
        """The number that `join` would give out."""
        return self._run.dealt

    @property
    def stakes(self) -> Mapping[int, int]:
        return self._run.stakes

    @property
    def result(self) -> Result | None:
        return self._run.result

    @property
    def deadline(self) -> datetime | None:
        """After this time, `tick` has something to do."""
        return self._run.quiet_until and self._run.nearest_deadline()

    @property
    def waiting(self) -> list[Request]:
        return [
            self._request(strand, seat)
            for _, strand in sorted(self._run.tree.strands.items())
            for seat in strand.request.seats
        ]

    def requests(self, seat: int) -> list[Request]:
        """One seat's part of `waiting`."""
        return [self._request(strand, seat) for _, strand in asked(self._run, seat)]

    def request_for(self, seat: int, move: AnyMove) -> Request | None:
        """The request that `move` would answer. None for an any-time move, or out of turn.

        A move of a type that nothing takes counts as an answer to the seat's first request.
        """
        path = self._path_for(seat, move)
        return None if path is None else self._request(self._run.tree.strands[path], seat)

    def legal(self, seat: int, *, samples: bool = False) -> list[Move]:
        """The moves that can be listed. `samples` adds the game's examples of the others."""
        return self._ask(legal_moves, self._run, seat, samples)

    def view(self, seat: int | None) -> Any:
        """What a seat sees, or with None a spectator, as plain data that is the caller's own."""
        return as_plain_data(self._shown_to(seat))

    def apply(self, seat: int, move: AnyMove, now: datetime) -> "tuple[Match[S], Events]":
        """Fires the deadlines that have passed, then makes the move.

        A move whose own request has expired is dropped. Raises `IllegalMove` if it is refused.
        """
        run = copy_of(self._run, 1)
        if now.tzinfo is not UTC:
            now = in_utc(now)
        token = current.set(run)
        try:
            if run.quiet_until is None or self._outlives_deadlines(run, seat, move, now):
                if now > run.now:
                    run.now = now
                run.play(seat, move)
        finally:
            current.reset(token)
        return Match(seal(run)), run.events

    def _outlives_deadlines(self, run: Run, seat: int, move: AnyMove, now: datetime) -> bool:
        """Fires those that have passed, and says whether the move still stands."""
        if not self._is_due(now):
            return True
        path = self._path_for(seat, move)
        run.expire_before(now)
        if path is None or _still_open(run, path, before := self._run.tree.strands[path]):
            return True
        return before.request.deadline is None or before.request.deadline >= now

    def tick(self, now: datetime) -> "tuple[Match[S], Events]":
        """Fires the deadlines that have passed. With none, it gives this very match."""
        now = in_utc(now)
        if not self._is_due(now):
            return self, Events()
        run = copy_of(self._run, 1)
        run.within(run.expire_before, now)
        return Match(seal(run)), run.events

    def join(self, now: datetime) -> "tuple[Match[S], Events]":
        """Adds the seat `next_seat`, where the game allows it."""
        return self._step(now, Run.join)

    def resign(self, seat: int, now: datetime) -> "tuple[Match[S], Events]":
        """Ends the match as a loss for `seat`."""
        return self._step(now, Run.resign, seat)

    def playout(self, seat: int, seed: Seed | None = None) -> Playout[S]:
        """A copy to play on in place. The generator and all that `seat` has not seen are new."""
        return Playout(copy_of(self._run), seat, seed)

    def save(self) -> bytes:
        return saves.dump(self._run)

    # What a server asks on every move, at the least cost.

    def _awaited(self) -> list[Pending]:
        """The open waits, in the order of `waiting`. Only their times and seats are public."""
        strands = self._run.tree.strands
        if len(strands) == 1:
            return [strands[TRUNK].request]
        return [strand.request for _, strand in sorted(strands.items())]

    def _describe(self, seat: int, requests: list[dict[str, Any]]) -> list[Move]:
        """Adds the name and the move tags to each of a seat's requests, and gives `legal(seat)`."""
        return self._ask(describe, self._run, seat, requests)

    def _shown_to(self, seat: int | None) -> object:
        """What the game's `view` returns. It may hold parts of the state."""
        run = self._run
        if seat is None:
            if not run.game.spectators:
                return None
        elif not (0 <= seat < run.dealt or (seat == HOST and run.game.hosted)):
            raise ValueError(f"This match has no seat {seat}.")
        return self._ask(run.game.view, run.tree.root, seat)

    def _step(
        self, now: datetime, step: Callable[..., None], *args: int
    ) -> "tuple[Match[S], Events]":
        run, now = copy_of(self._run, 1), in_utc(now)
        run.within(run.expire_before, now)
        run.now = max(run.now, now)
        run.within(step, run, *args)
        return Match(seal(run)), run.events

    def _is_due(self, now: datetime) -> bool:
        quiet_until = self._run.quiet_until
        return quiet_until is not None and quiet_until < now and (self.deadline or now) < now

    def _ask(self, question: Callable[..., T], *args: Any) -> T:
        token = current.set(self._run)
        try:
            return question(*args)
        except IllegalMove as refusal:
            raise FlowError("`require` was called where there is no move to refuse.") from refusal
        finally:
            current.reset(token)

    def _path_for(self, seat: int, move: AnyMove) -> Path | None:
        if route := self._ask(route_of, self._run, seat, move):
            return None if isinstance(route[0], Anytime) else route[0]
        return next((path for path, _ in asked(self._run, seat)), None)

    def _request(self, strand: Frame, seat: int) -> Request:
        pending, kinds = strand.request, offer_at(self._run, strand, seat).kinds
        return Request(
            seat, strand.site.name, kinds, pending.deadline, pending.opened, pending.since
        )

    def __repr__(self) -> str:
        return f"<Match of {self.game.name} at step {self.seq}>"


def _still_open(run: Run, path: Path, before: Frame) -> bool:
    after = run.tree.strands.get(path)
    return (
        after is not None
        and type(after.request) is Pending
        and after.request.opened == before.request.opened
    )


def in_utc(now: datetime) -> datetime:
    if now.tzinfo is UTC:
        return now
    if now.utcoffset() is None:
        raise ValueError("`now` needs a time zone, as in datetime.now(UTC).")
    return now.astimezone(UTC)
