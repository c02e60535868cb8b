"""A match is a value: each step gives a new one, and leaves the old one as it was."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import msgspec
from msgspec.structs import replace

from parlour.engine.play import stepping
from parlour.engine.play.display import as_json, as_plain_data
from parlour.engine.play.pending import Pending, Request
from parlour.engine.play.playout import Playout
from parlour.engine.play.routing import legal_moves, open_choices, request_at, route_of, turn_of
from parlour.engine.play.run import Run, current
from parlour.engine.play.step import Step
from parlour.engine.play.timer import next_due
from parlour.engine.play.turns import Turns
from parlour.engine.play.undo import MOST_STEPS, STANDS, OwnStep, StepUndone, Undoable, others_part
from parlour.engine.rules.anytime import Anytime
from parlour.engine.rules.chips import Result
from parlour.engine.rules.errors import IllegalMove, IncompatibleSave
from parlour.engine.rules.messages import AnyMove, Events, Move
from parlour.engine.rules.rng import Seed
from parlour.engine.rules.state import State
from parlour.engine.rules.text import Text
from parlour.engine.saving import saves
from parlour.engine.saving.sealing import copy_of, seal
from parlour.flows.errors import FlowError
from parlour.flows.runtime import Frame
from parlour.flows.tree import Path

if TYPE_CHECKING:
    # A game starts matches, and a match knows its game: the one circle that is meant.
    from parlour.engine.rules.game import Game

S = TypeVar("S", bound=State)


class Match(Generic[S]):
    """A `Match` is one playing of a game, at one moment. `Game.start` and `Game.load` make one.

    It never changes. Each step returns `(match, events)`, and leaves the old match as it was. Every
    step is given the time, and first fires the deadlines that have passed.

    >>> match, _ = find_game("tictactoe").start()
    >>> match.legal(0)[:2]
    [Mark(cell=0), Mark(cell=1)]
    >>> after, events = match.apply(0, {"type": "mark", "cell": 1}, match.now)
    >>> after.view(1)["cells"][:3], match.view(1)["cells"][:3]
    ([None, 0, None], [None, None, None])
    >>> match.game.load(after.save()).waiting[0].seat
    1
    """

    __slots__ = ("_run",)

    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def game(self) -> "Game[S]":
        """The `Game` that is being played."""
        return cast("Game[S]", self._run.game)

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
        """The numbers of the seats that are in play."""
        return self._run.seats

    @property
    def next_seat(self) -> int:
        """The number that `join` would give out."""
        return self._run.dealt

    @property
    def teams(self) -> dict[str, list[int]]:
        """Each team's seats as they were dealt, by its name. It is empty if there are none."""
        return self._run.own_teams()

    @property
    def stakes(self) -> Mapping[int, int]:
        """The chips that each seat has put in."""
        return self._run.stakes

    @property
    def result(self) -> Result | None:
        """The `Result`, or `None` while the match goes on."""
        return self._run.result

    @property
    def deadline(self) -> datetime | None:
        """The next deadline, after which `tick` has something to do, or `None`."""
        run = self._run
        deadline = run.quiet_until and run.nearest_deadline()
        if run.turns is not None and (out := run.turns.next_out()):
            return min(out[0], deadline or out[0])
        return deadline

    @property
    def waiting(self) -> list[Request]:
        """Every open `Request`, secret ones too. Send a client only its own."""
        return [
            request_at(self._run, strand, seat)
            for _, strand in sorted(self._run.tree.strands.items())
            for seat in strand.request.seats
        ]

    def requests(self, seat: int) -> list[Request]:
        """Returns the open requests of one seat."""
        return [request_at(self._run, strand, seat) for _, strand in self._run.asking(seat)]

    def turn(self, seat: int) -> tuple[list[Request], list[Move]]:
        """Returns `requests(seat)` and `legal(seat)` together."""
        return self._run.ask(turn_of, self._run, seat)

    def awaited(self) -> list[tuple[int, datetime, datetime | None]]:
        """Returns `(seat, since, deadline)` for each request that is not secret."""
        return [(each.seat, each.since, each.deadline) for each in self.waiting if not each.secret]

    def request_for(self, seat: int, move: AnyMove) -> Request | None:
        """Returns the request that `move` would answer: `None` out of turn or for an any-time move.

        A move of a type that nothing takes counts as an answer to the seat's first request.
        """
        path = self._path_for(seat, move)
        return None if path is None else request_at(self._run, self._run.tree.strands[path], seat)

    def legal(self, seat: int, *, samples: bool = False) -> list[Move]:
        """Returns the seat's moves that can be listed. Each of them would be accepted.

        `samples` adds the game's examples of the moves that cannot be listed.
        """
        return self._run.ask(legal_moves, self._run, seat, samples)

    def choices(self, seat: int) -> list[dict[str, Any]]:
        """Returns the seat's moves that have a field left open, as JSON.

        A range looks like `{"type": "raise", "to": {"between": [20, 500], "step": 1}}`, and a
        subset like `{"type": "discard", "cards": {"subset": [...], "least": 2, "most": 2}}`.
        Amounts look like `{"amounts": {"wood": 3, "ore": 1}, "least": 0, "most": 4}`.
        """
        run = self._run
        return self._run.ask(open_choices, run, seat) if run.registry.has_open_fields else []

    def view(self, seat: int | None) -> Any:
        """Returns what a seat sees, or with `None` a spectator, as a fresh copy in plain data."""
        return as_plain_data(self._run.ask(self._run.shown_to, seat))

    def apply(self, seat: int, move: AnyMove, now: datetime) -> "tuple[Match[S], Events]":
        """Makes a move, given as a `Move` or as its JSON form. Raises `IllegalMove` if refused.

        Either form is read as JSON, so an infinite float counts as null. A move whose own request
        has expired by `now` is dropped.
        """
        run = copy_of(self._run, 1)
        if now.tzinfo is not UTC:
            now = in_utc(now)
        token = current.set(run)
        try:
            if run.quiet_until is None or self._outlives_deadlines(run, seat, move, now):
                if now > run.now:
                    run.now = now
                if run.turns is not None and seat in run.turns.clocks:
                    if (run.turns.clocks[seat].deadline or now) < now and self._path_for(
                        seat, move
                    ) is not None:
                        return self.tick(now)
                    run.turns = _answered(run.turns, seat, in_time=True)
                stepping.play(run, seat, move)
                if run.allows_undo and not self._run.has_a_late_wait(now):
                    run.undoable = self._undoable_after(run, seat, move)
        finally:
            current.reset(token)
        return Match(seal(run)), run.events

    def _outlives_deadlines(self, run: Run, seat: int, move: AnyMove, now: datetime) -> bool:
        """Fires those that have passed, and says whether the move still stands."""
        if not self._run.has_a_late_wait(now):
            return True
        path = self._path_for(seat, move)
        stepping.expire_before(run, now)
        if path is None or _still_open(run, path, before := self._run.tree.strands[path]):
            return True
        return before.request.deadline is None or before.request.deadline >= now

    def _undoable_after(self, run: Run, seat: int, move: AnyMove) -> Undoable | None:
        before, so_far = self._run, self._run.undoable
        if run.result is not None or seat not in run.seats:
            return None
        has_paid = (run.seats, run.stakes) != (before.seats, before.stakes)
        if (
            has_paid
            or run.events.stands
            or run.drawn != before.drawn
            or others_part(run.tree, seat) != others_part(before.tree, seat)
            or any(strand.request.secret for _, strand in before.asking(seat))
        ):
            waits = [each.request for each in run.tree.strands.values() if each.request.seats]
            if {each for wait in waits if not wait.secret for each in wait.seats} != {seat}:
                return None  # The turn has passed, which needs no explaining.
            return Undoable(seat, None, (), "chips" if has_paid else "shown")
        until = before.quiet_until and before.nearest_deadline()
        until = before.turns.ends(seat, until) if before.turns else until
        step = OwnStep(run.seq, run.now, msgspec.json.decode(as_json(move)), until)
        if so_far is not None and so_far.seat == seat and 0 < len(so_far.steps) < MOST_STEPS:
            return Undoable(seat, so_far.start, (*so_far.steps, step))
        return Undoable(seat, replace(before, undoable=None), (step,))

    def can_undo(self, seat: int, now: datetime | None = None) -> bool:
        """Returns whether the seat has a step that it may take back."""
        undoable, now = self._run.undoable, now or self.now
        if (
            undoable is None
            or undoable.stands
            or undoable.seat != seat
            or self._run.has_a_late_wait(now)
        ):
            return False
        return now <= (undoable.steps[-1].until or now)

    def undo(self, seat: int, now: datetime) -> "tuple[Match[S], Events]":
        """Takes back the seat's last step, or refuses with the code `cannot_undo`.

        The undo is itself a step, and it gives back no time.
        """
        now, undoable = max(in_utc(now), self.now), self._run.undoable
        if undoable is None or not self.can_undo(seat, now):
            raise IllegalMove("cannot_undo", self._why_not_undo(seat))
        start, (*kept, undone) = undoable.start, undoable.steps
        try:
            match = Match[S](start) if isinstance(start, Run) else self.game.load(start)
            for step in kept:
                at_that_step = Match[S](replace(match._run, seq=step.seq - 1))
                match, _ = at_that_step.apply(seat, step.move, step.at)
        except (IncompatibleSave, IllegalMove):
            raise IllegalMove("cannot_undo", "The rules have changed since that move.") from None
        run = copy_of(match._run)
        run.seq, run.now, run.undoable = self.seq + 1, now, match._run.undoable
        stepping.ask_afresh(run, seat)
        run.events.append(StepUndone(seat, undone.seq))
        return Match(seal(run)), run.events

    def _why_not_undo(self, seat: int) -> str:
        undoable = self._run.undoable
        if not self._run.allows_undo:
            return Text("Moves cannot be taken back in this game.")
        if undoable is not None and undoable.seat == seat:
            return STANDS.get(
                undoable.stands, Text("Time has run out since that move, so it stands.")
            )
        if self.requests(seat):
            return Text("You have made no move this turn that could be taken back.")
        return Text("It is not your turn, so your moves so far stand.")

    def tick(self, now: datetime) -> "tuple[Match[S], Events]":
        """Fires the deadlines that have passed. If none has, it returns this very match."""
        match, events, now = self, Events(), in_utc(now)
        leavers: set[int] = set()  # The rules may keep them for a while, and then they time out.
        while step := next_due(match._run, now, leavers):
            if step.kind == "leave" and step.seat is not None:
                leavers.add(step.seat)
            match, more = match._take(step)
            events._add(more)
        return match, events

    def _end_waits(self, now: datetime) -> "tuple[Match[S], Events]":
        """Ends the waits whose own deadlines have passed, as one step."""
        now = in_utc(now)
        if not self._run.has_a_late_wait(now):
            return self, Events()
        run = copy_of(self._run, 1)
        run.within(stepping.expire_before, run, now)
        return Match(seal(run)), run.events

    def join(self, now: datetime) -> "tuple[Match[S], Events]":
        """Adds the seat `next_seat`, where the game allows it."""
        return self._step(now, stepping.join)

    def resign(self, seat: int, now: datetime) -> "tuple[Match[S], Events]":
        """Ends the match as a loss for `seat`, and for its team."""
        return self._step(now, stepping.resign, seat)

    def leave(self, seat: int, now: datetime) -> "tuple[Match[S], Events]":
        """Tells the game's `leave` that a seat wants to go. With none, it is `resign`."""
        return self._step(now, stepping.leave, seat)

    def away(self, seat: int, is_away: bool, now: datetime) -> "tuple[Match[S], Events]":
        """Tells the game's `away` that a seat's player has gone for now, or has come back."""
        return self._step(now, stepping.set_away, seat, is_away)

    def _run_out(self, seat: int, move: AnyMove, now: datetime) -> "tuple[Match[S], Events]":
        """Makes a move for a seat whose time on the table's clock is up."""

        def make(run: Run) -> None:
            run.turns = run.turns and _answered(run.turns, seat, in_time=False)
            stepping.play(run, seat, move)

        try:
            return self._step(now, make)
        except IllegalMove as refusal:
            raise FlowError(f"The move made at a timeout was refused: {refusal.code}.") from None

    def playout(self, seat: int, seed: Seed | None = None) -> Playout[S]:
        """Returns a `Playout`, in which all that `seat` has not seen is dealt again."""
        return Playout(copy_of(self._run))._deal_unseen(seat, seed)

    def save(self) -> bytes:
        """Returns the match as JSON, secrets and all, for `Game.load`."""
        return saves.dump(self._run)

    def _step(
        self, now: datetime, step: Callable[..., None], *args: int
    ) -> "tuple[Match[S], Events]":
        run, now = copy_of(self._run, 1), in_utc(now)
        run.within(stepping.expire_before, run, now)
        run.now = max(run.now, now)
        run.within(step, run, *args)
        return Match(seal(run)), run.events

    def _take(self, step: Step[datetime]) -> "tuple[Match[S], Events]":
        if step.kind == "tick":
            return self._end_waits(step.at)
        if step.kind == "join":
            return self.join(step.at)
        if step.seat is None:
            raise ValueError(f"A {step.kind} step needs a seat.")
        if step.kind == "resign":
            return self.resign(step.seat, step.at)
        if step.kind == "leave":
            return self.leave(step.seat, step.at)
        if step.kind in ("away", "back"):
            return self.away(step.seat, step.kind == "away", step.at)
        if step.kind == "undo":
            return self.undo(step.seat, step.at)
        if step.kind == "timeout":
            return self._run_out(step.seat, step.move or {}, step.at)
        return self.apply(step.seat, step.move or {}, step.at)

    def _path_for(self, seat: int, move: AnyMove) -> Path | None:
        if route := self._run.ask(route_of, self._run, seat, move):
            return None if isinstance(route[0], Anytime) else route[0]
        return next((path for path, _ in self._run.asking(seat)), None)

    def __repr__(self) -> str:
        return f"<Match of {self.game.name} at step {self.seq}>"


def _answered(turns: Turns, seat: int, in_time: bool) -> Turns:
    clock = turns.clocks[seat]
    if clock.secret or (in_time and not clock.missed):
        return turns
    return turns.with_clock(seat, missed=0 if in_time else clock.missed + 1)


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
