"""Draws a view, or a wait's data, for `parlour play`."""

from collections.abc import Collection
from typing import Any

from rich.table import Table

from parlour.wording import Wording, item_name, label

_LONGEST_COLUMN = 6
"""More short items than this stand side by side, under their numbers."""


class ViewDrawer:
    """A `ViewDrawer` lays out plain data for the terminal, as tables and lines."""

    def __init__(self, wording: Wording, numbers: Collection[int] | None = None) -> None:
        """Takes the `numbers` that the seat's moves accept, or None if its moves take no number.

        A list that those numbers could index is drawn numbered, however short its items are.
        """
        self._wording, self._numbers = wording, numbers

    def drawn(self, value: Any, name: object = "", depth: int = 0) -> Table | str:
        """Draws a value's first two levels as a table, and the rest in line."""
        if own_name := self._wording.name_of(value):
            return own_name
        if isinstance(value, list | tuple):
            texts = [self.inline(each, item_name(name)) for each in value]
            are_words = not any(" " in text for text in texts)
            are_long = any(len(text) > 4 for text in texts)
            if are_words and self._numbers is None:
                return "  ".join(texts)
            if self._is_indexed(value) and not are_long and len(value) > _LONGEST_COLUMN:
                return _side_by_side(texts)
            if self._is_indexed(value) or are_long:
                items = (self.drawn(each, item_name(name), depth + 1) for each in value)
                is_deep = depth > 1 and not self._is_indexed(value)
                return "  ".join(texts) if is_deep else _rows(dict(enumerate(items)))
        kinds = {*map(type, value.values())} if isinstance(value, dict) else None
        if kinds is None or (depth and kinds == {int}) or (depth > 1 and kinds != {str}):
            return self.inline(value, name)
        return _rows({key: self.drawn(each, key, depth + 1) for key, each in value.items()})

    def inline(self, value: Any, name: object = "") -> str:
        if own_name := self._wording.name_of(value):
            return own_name
        if isinstance(value, dict):
            shown = {key: each for key, each in value.items() if self._says_something(each, key)}
            return "(" + ", ".join(f"{key} {self.inline(x, key)}" for key, x in shown.items()) + ")"
        if isinstance(value, list | tuple):
            return "  ".join(self.inline(each, item_name(name)) for each in value)
        return "·" if value is None else self._wording.value(value, name)

    def _says_something(self, value: Any, name: object) -> bool:
        return value not in (0, None, [], (), {}) or self._wording.is_seat(value, name)

    def _is_indexed(self, items: list[Any] | tuple[Any, ...]) -> bool:
        """Whether moves name these items by their places. They may name numbers directly."""
        if not self._numbers or all(type(each) in (int, float) for each in items):
            return False
        return all(0 <= number < len(items) for number in self._numbers)


def _rows(cells: dict[Any, Table | str]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim")
    for name, cell in cells.items():
        grid.add_row(label(name), cell)
    return grid


def _side_by_side(texts: list[str], across: int = 10) -> Table:
    grid = Table.grid(padding=(0, 2))
    for start in range(0, len(texts), across):
        row = texts[start : start + across]
        grid.add_row(*map(str, range(start, start + len(row))), style="dim")
        grid.add_row(*row)
    return grid
