"""Says which moves count as the same one, and what it is called."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import msgspec

from parlour.engine import Move, as_json, tag_of
from parlour.engine.tools import takes_a_drawing
from parlour.wording import Wording, words

MOST_OF_A_TYPE = 400
"""How many moves of one type are told apart at one wait. The rest are counted together."""

Name = tuple[str, str, str]
"""A move's wait, its type and its words."""

_THINGS = {"card", "cards", "tile", "piece", "unit", "item", "spell", "role", "building"}
_PLACES = {"slot", "index", "idx", "position", "pos", "hand_index", "card_index"}
_REMEMBERED = 4096
_WORDING = Wording({})


def words_for(move: Move) -> str:
    """Gives what an author would call a move: the card, say, and not its slot or its payment."""
    if takes_a_drawing(type(move)):
        return words(tag_of(type(move)))
    return _words_for(as_json(move))


@lru_cache(maxsize=_REMEMBERED)
def _words_for(text: bytes) -> str:
    fields: dict[str, Any] = msgspec.json.decode(text)
    kind = fields.pop("type")
    meant = fields.keys() & _THINGS or fields.keys() - _PLACES or fields.keys()
    said = _WORDING.move({"type": kind} | {name: fields[name] for name in fields if name in meant})
    return said if len(said) <= 120 else f"{said[:119]}…"


def the_rest(wait: str, kind: str) -> Name:
    return wait, kind, f"{words(kind)} (all others)"


class Numbering:
    """A `Numbering` gives each different move in one batch a small number, to count it by."""

    def __init__(self) -> None:
        self.names: list[Name] = []
        self.at = _Waits(self)
        """For each wait, a mapping from a move that can be hashed to its number."""
        self._numbers: dict[Name, int] = {}
        self._sizes: Counter[tuple[str, str]] = Counter()

    def number(self, wait: str, move: Move, lumped: Collection[str] = ()) -> int:
        """Gives a move's number. Moves of a type in `lumped` all have the same."""
        kind = tag_of(type(move))
        name = wait, kind, words(kind) if kind in lumped else words_for(move)
        if name not in self._numbers and self._sizes[wait, kind] >= MOST_OF_A_TYPE:
            name = the_rest(wait, kind)
        if name not in self._numbers:
            self._numbers[name] = len(self.names)
            self._sizes[wait, kind] += 1
            self.names.append(name)
        return self._numbers[name]


class _AtAWait(dict[Move, int]):
    def __init__(self, numbering: Numbering, wait: str) -> None:
        self._numbering, self._wait = numbering, wait

    def __missing__(self, move: Move) -> int:
        if len(self) > _REMEMBERED:
            self.clear()
        number = self[move] = self._numbering.number(self._wait, move)
        return number


class _Waits(dict[str, _AtAWait]):
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering

    def __missing__(self, wait: str) -> _AtAWait:
        moves = self[wait] = _AtAWait(self._numbering, wait)
        return moves
