"""What the rules can touch: the state, and through it the match that is being played."""

from collections.abc import Iterable
from datetime import datetime
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct

from parlour.engine.play.run import acting, running
from parlour.engine.rules.clock import Clock
from parlour.engine.rules.messages import Event
from parlour.engine.rules.rng import Rng, block_of

if TYPE_CHECKING:
    # Type checkers read defaults from their own copy, which also serves Python 3.11.
    from typing_extensions import TypeVar as DefaultingTypeVar

    Options = DefaultingTypeVar("Options", default=Any)
    House = DefaultingTypeVar("House", default=Any)
else:
    Options = TypeVar("Options")
    House = TypeVar("House")


class _MatchRng(Rng):
    """The generator of whichever match is running. It holds nothing, so a flow can keep it."""

    __slots__ = ()

    def __init__(self) -> None:
        pass

    @property
    def drawn(self) -> int:  # type: ignore[override]
        return running().drawn

    def _block(self) -> int:
        run = acting("the generator")
        run.drawn += 1
        return block_of(run.key, run.drawn - 1)

    def __copy__(self) -> Rng:
        """One that gives the same draws, and leaves the match's alone."""
        twin = Rng(0)
        twin._key, twin.drawn = running().key, self.drawn
        return twin

    def __deepcopy__(self, memo: object) -> Rng:
        return self.__copy__()


RNG = _MatchRng()
CLOCK = Clock()


class State(Struct):
    """The base of a game's state. Its fields are saved; what it brings itself is the engine's."""

    @property
    def rng(self) -> Rng:
        acting("the generator")
        return RNG

    @property
    def now(self) -> datetime:
        """Match time: that of the move in hand, or of the deadline that has passed."""
        return running().now

    @property
    def clock(self) -> Clock:
        return CLOCK

    @property
    def seats_in_play(self) -> tuple[int, ...]:
        """Those dealt in or joined, less those that have left."""
        return running().seats

    def emit(self, event: Event, to: int | Iterable[int] | None = None) -> None:
        """Announces `event` to everyone, or only to the given seats."""
        acting("emit").emit(event, to)

    def raise_stake(self, seat: int, chips: int) -> None:
        """Stakes more of a seat's chips. If it has too few, the server refuses the whole move."""
        acting("raise_stake").raise_stake(seat, chips)

    def cash_out(self, seat: int, chips: int) -> None:
        """Pays a seat now, and takes it out of the match. Its place is free for a newcomer."""
        acting("cash_out").cash_out(seat, chips)

    def no_undo(self) -> None:
        """Makes this step, and those before it, stand. Call it when a step shows a secret."""
        acting("no_undo").events.stands = True

    def unseat(self, seat: int) -> None:
        """Takes a seat out of the match for good. Its number is not given out again."""
        acting("unseat").unseat(seat)


class Deal(Generic[Options, House]):
    """What `setup` is given."""

    if not TYPE_CHECKING:
        # Lets `Deal[Options]` leave the house out on Pythons whose type variables have no defaults.
        __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, seats: int, options: Options, house: House, rng: Rng, now: datetime) -> None:
        self.seats = seats
        self.options = options
        """What the players chose."""
        self.house = house
        """What only the server may supply."""
        self.rng = rng
        self.now = now
