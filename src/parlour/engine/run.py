"""A match while it changes. `Match` hands out only sealed runs, and moves on a copy."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from parlour.engine.anytime import Anytime
from parlour.engine.chips import Result, checked_result, forfeit
from parlour.engine.clock import Clock
from parlour.engine.errors import IllegalMove
from parlour.engine.messages import HOST, Event, Events, Move, menu_of, parse_move
from parlour.engine.rng import Rng
from parlour.engine.routing import asked, offer_at, route_of, why_unrouted
from parlour.engine.state import current
from parlour.engine.values.catalog import shape_of_class
from parlour.flows.errors import FlowError
from parlour.flows.runtime import Frame
from parlour.flows.tree import TRUNK, Path, Tree

if TYPE_CHECKING:
    from parlour.engine.game import Game

T = TypeVar("T")

WAKE_BUDGET = 10_000


class Run(Struct, eq=False):
    game: "Game[Any]"
    tree: Tree
    rng: Rng
    now: datetime
    seq: int
    seats: tuple[int, ...]
    dealt: int
    """How many seat numbers have been given out, counting seats that have left."""
    stakes: dict[int, int]
    result: Result | None
    quiet_until: datetime | None = None
    """Set by sealing: no deadline is before this, and with None there is none."""
    owns_rng: bool = False
    """A copy shares the generator until it first draws."""
    events: Events = field(default_factory=Events)
    reading: bool = False

    def within(self, action: Callable[..., T], *args: Any) -> T:
        """Calls `action` with this as the match that `State` and `ask` refer to."""
        token = current.set(self)
        try:
            return action(*args)
        finally:
            current.reset(token)

    def look(self, question: Callable[..., T], *args: Any) -> T:
        """Calls the author's code where it may only read."""
        before, self.reading = self.reading, True
        try:
            return question(*args)
        finally:
            self.reading = before

    # What the rules call, through `State`.

    @property
    def clock(self) -> Clock:
        return Clock(self)

    def own_rng(self) -> Rng:
        if not self.owns_rng:
            self.rng, self.owns_rng = Rng._resumed(self.rng._key, self.rng.drawn), True
        return self.rng

    def emit(self, event: Event, to: int | Iterable[int] | None) -> None:
        if not isinstance(event, Event):
            raise FlowError(f"emit takes an Event, not {type(event).__name__}.")
        if to is not None:
            audience = frozenset([to] if isinstance(to, int) else to)
            if not all(type(seat) is int and HOST <= seat < self.dealt for seat in audience):
                raise FlowError("An event is addressed to a seat that this match does not have.")
            self.events.audiences = {**self.events.audiences, len(self.events): audience}
        # An event tells of this moment, whatever later happens to a list that it holds.
        self.events.append(event if shape_of_class(type(event)).frozen else deepcopy(event))

    def raise_stake(self, seat: int, chips: int) -> None:
        if type(chips) is not int or chips < 0 or seat not in self.seats:
            raise FlowError("A stake is a whole number of chips, for a seat of this match.")
        if chips:
            self.stakes = {**self.stakes, seat: self.stakes.get(seat, 0) + chips}

    def unseat(self, seat: int) -> None:
        if seat in self.stakes:
            raise FlowError(f"Seat {seat} has a stake, so it stays until the match pays out.")
        self.seats = tuple(each for each in self.seats if each != seat)
        for path, strand in asked(self, seat):
            others = tuple(each for each in strand.request.seats if each != seat)
            if not others and strand.request.kind != "all":
                raise FlowError(f"{strand.site}: it waits for seat {seat}, which has left.")
            self.tree.strands[path] = replace(strand, request=replace(strand.request, seats=others))
            self.tree.unusual |= {path}

    # Steps.

    def begin(self) -> None:
        self.tree.start(self.game.play(self.tree.root))
        self._settle()

    def play(self, seat: int, given: object) -> None:
        if type(seat) is not int:
            raise TypeError(f"A seat is a whole number, not {type(seat).__name__}.")
        # Most moves answer a lone wait, which needs no search.
        target: Path | Anytime[Any] = TRUNK
        trunk, kind = self.tree.strands.get(TRUNK), None
        if trunk is not None and seat in trunk.request.seats:
            offer = offer_at(self, trunk, seat)
            kind = menu_of(offer.moves).type_of(given)
        if kind is None:
            if (route := route_of(self, seat, given)) is None:
                raise why_unrouted(self, seat, given)
            target, offer, kind = route
        move = parse_move(kind, given)
        self.reading = True
        offer.judge(move)
        self.reading = False
        self.make(target, seat, move)

    def make(self, target: Path | Anytime[Any], seat: int, move: Move) -> None:
        """Makes a move that has been judged."""
        tree = self.tree
        if not isinstance(target, tuple):
            self._end_with(target.handler(tree.root, seat, move))
        elif (pending := tree.strands[target].request).kind == "one":
            tree.resume(target, move)
        elif pending.kind == "any":
            tree.resume(target, (seat, move))
        else:
            tree.hold(target, seat, move)
            rest = replace(pending, seats=tuple(each for each in pending.seats if each != seat))
            tree.strands[target] = replace(tree.strands[target], request=rest)
        trunk = tree.strands.get(TRUNK)
        if trunk is None or not trunk.request.seats:
            self._settle()

    def nearest_deadline(self) -> datetime | None:
        deadlines = [at for strand in self.tree.strands.values() if (at := strand.request.deadline)]
        return min(deadlines) if deadlines else None

    def next_deadline(self) -> tuple[datetime, Path] | None:
        if nearest := self.nearest_deadline():
            strands = self.tree.strands.items()
            return nearest, min(path for path, each in strands if each.request.deadline == nearest)
        return None

    def expire_before(self, now: datetime) -> None:
        """Fires each deadline that has passed, in order. The limit itself is in time."""
        at_this_instant = 0
        while (due := self.next_deadline()) and due[0] < now:
            at_this_instant = at_this_instant + 1 if due[0] <= self.now else 0
            if at_this_instant > WAKE_BUDGET:
                raise self._spinning(due[1])
            self.expire(*due)

    def expire(self, deadline: datetime, path: Path) -> None:
        self.now = max(self.now, deadline)
        strand = self.tree.strands[path]
        nothing = {"all": dict(strand.held), "until": False}.get(strand.request.kind)
        try:
            self.tree.resume(path, nothing)
            self._settle()
        except IllegalMove as refusal:
            problem = "after a timeout there is no move to refuse."
            raise FlowError(f"{strand.site}: {problem}") from refusal

    def join(self) -> None:
        if self.result is not None:
            raise IllegalMove("game_over", "The game is over.")
        if self.game.join is None or len(self.seats) >= self.game.seats[-1]:
            raise IllegalMove("table_full", "There is no free seat at this table.")
        seat = self.dealt
        self.seats, self.dealt = (*self.seats, seat), seat + 1
        self.game.join(self.tree.root, seat)
        self.tree.join(seat)
        self._settle()

    def resign(self, seat: int) -> None:
        if self.result is not None:
            raise IllegalMove("game_over", "The game is over.")
        if seat not in self.seats:
            raise IllegalMove("not_your_turn", "That seat is not in this match.")
        outcome = self.game.resign(self.tree.root, seat) if self.game.resign else None
        self._end_with(outcome or forfeit([seat], self.seats, self.stakes))

    def _end_with(self, outcome: object) -> None:
        if outcome is not None:
            self.result = checked_result(outcome, self.dealt, self.stakes)
            self.tree.strands.clear()

    def _settle(self) -> None:
        """Runs on past every wait that has what it was waiting for."""
        tree = self.tree
        for _ in range(WAKE_BUDGET):
            if tree.finished:
                self._end_with(Result() if tree.outcome is None else tree.outcome)
                return
            ask_nobody = (each for each in tree.unusual_strands() if not each[1].request.seats)
            ready = [(path, strand) for path, strand in ask_nobody if self._is_ready(strand)]
            if not ready:
                return
            path, strand = ready[0]
            try:
                tree.resume(path, dict(strand.held) if strand.request.kind == "all" else True)
            except IllegalMove as refusal:
                if len(strand.held) < 2:
                    raise
                # The last to answer would be blamed for another's answer, and might be told it.
                advice = "judge each answer in `check`, not afterwards."
                raise FlowError(f"{strand.site}: {advice}") from refusal
        raise self._spinning(min(tree.strands))

    def _is_ready(self, strand: Frame) -> bool:
        if strand.request.kind != "until":
            return bool(strand.request.kind == "all")
        condition = self.tree.deferred(strand).condition
        return condition is not None and bool(self.look(condition))

    def _spinning(self, path: Path) -> FlowError:
        site = self.tree.strands[path].site
        return FlowError(f"{site}: {WAKE_BUDGET:,} waits ended at once; this loop never rests.")
