"""Iterators that can be copied and saved, for loops that wait.

Each behaves as CPython's own does when its source changes under it. Their names and fields are
part of the save format.
"""

import enum
import gc
import itertools
from collections.abc import Callable
from typing import Any, Self

from msgspec import Struct

from parlour.flows.errors import FlowError


class Cursor(Struct):
    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        raise NotImplementedError


class SequenceCursor(Cursor):
    items: Any
    index: int = 0
    step: int = 1

    def __next__(self) -> Any:
        index = self.index
        if index >= 0:
            try:
                item = self.items[index]
            except IndexError:
                self.index = -1
            else:
                self.index = index + self.step
                return item
        raise StopIteration


class DictCursor(Cursor):
    mapping: Any
    keys: Any
    """The keys at the start, in the order in which they are visited."""
    part: str
    index: int = 0

    def __next__(self) -> Any:
        if len(self.mapping) != len(self.keys):
            raise RuntimeError("dictionary changed size during iteration")
        if self.index == len(self.keys):
            raise StopIteration
        key = self.keys[self.index]
        if key not in self.mapping:
            raise RuntimeError("dictionary keys changed during iteration")
        self.index += 1
        if self.part == "keys":
            return key
        return self.mapping[key] if self.part == "values" else (key, self.mapping[key])


class CountCursor(Cursor):
    value: Any
    step: Any

    def __next__(self) -> Any:
        value = self.value
        self.value = value + self.step
        return value


class CycleCursor(Cursor):
    source: Any
    seen: list[Any] = []
    index: int = 0

    def __next__(self) -> Any:
        for item in self.source or ():
            self.seen.append(item)
            return item
        self.source = None
        if not self.seen:
            raise StopIteration
        item = self.seen[self.index]
        self.index = (self.index + 1) % len(self.seen)
        return item


class ZipCursor(Cursor):
    sources: list[Any]
    strict: bool = False

    def __next__(self) -> Any:
        return next(zip(*self.sources, strict=self.strict))


CURSORS = (SequenceCursor, DictCursor, CountCursor, CycleCursor, ZipCursor)

_DICT_PARTS: dict[type, str] = {
    type({}.keys()): "keys",
    type({}.values()): "values",
    type({}.items()): "items",
}


def cursor(iterable: Any, where: str = "") -> Cursor:
    if isinstance(iterable, list | tuple | range | str | bytes):
        return SequenceCursor(iterable)
    if isinstance(iterable, Cursor):
        return iterable
    if isinstance(iterable, dict):
        return DictCursor(iterable, tuple(iterable), "keys")
    if part := _DICT_PARTS.get(type(iterable)):
        # A view's `.mapping` is a proxy, but the cursor must alias the dict itself.
        (mapping,) = gc.get_referents(iterable)
        return DictCursor(mapping, tuple(mapping), part)
    if isinstance(iterable, enum.EnumMeta):
        return SequenceCursor(tuple(iterable))
    iter(iterable)  # What cannot be iterated at all fails as it would anywhere.
    raise FlowError(
        f"{where}{': ' if where else ''}a loop that waits cannot go over a "
        f"{type(iterable).__name__}, as its place could not be saved. "
        "Wrap it in list(...), or in sorted(...) if it is a set."
    )


def _reversed(iterable: Any) -> Cursor:
    reversed(iterable)  # Fails as it would anywhere.
    match cursor(iterable):
        case SequenceCursor(items):
            return SequenceCursor(items, len(items) - 1, -1)
        case DictCursor(mapping, keys, part):
            return DictCursor(mapping, keys[::-1], part)
    raise TypeError(f"{type(iterable).__name__!r} object is not reversible")


CURSOR_MAKERS: dict[Any, Callable[..., Cursor]] = {
    reversed: _reversed,
    enumerate: lambda iterable, start=0: ZipCursor([CountCursor(start, 1), cursor(iterable)]),
    zip: lambda *iterables, strict=False: ZipCursor([*map(cursor, iterables)], bool(strict)),
    itertools.count: lambda start=0, step=1: CountCursor(start, step),
    itertools.cycle: lambda iterable: CycleCursor(cursor(iterable)),
}


def iterate(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Calls `function`, or makes the cursor that stands for it."""
    maker = CURSOR_MAKERS.get(function, function) if isinstance(function, type) else function
    return maker(*args, **kwargs)
