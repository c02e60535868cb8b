"""What players send, and what the table announces. Cards and nobles go by their ids."""

from parlour import Event, Move
from parlour.games.splendor.pieces import Color, Token


class TakeThree(Move):
    colors: tuple[Color, ...]


class TakeTwo(Move):
    color: Color


class Reserve(Move):
    card: int


class ReserveTop(Move):
    tier: int


class Buy(Move, omit_defaults=True):
    card: int
    gold_for: tuple[Color, ...] = ()
    """Tokens that the buyer keeps, paying a gold for each."""


class Pass(Move):
    pass


Action = TakeThree | TakeTwo | Reserve | ReserveTop | Buy | Pass


class Discard(Move):
    tokens: tuple[Token, ...]


class ChooseNoble(Move):
    noble: int


class Took(Event):
    seat: int
    tokens: tuple[Token, ...]


class Reserved(Event):
    seat: int
    tier: int
    card: int | None
    """None from the top of a deck."""
    gold: bool


class Drew(Event):
    """The card that was reserved from the top of a deck, for its holder's eyes only."""

    seat: int
    card: int


class Bought(Event):
    seat: int
    card: int
    paid: tuple[Token, ...]


class Passed(Event):
    seat: int


class Discarded(Event):
    seat: int
    tokens: tuple[Token, ...]


class Visited(Event):
    seat: int
    noble: int


News = Took | Reserved | Bought | Passed | Discarded | Visited
