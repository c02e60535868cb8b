"""What the rules can touch: the state, and through it the match that is being played."""

from collections.abc import Iterable
from contextvars import ContextVar
from datetime import datetime
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct

from parlour.engine.messages import Event
from parlour.engine.rng import Rng
from parlour.flows.errors import FlowError

if TYPE_CHECKING:
    # Type checkers read defaults from their own copy, which also serves Python 3.11.
    from typing_extensions import TypeVar as DefaultingTypeVar

    from parlour.engine.clock import Clock
    from parlour.engine.run import Run

    Options = DefaultingTypeVar("Options", default=Any)
    House = DefaultingTypeVar("House", default=Any)
else:
    Options = TypeVar("Options")
    House = TypeVar("House")

current: "ContextVar[Run]" = ContextVar("run")


def running() -> "Run":
    try:
        return current.get()
    except LookupError:
        raise FlowError("Only the rules of a running match can use this.") from None


def acting(what: str) -> "Run":
    run = running()
    if run.reading:
        raise FlowError(f"`options`, `check` and `view` only look. They cannot use {what}.")
    return run


class State(Struct):
    """The base of a game's state. Its fields are saved; what it brings itself is the engine's."""

    @property
    def rng(self) -> Rng:
        return acting("the generator").own_rng()

    @property
    def now(self) -> datetime:
        """Match time: that of the move in hand, or of the deadline that has passed."""
        return running().now

    @property
    def clock(self) -> "Clock":
        return running().clock

    def emit(self, event: Event, to: int | Iterable[int] | None = None) -> None:
        """Announces `event` to everyone, or only to the given seats."""
        acting("emit").emit(event, to)

    def raise_stake(self, seat: int, chips: int) -> None:
        """Stakes more of a seat's chips. If it has too few, the server refuses the whole move."""
        acting("raise_stake").raise_stake(seat, chips)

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
