"""A run: all that a match consists of. A `Match` wraps a sealed one, and moves on a copy."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from copy import deepcopy
from datetime import datetime
from typing import Any, Protocol, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from parlour.engine.play.turns import Turns
from parlour.engine.play.undo import Undoable
from parlour.engine.rules.anytime import Anytime
from parlour.engine.rules.chips import Result, overdrawn
from parlour.engine.rules.errors import IllegalMove
from parlour.engine.rules.messages import HOST, CashOut, Event, Events, Move, MoveTypes
from parlour.engine.rules.rng import Rng
from parlour.engine.saving.migrations import Versioned
from parlour.engine.saving.values.catalog import shape_of_class
from parlour.engine.saving.values.registry import Registry
from parlour.engine.saving.values.untyped import FROZEN_KINDS
from parlour.flows.errors import FlowError
from parlour.flows.runtime import Call, Frame
from parlour.flows.tree import TRUNK, Path, Tree

T = TypeVar("T")


class Rules(Versioned, Protocol):
    """What a run needs of its `Game`."""

    seats: range
    spectators: bool
    hosted: bool
    anytime: tuple[Anytime[Any], ...]
    play: Callable[[Any], Call[Any]]
    view: Callable[[Any, Any], object]
    join: Callable[[Any, int], None] | None
    resign: Callable[[Any, int], Result | None] | None
    leave: Callable[[Any, int], Result | None] | None
    away: Callable[[Any, int, bool], Result | None] | None
    on_timeout: Callable[[Any, int], Move | None] | None
    zero_sum: bool
    resample: Callable[[Any, int, Rng], None] | None
    evaluate: Callable[[Any, int], float] | None

    @property
    def moves(self) -> MoveTypes: ...


class Run(Struct, eq=False):
    game: Rules
    registry: Registry
    tree: Tree
    key: bytes
    """The generator's secret."""
    drawn: int
    """The generator's counter."""
    now: datetime
    seq: int
    seats: tuple[int, ...]
    dealt: int
    """How many seat numbers have been given out, counting seats that have left."""
    stakes: dict[int, int]
    result: Result | None
    quiet_until: datetime | None = None
    """Set by sealing: no deadline is before this, and with None there is none."""
    buy_in: int = 0
    """What a seat that joins puts in."""
    left_behind: int = 0
    """What the seats that have cashed out put in, less what they took."""
    turns: Turns | None = None
    allows_undo: bool = False
    only_mover: int | None = None
    """The seat whose plain `ask` is all that the match waits for, if the last step left it so.

    Most games are in that state at every move, so it spares a search of the strands and handlers.
    Ask it only between steps.
    """
    teams: dict[str, list[int]] | None = None
    """As they were dealt. Every copy of the run shares them."""
    undoable: Undoable | None = None
    events: Events = field(default_factory=Events)
    reading: bool = False
    ongoing: dict[Path, Frame] | None = None
    """During a step, the ongoing waits that were open when it began."""

    def within(self, action: Callable[..., T], *args: Any) -> T:
        """Calls `action` with this as the match that `State` and `ask` refer to."""
        token = current.set(self)
        try:
            return action(*args)
        finally:
            current.reset(token)

    def ask(self, question: Callable[..., T], *args: Any) -> T:
        """Works as `within` does, for a question to which a refusal is no answer."""
        token = current.set(self)
        try:
            return question(*args)
        except IllegalMove as refusal:
            raise FlowError("`require` was called where there is no move to refuse.") from refusal
        finally:
            current.reset(token)

    def look(self, question: Callable[..., T], *args: Any) -> T:
        """Calls the author's code where it may only read."""
        before, self.reading = self.reading, True
        try:
            return question(*args)
        finally:
            self.reading = before

    def shown_to(self, seat: int | None) -> object:
        """What the game's `view` returns. It may hold parts of the state."""
        if seat is None:
            if not self.game.spectators:
                return None
        elif not (0 <= seat < self.dealt or (seat == HOST and self.game.hosted)):
            raise ValueError(f"This match has no seat {seat}.")
        return self.game.view(self.tree.root, seat)

    def own_teams(self) -> dict[str, list[int]]:
        """The teams, in a copy that the caller may change."""
        return {name: [*seats] for name, seats in (self.teams or {}).items()}

    def asking(self, seat: int) -> Sequence[tuple[Path, Frame]]:
        """The strands that wait for a seat."""
        strands = self.tree.strands
        if len(strands) != 1:
            return _branches_asking(self.tree, seat)
        trunk = strands[TRUNK]
        return ((TRUNK, trunk),) if seat in trunk.request.seats else ()

    def nearest_deadline(self) -> datetime | None:
        deadlines = [at for strand in self.tree.strands.values() if (at := strand.request.deadline)]
        return min(deadlines) if deadlines else None

    def has_a_late_wait(self, now: datetime) -> bool:
        """Whether the deadline of some wait has passed. Only a sealed run can tell."""
        if self.quiet_until is None or self.quiet_until >= now:
            return False
        return (self.nearest_deadline() or now) < now

    def follow_turns(self, mover: int | None = None) -> None:
        """Brings the table's clock into line with who is asked, leaving out ongoing waits."""
        if self.turns is not None:
            strands = self.tree.strands.values()
            waits = [wait for each in strands if (wait := each.request).seats and not wait.ongoing]
            self.turns = self.turns.following(waits, self.seats, self.now, mover)

    @property
    def chips_in_play(self) -> int:
        return sum(self.stakes.values()) + self.left_behind

    def change_wait(self, path: Path, **fields: Any) -> None:
        """Gives the open wait at `path` other seats or another deadline."""
        strand = self.tree.strands[path]
        self.tree.put(path, replace(strand, request=replace(strand.request, **fields)))

    # What the rules call, through `State`.

    def emit(self, event: Event, to: int | Iterable[int] | None) -> None:
        if not isinstance(event, Event):
            raise FlowError(f"emit takes an Event, not {type(event).__name__}.")
        if to is not None:
            audience = frozenset([to] if isinstance(to, int) else to)
            if not all(type(seat) is int and HOST <= seat < self.dealt for seat in audience):
                raise FlowError("An event is addressed to a seat that this match does not have.")
            self.events.audiences = {**self.events.audiences, len(self.events): audience}
        # An event tells of this moment, whatever later happens to a list that it holds.
        if type(event) not in FROZEN_KINDS and not shape_of_class(type(event)).frozen:
            event = deepcopy(event, self.registry.constants.by_id.copy())
        self.events.append(event)

    def raise_stake(self, seat: int, chips: int) -> None:
        if type(chips) is not int or chips < 0 or seat not in self.seats:
            raise FlowError("A stake is a whole number of chips, for a seat of this match.")
        if prepaid := min(self.events.prepaid.get(seat, 0), chips):
            self.events.prepaid = {seat: self.events.prepaid[seat] - prepaid}
        if chips := chips - prepaid:
            self.stakes = {**self.stakes, seat: self.stakes.get(seat, 0) + chips}

    def cash_out(self, seat: int, chips: int) -> None:
        if type(chips) is not int or chips < 0 or seat not in self.seats:
            raise FlowError("A cash-out is a whole number of chips, for a seat of this match.")
        if chips and not (self.stakes or self.left_behind):
            raise FlowError("Nothing is staked, so none can cash out. Declare Game(stake=...).")
        if self.game.zero_sum and chips > self.chips_in_play:
            raise overdrawn(chips, self.chips_in_play)
        stake = self.stakes.get(seat, 0)
        self.stakes = {each: held for each, held in self.stakes.items() if each != seat}
        self.left_behind += stake - chips
        self.events.cashed_out = {**self.events.cashed_out, seat: CashOut(stake, chips)}
        self.unseat(seat)

    def unseat(self, seat: int) -> None:
        if seat in self.stakes:
            raise FlowError(f"Seat {seat} has a stake, so it leaves by `cash_out`.")
        self.seats = tuple(each for each in self.seats if each != seat)
        for path, strand in self.asking(seat):
            others = strand.request.without(seat)
            if not others and strand.request.kind != "all" and "unless" not in strand.site.defers:
                raise FlowError(f"{strand.site}: it waits for seat {seat}, which has left.")
            self.change_wait(path, seats=others)


def _branches_asking(tree: Tree, seat: int) -> list[tuple[Path, Frame]]:
    """A branch that rests asks its own seat and no other, so the rest need no look."""
    strands = tree.strands
    paths = {path for path, strand in tree.awake.items() if seat in strand.request.seats}
    return [
        (path, strands[path])
        for path in sorted({*paths, (seat,)})
        if path in strands and seat in strands[path].request.seats
    ]


current: ContextVar[Run] = ContextVar("run")


def running() -> Run:
    try:
        return current.get()
    except LookupError:
        raise FlowError("Only the rules of a running match can use this.") from None


def acting(what: str) -> Run:
    run = current.get(None) or running()
    if run.reading:
        raise FlowError(f"`options`, `check` and `view` only look. They cannot use {what}.")
    return run
