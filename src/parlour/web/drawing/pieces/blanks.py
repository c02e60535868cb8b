"""The blanks in a move that each piece of a hand, a grid or a table fills in for itself."""

from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from parlour.web.drawing.pieces.values import defined, refuse


class Blank:
    """A `Blank` is `ITEM`, `INDEX`, `ROW` or `COLUMN`, or a part of one, such as `ITEM.id`.

    Its own members are underscored, so that Jinja takes any plain name for a part.
    """

    __iter__ = None  # Or Python would iterate by `__getitem__`, for ever.

    def __init__(self, name: str, *path: str | int) -> None:
        self._name, self._path = name, path

    def __getitem__(self, part: str | int) -> "Blank":
        return Blank(self._name, *self._path, part)

    def __repr__(self) -> str:
        return ".".join(map(str, (self._name, *self._path)))

    def __str__(self) -> NoReturn:
        refuse(f"{self!r} can only stand in a move, as the whole of a value.")

    def _read(self, values: Mapping[str, Any]) -> Any:
        if self._name not in values:
            refuse(f"This piece has no {self._name} to put in its move.")
        value = values[self._name]
        for part in self._path:
            try:
                value = value[part]
            except (LookupError, TypeError):
                refuse(f"There is no {self!r} in {values[self._name]!r}.")
        return value


ITEM, INDEX, ROW, COLUMN = map(Blank, ("ITEM", "INDEX", "ROW", "COLUMN"))


def filled(move: Any, values: Mapping[str, Any]) -> Any:
    """Returns the move, with each blank replaced by the value of its name."""
    if isinstance(move, Blank):
        return move._read(values)
    if isinstance(move, dict):
        return {name: filled(each, values) for name, each in move.items()}
    if isinstance(move, list | tuple):
        return [filled(each, values) for each in move]
    return defined(move)


def tells(move: Any, cards: list[Any]) -> bool:
    """Whether a move holds `ITEM`, or one of these cards. A number may be only a place."""
    named = [card for card in cards if not isinstance(card, int | None)]
    fields = [each for name, each in (move or {}).items() if name != "type"]
    return any(
        each._name == "ITEM" if isinstance(each, Blank) else each in named
        for field in fields
        for each in _parts_of(field)
    )


def _parts_of(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _parts_of(each)
