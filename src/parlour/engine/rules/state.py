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
    """`State` is the base class of a game's state. It is a msgspec Struct, whose fields are saved.

    Fields may hold [most Python values](flows.md). Do not name one after a member below, which it
    would hide. The members work only while the engine is running the rules.

    >>> class Table(State):
    ...     hands: list[list[str]]
    ...     pot: int = 0
    >>> Table(hands=[["ace"], ["king"]]).pot
    0
    """

    @property
    def rng(self) -> Rng:
        """The match's `Rng`. Draw from nothing else, or the match cannot be replayed."""
        acting("the generator")
        return RNG

    @property
    def now(self) -> datetime:
        """The [match time](time.md) of the move in hand, or of the deadline that has passed."""
        return running().now

    @property
    def clock(self) -> Clock:
        """The `Clock`, which reads, pauses and extends open deadlines."""
        return CLOCK

    @property
    def seats_in_play(self) -> tuple[int, ...]:
        """The seats that were dealt in or have joined, less those that have left."""
        return running().seats

    def emit(self, event: Event, to: int | Iterable[int] | None = None) -> None:
        """Announces `event` to everyone, or only to the seat or seats in `to`."""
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
    """A `Deal` is what a game's `setup` is given.

    Annotate it as `Deal[Options, House]`, with `None` for whichever the game lacks.
    """

    if not TYPE_CHECKING:
        # Lets `Deal[Options]` leave the house out on Pythons whose type variables have no defaults.
        __class_getitem__ = classmethod(GenericAlias)

    def __init__(
        self,
        seats: int,
        options: Options,
        house: House,
        rng: Rng,
        now: datetime,
        teams: dict[str, list[int]] | None = None,
    ) -> None:
        self.seats = seats
        """How many seats the match starts with."""
        self.options = options
        """What the players chose, as the game's `options` type."""
        self.house = house
        """What only the server may supply, as the game's `house` type."""
        self.rng = rng
        """The match's `Rng`."""
        self.now = now
        """The time at which the match starts."""
        self.teams = teams or {}
        """Each [team's](teams.md) seats, by its name. The holders of its roles come first."""
