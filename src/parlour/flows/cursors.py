"""Iterators that can be copied and saved, for loops that wait.

Each behaves as CPython's own does when its source changes under it. Their names and fields are
part of the save format.
"""

import enum
import gc
import itertools
from collections import OrderedDict, deque
from collections.abc import Callable
from types import BuiltinFunctionType
from typing import Any, Self

from msgspec import Struct

from parlour.flows.arrangements import PLACES
from parlour.flows.errors import FlowError

DONE = object()


class Cursor(Struct):
    """A `Cursor` is an iterator whose place is held in fields, so that it can be saved."""

    def advance(self) -> Any:
        """Returns the next item, or `DONE`. Compiled loops call this, as `next` is slower."""
        raise NotImplementedError

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if (item := self.advance()) is DONE:
            raise StopIteration
        return item


class SequenceCursor(Cursor):
    """This cursor goes over a list, tuple, range or string, forwards or backwards."""

    items: Any
    index: int = 0
    step: int = 1

    def advance(self) -> Any:
        index = self.index
        if index >= 0:
            try:
                item = self.items[index]
            except IndexError:
                self.index = -1
            else:
                self.index = index + self.step
                return item
        return DONE


class DictCursor(Cursor):
    """This cursor goes over a dict's keys, values or items, as `part` says."""

    mapping: Any
    keys: Any
    """The keys at the start, in the order in which they are visited."""
    part: str
    index: int = 0

    def advance(self) -> Any:
        if len(self.mapping) != len(self.keys):
            raise RuntimeError("dictionary changed size during iteration")
        if self.index == len(self.keys):
            return DONE
        key = self.keys[self.index]
        if key not in self.mapping:
            raise RuntimeError("dictionary keys changed during iteration")
        self.index += 1
        if self.part == "keys":
            return key
        return self.mapping[key] if self.part == "values" else (key, self.mapping[key])


class CountCursor(Cursor):
    """This cursor stands for `itertools.count`."""

    value: Any
    step: Any

    def advance(self) -> Any:
        value = self.value
        self.value = value + self.step
        return value


class CycleCursor(Cursor):
    """This cursor stands for `itertools.cycle`."""

    source: Any
    seen: list[Any] = []
    index: int = 0

    def advance(self) -> Any:
        for item in self.source or ():
            self.seen.append(item)
            return item
        self.source = None
        if not self.seen:
            return DONE
        item = self.seen[self.index]
        self.index = (self.index + 1) % len(self.seen)
        return item


class ZipCursor(Cursor):
    """This cursor stands for `zip`, and with a `CountCursor` for `enumerate`."""

    sources: list[Any]
    strict: bool = False

    def advance(self) -> Any:
        return next(zip(*self.sources, strict=self.strict), DONE)


class ChainCursor(Cursor):
    """This cursor stands for `itertools.chain`."""

    sources: Any
    current: Any = None

    def advance(self) -> Any:
        while True:
            for item in self.current or ():
                return item
            if (source := self.sources.advance()) is DONE:
                return DONE
            self.current = cursor(source)


class DequeCursor(Cursor):
    """This cursor goes over a deque, which must not change meanwhile."""

    items: Any
    at_the_start: tuple[Any, ...]
    index: int = 0

    def advance(self) -> Any:
        if len(self.items) != len(self.at_the_start):
            raise RuntimeError("deque mutated during iteration")
        if tuple(self.items) != self.at_the_start:
            # Python allows `queue[0] = x` and forbids `rotate`, and we cannot tell which it was.
            raise FlowError("A deque changed under a loop that waits. Loop over list(...) of it.")
        if self.index == len(self.items):
            return DONE
        self.index += 1
        return self.items[self.index - 1]


class ArrangementCursor(Cursor):
    """This cursor stands for `product`, `permutations` or `combinations`, as `how` says."""

    how: str
    pools: tuple[tuple[Any, ...], ...]
    """What each place of an item is filled from."""
    index: int = 0

    def advance(self) -> Any:
        places = PLACES[self.how](self.index, [*map(len, self.pools)])
        if places is None:
            return DONE
        self.index += 1
        return tuple(pool[place] for pool, place in zip(self.pools, places, strict=True))


CURSORS = tuple(Cursor.__subclasses__())

DICT_PARTS: dict[type, str] = {
    type(getattr(kind(), part)()): part
    for kind in (dict, OrderedDict)
    for part in ("keys", "values", "items")
}
"""The class of each view of a dict, and the method that gives it."""

_PLAIN_ORDER = [
    kind.__iter__ for kind in (list, tuple, range, str, bytes, dict, OrderedDict, deque)
]


def dict_behind(view: object) -> Any:
    """Returns the dict that a view is of. The view's own `.mapping` is only a proxy."""
    (mapping,) = gc.get_referents(view)
    return mapping


def cursor(iterable: Any, where: str = "") -> Cursor:
    if getattr(type(iterable), "__iter__", None) in _PLAIN_ORDER:
        if isinstance(iterable, dict):
            return DictCursor(iterable, tuple(iterable), "keys")
        if isinstance(iterable, deque):
            return DequeCursor(iterable, tuple(iterable))
        return SequenceCursor(iterable)
    if isinstance(iterable, Cursor):
        return iterable
    if part := DICT_PARTS.get(type(iterable)):
        return DictCursor(mapping := dict_behind(iterable), tuple(mapping), part)
    if isinstance(iterable, enum.EnumMeta):
        return SequenceCursor(tuple(iterable))
    inner = iter(iterable)  # What cannot be iterated at all fails as it would anywhere.
    if inner is not iterable and type(inner) in (type(iter([])), type(iter(()))):
        # An object of the game's own that hands the loop on to a list of its own.
        _, (items,), *place = inner.__reduce__()
        return SequenceCursor(items, *place)
    raise FlowError(
        f"{where}{': ' if where else ''}a loop that waits cannot go over this "
        f"{type(iterable).__name__}, as its place could not be saved. "
        "Wrap it in list(...), or in sorted(...) if it is a set."
    )


def _reversed(iterable: Any) -> Cursor:
    reversed(iterable)  # This raises what Python itself would.
    match cursor(iterable):
        case SequenceCursor(items):
            return SequenceCursor(items, len(items) - 1, -1)
        case DictCursor(mapping, keys, part):
            return DictCursor(mapping, keys[::-1], part)
    raise FlowError(
        f"A loop that waits cannot go over a reversed {type(iterable).__name__}. "
        "Wrap it in list(...)."
    )


def _product(*iterables: Any, repeat: int = 1) -> Cursor:
    itertools.product(repeat=repeat)  # This raises what Python itself would.
    return ArrangementCursor("product", tuple(map(tuple, iterables if repeat else ())) * repeat)


def _picks(how: Any) -> Callable[..., Cursor]:
    def make(iterable: Any, *args: Any, **kwargs: Any) -> Cursor:
        pool = tuple(iterable)
        how((), *args, **kwargs)  # This raises what Python itself would.
        size = next(iter([*args, *kwargs.values()]), None)
        return ArrangementCursor(how.__name__, (pool,) * (len(pool) if size is None else size))

    return make


_MAKERS: dict[Any, Callable[..., Cursor]] = {
    reversed: _reversed,
    enumerate: lambda iterable, start=0: ZipCursor([CountCursor(start, 1), cursor(iterable)]),
    zip: lambda *iterables, strict=False: ZipCursor([*map(cursor, iterables)], bool(strict)),
    itertools.count: lambda start=0, step=1: CountCursor(start, step),
    itertools.cycle: lambda iterable: CycleCursor(cursor(iterable)),
    itertools.chain: lambda *iterables: ChainCursor(cursor(iterables)),
    itertools.chain.from_iterable: lambda iterables: ChainCursor(cursor(iterables)),
    itertools.product: _product,
    itertools.permutations: _picks(itertools.permutations),
    itertools.combinations: _picks(itertools.combinations),
    itertools.combinations_with_replacement: _picks(itertools.combinations_with_replacement),
}
CURSOR_NAMES = frozenset(each.__name__ for each in _MAKERS)


def maker_for(function: object) -> Callable[..., Cursor] | None:
    """Returns the function that makes a cursor in place of calling `function`, if there is one."""
    return _MAKERS.get(function) if isinstance(function, type | BuiltinFunctionType) else None


def iterate(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Calls `function`, or makes the cursor that stands for it."""
    return (maker_for(function) or function)(*args, **kwargs)


def keepable(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Does as `iterate` does, but falls back on Python's own iterator, which cannot be saved."""
    try:
        return iterate(function, *args, **kwargs)
    except FlowError:
        return function(*args, **kwargs)
