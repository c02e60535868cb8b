"""Reads a playing card from the forms in which views hold one."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import lru_cache
from typing import Any

from msgspec import Struct

from parlour.engine import Game, as_json, look_up
from parlour.engine.tools import registry_of

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANK_NAMES = {
    "A": "ace",
    **{str(number): name for number, name in enumerate(_NUMBERS, 2)},
    **{name[0].upper(): name for name in ("jack", "queen", "king")},
}
_RANKS = {
    spelling: rank
    for number, (rank, name) in enumerate(_RANK_NAMES.items(), 1)
    for spelling in (rank.lower(), name, str(number))
} | {"t": "10", "14": "A", "deuce": "2", "knave": "J"}
_SIGNS = {"spades": "♠♤", "hearts": "♥♡", "diamonds": "♦♢", "clubs": "♣♧"}
_SUITS = {
    spelling: suit
    for suit, signs in _SIGNS.items()
    for spelling in (suit, suit[:-1], suit[0], *signs)
}
_RANK, _SUIT = "|".join(_RANKS), "|".join(_SUITS)
_WHOLE = (
    re.compile(rf"(?P<rank>{_RANK})[ _-]?(?:of[ _-]?)?(?P<suit>{_SUIT})"),
    re.compile(rf"(?P<suit>{_SUIT})[ _-]?(?P<rank>{_RANK})"),
)


class Face(Struct, frozen=True):
    """A `Face` is a playing card's rank and suit, in one spelling."""

    rank: str
    suit: str

    @property
    def name(self) -> str:
        return look_up(NAMES[self])

    @property
    def short_name(self) -> str:
        return self.name if self == JOKER else self.rank + _SIGNS[self.suit][0]

    @property
    def id(self) -> str:
        return "card-joker" if self == JOKER else f"card-{self.rank}{self.suit[0].upper()}"


JOKER = Face("★", "joker")
NAMES = {JOKER: "Joker"} | {
    Face(rank, suit): f"{name.capitalize()} of {suit}"
    for rank, name in _RANK_NAMES.items()
    for suit in _SIGNS
}
"""What each card is called. Each name is a whole message of the site's catalogue."""


class CardReader:
    """Reads the cards of one game.

    A view holds only an enum's value, and `TWO = auto()` is 1. So where the game has an enum
    of ranks or of suits, a value is read by its member's name.
    """

    def __init__(self, enums: Iterable[type[Enum]] = ()) -> None:
        enums = [*enums]
        self._ranks = _by_value(enums, _RANKS, "K")
        self._suits = _by_value(enums, _SUITS, "hearts")

    def read(self, card: Any) -> Face | None:
        """Returns the card's face, or None if it is no playing card."""
        match card:
            case str() if _plain(card) == "joker":
                return JOKER
            case str():
                found = next(filter(None, (x.fullmatch(_plain(card)) for x in _WHOLE)), None)
                return Face(_RANKS[found["rank"]], _SUITS[found["suit"]]) if found else None
            case {"rank": rank, "suit": suit} | {"value": rank, "suit": suit}:
                return self._of(rank, suit)
            case [first, second]:
                # Two numbers are never tried the other way round, since both ways might read.
                is_telling = isinstance(first, str) or isinstance(second, str)
                return self._of(first, second) or (self._of(second, first) if is_telling else None)
        return None

    def _of(self, rank: Any, suit: Any) -> Face | None:
        if "joker" in (_plain(rank), _plain(suit)):
            return JOKER
        rank = self._ranks.get(as_json(rank), _RANKS.get(_plain(rank)))
        suit = self._suits.get(as_json(suit), _SUITS.get(_plain(suit)))
        return Face(rank, suit) if rank and suit else None


@lru_cache(maxsize=64)
def reader_for(game: Game[Any]) -> CardReader:
    known = registry_of(game).names
    return CardReader(each for each in known if isinstance(each, type) and issubclass(each, Enum))


def is_a_suits_sign(value: object) -> bool:
    return isinstance(value, str) and not value.isascii() and _plain(value) in _SUITS


def _plain(value: object) -> str:
    """Returns text in lower case, without the marks that say whether a suit's sign is an emoji."""
    return str(value).strip().lower().replace("\ufe0f", "").replace("\ufe0e", "")


def _by_value(
    enums: list[type[Enum]], spellings: Mapping[str, str], telltale: str
) -> dict[bytes, str | None]:
    """Returns what each value means, in the enums that have a member named like `telltale`.

    A meaning is None where a member's name cannot be read, or two enums disagree.
    """
    meanings: dict[bytes, str | None] = {}
    for kind in enums:
        # A name cannot start with a digit, so people write R2 or _2.
        named = {each: spellings.get(re.sub(r"^\D+(?=\d)", "", each.name.lower())) for each in kind}
        found = [*filter(None, named.values())]
        if telltale in found and len(found) * 2 > len(named):
            for each, meaning in named.items():
                value = as_json(each.value)
                meanings[value] = meaning if meanings.get(value, meaning) == meaning else None
    return meanings
