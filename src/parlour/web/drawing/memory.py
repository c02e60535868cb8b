"""The memory of drawn parts, which all pages share. It has a fixed size."""

import marshal
from itertools import count
from typing import Any

from parlour.engine import READER

_MOST_BYTES = 3 * 2**20
"""The most that each of the memory's two generations may hold."""
_ENTRY_BYTES = 150
_MARSHAL_VERSION = 2
"""The last version that writes equal values alike, even if they share parts differently."""

new_part = count(1).__next__
"""Gives a number for a part, which no other has had."""


def key_of(part: int, inputs: Any) -> bytes:
    """Gives the key of a part's drawing. Raises `ValueError` unless the inputs are plain data.

    Two pages share a drawing exactly when their keys are equal. So whatever else a drawing comes
    to depend on, as it does on the reader's language, must be added here.
    """
    # Unlike JSON or `==`, it tells 1 from True, and refuses `Markup` and any other class.
    return marshal.dumps((part, READER.get().key, inputs), _MARSHAL_VERSION)


class Memory(dict[bytes, Any]):
    """`memory[key]` gives a drawing, or None. When it is full, what has gone unused is dropped."""

    def __init__(self) -> None:
        self._older: dict[bytes, Any] = {}
        self._size = 0

    def __missing__(self, key: bytes) -> Any:
        if (drawing := self._older.pop(key, None)) is not None:
            self.keep(key, drawing)
        return drawing

    def keep(self, key: bytes, drawing: str) -> None:
        size = _ENTRY_BYTES + len(key) + drawing.__sizeof__()
        if size > _MOST_BYTES:
            return
        if self._size + size > _MOST_BYTES:
            self._older, self._size = dict(self), 0
            self.clear()
        self[key] = drawing
        self._size += size

    def forget(self) -> None:
        self._older, self._size = {}, 0
        self.clear()


memory = Memory()
