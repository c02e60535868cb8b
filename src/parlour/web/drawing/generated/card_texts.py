"""Finds what a card costs and says, for the button of a move that only names it."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct

from parlour.wording import Wording

_COSTS, _TEXTS = ("cost", "price"), ("text", "description", "effect")


class CardText(Struct):
    """A `CardText` is what a card costs and says, in words. Either may be empty."""

    cost: str
    text: str


class CardTexts:
    """`CardTexts` looks cards up by name, in what the seat is sent and nowhere else."""

    def __init__(self, seen: Any, wording: Wording) -> None:
        self._seen, self._wording = seen, wording

    def of(self, name: Any) -> CardText | None:
        """Returns what the cards of this name agree on. One copy may say more than another."""
        cards = self._by_name.get(name, []) if isinstance(name, str) else []
        cost, text = self._agreed(cards, _COSTS), self._agreed(cards, _TEXTS)
        return CardText(cost, text) if cost or text else None

    def in_move(self, fields: Mapping[str, Any]) -> CardText | None:
        """Returns the text of the card that a move names, unless it names several."""
        found = [*filter(None, map(self.of, fields.values()))]
        return found[0] if len(found) == 1 else None

    @cached_property
    def _by_name(self) -> dict[str, list[dict[Any, Any]]]:
        found: dict[str, list[dict[Any, Any]]] = {}
        for key, record in _records_in(self._seen):
            names = [record[field] for field in ("name", "id") if field in record] or [key]
            for name in names:
                if isinstance(name, str):
                    found.setdefault(name, []).append(record)
        return found

    def _agreed(self, cards: list[dict[Any, Any]], fields: tuple[str, ...]) -> str:
        given = [card.get(field) for card in cards for field in fields]
        said = {self._wording.value(each) for each in given if each not in (None, "")}
        return said.pop() if len(said) == 1 else ""


def _records_in(value: Any, key: object = None) -> Iterator[tuple[object, dict[Any, Any]]]:
    """Gives each dict in a value, with the key that it lies under."""
    if isinstance(value, dict):
        yield key, value
        for name, each in value.items():
            yield from _records_in(each, name)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _records_in(each)
