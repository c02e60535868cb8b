"""The values that a type allows, where they can be counted."""

from collections.abc import Sequence
from enum import Flag
from itertools import product
from math import prod
from typing import Any

from msgspec import inspect

MOST_COMBINED = 10_000
"""A union, tuple or Struct with more values than this is not spelt out."""


def bare(kind: inspect.Type) -> inspect.Type:
    """Without the titles and descriptions round it."""
    return bare(kind.type) if isinstance(kind, inspect.Metadata) else kind


def values_of(kind: inspect.Type, within: tuple[type, ...] = ()) -> Sequence[Any] | None:
    """Every value of a type, in a fixed order. A bounded `int` gives a range, of any length."""
    match kind := bare(kind):
        case inspect.NoneType():
            return (None,)
        case inspect.BoolType():
            return (False, True)
        case inspect.LiteralType(values=values):
            return values
        case inspect.EnumType(cls=members) if not issubclass(members, Flag):
            return tuple(members)
        case inspect.IntType():
            return _range_of(kind)
        case inspect.UnionType(types=types) if parts := _of_each(types, within):
            return [value for part in parts for value in part]
        case inspect.TupleType(item_types=types) if parts := _of_each(types, within):
            return [*product(*parts)]
        case inspect.StructType() | inspect.DataclassType() | inspect.NamedTupleType():
            if kind.cls in within:
                return None
            names = [field.name for field in kind.fields]
            parts = _of_each([field.type for field in kind.fields], (*within, kind.cls))
            if parts is not None:
                return [kind.cls(**dict(zip(names, row, strict=True))) for row in product(*parts)]
    return None


def few_values(kind: inspect.Type) -> Sequence[Any] | None:
    """As `values_of`, but None if they are too many to spell out."""
    values = values_of(kind)
    return values if values and count_of(values) <= MOST_COMBINED else None


def count_of(values: Sequence[Any]) -> int:
    """As `len`, which overflows on a long range."""
    if isinstance(values, range) and values:
        return (values[-1] - values[0]) // values.step + 1
    return len(values)


def _range_of(kind: inspect.IntType) -> range | None:
    low = kind.ge if kind.gt is None else kind.gt + 1
    high = kind.le if kind.lt is None else kind.lt - 1
    if low is None or high is None:
        return None
    step = kind.multiple_of or 1
    return range(low + -low % step, high + 1, step)


def _of_each(kinds: Sequence[inspect.Type], within: tuple[type, ...]) -> list[Sequence[Any]] | None:
    parts = [values for kind in kinds if (values := values_of(kind, within))]
    is_small = len(parts) == len(kinds) and prod(map(count_of, parts)) <= MOST_COMBINED
    return parts if is_small else None
