"""Turns a view into numbers from 0 to 1, by its declared type."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct, inspect

from parlour.engine import Drawing, as_json
from parlour.learning.bounds import bare, count_of, few_values, values_of

MOST_FLAGGED = 12
"""A longer range than this is one number, and not a flag for each value."""


class Unbounded(Exception):
    """Its argument says which place in the view has no fixed size."""


class VectorLayout(Struct, frozen=True):
    size: int
    numbers: Callable[[Any], list[float]]
    """Takes a value that is known to fit the type."""


def layout_of(kind: inspect.Type, place: str, within: tuple[type, ...] = ()) -> VectorLayout:
    def inner(kind: inspect.Type, suffix: str) -> VectorLayout:
        return layout_of(kind, place + suffix, within)

    match kind := bare(kind):
        case inspect.StructType() if kind.cls is Drawing:
            raise Unbounded(f"`{place}` is a Drawing, which has no fixed size")
        case inspect.NoneType():
            return VectorLayout(0, lambda _: [])
        case inspect.BoolType():
            return VectorLayout(1, lambda value: [value])
        case inspect.IntType() | inspect.LiteralType() | inspect.EnumType() if values := values_of(
            kind
        ):
            if isinstance(values, range) and count_of(values) > MOST_FLAGGED:
                return _scaled(values[0], values[-1])
            return VectorLayout(len(values), lambda value: [value == each for each in values])
        case inspect.FloatType():
            low = kind.ge if kind.gt is None else kind.gt
            high = kind.le if kind.lt is None else kind.lt
            if low is not None and high is not None:
                return _scaled(low, high)
        case inspect.UnionType(types=types):
            return _either([(_test_for(each), inner(each, "")) for each in map(bare, types)])
        case inspect.TupleType(item_types=types):
            return _in_a_row([inner(each, f"[{at}]") for at, each in enumerate(types)], list)
        case inspect.SetType() | inspect.FrozenSetType() if members := few_values(kind.item_type):
            return VectorLayout(len(members), lambda value: [each in value for each in members])
        case inspect.ListType() | inspect.VarTupleType() if (most := kind.max_length) is not None:
            item = inner(kind.item_type, "[]")
            slot = item if kind.min_length == most else _if_present(item)
            return _in_a_row([slot] * most, lambda value: [*value, *[_ABSENT] * most][:most])
        case inspect.DictType() if keys := few_values(kind.key_type):
            slots = [_if_present(inner(kind.value_type, "[]"))] * len(keys)
            return _in_a_row(slots, lambda value: [value.get(key, _ABSENT) for key in keys])
        case (
            inspect.StructType()
            | inspect.DataclassType()
            | inspect.NamedTupleType()
            | inspect.TypedDictType()
        ) if kind.cls not in within:
            within = (*within, kind.cls)
            names = [field.name for field in kind.fields]
            parts = [inner(field.type, f".{field.name}") for field in kind.fields]
            if not isinstance(kind, inspect.TypedDictType):
                return _in_a_row(parts, lambda value: [getattr(value, name) for name in names])
            fields = zip(kind.fields, parts, strict=True)
            parts = [part if field.required else _if_present(part) for field, part in fields]
            return _in_a_row(parts, lambda value: [value.get(name, _ABSENT) for name in names])
    raise Unbounded(f"there are no bounds on `{place}`")


_ABSENT = object()


def _scaled(low: float, high: float) -> VectorLayout:
    return VectorLayout(1, lambda value: [(value - low) / (high - low or 1)])


def _in_a_row(parts: list[VectorLayout], split: Callable[[Any], list[Any]]) -> VectorLayout:
    def numbers(value: Any) -> list[float]:
        pairs = zip(parts, split(value), strict=True)
        return [number for part, each in pairs for number in part.numbers(each)]

    return VectorLayout(sum(part.size for part in parts), numbers)


def _if_present(part: VectorLayout) -> VectorLayout:
    return _either([(lambda value: value is not _ABSENT, part)])


def _either(members: list[tuple[Callable[[Any], bool], VectorLayout]]) -> VectorLayout:
    """For each member a flag, and then its numbers. Those of the others are zero."""

    def numbers(value: Any) -> list[float]:
        row: list[float] = []
        for is_it, part in members:
            row += [1, *part.numbers(value)] if is_it(value) else [0] * (1 + part.size)
        return row

    return VectorLayout(sum(1 + part.size for _, part in members), numbers)


def _test_for(kind: inspect.Type) -> Callable[[Any], bool]:
    """Tells a union's member from the others. msgspec allows only one that is like an array."""
    match kind:
        case inspect.LiteralType(values=values):
            texts = set(map(as_json, values))
            return lambda value: as_json(value) in texts
        case inspect.DictType() | inspect.TypedDictType():
            return lambda value: isinstance(value, Mapping)
        case inspect.CollectionType() | inspect.TupleType():
            return lambda value: isinstance(value, list | tuple | set | frozenset)
    exact = getattr(kind, "cls", None) or _SCALARS.get(type(kind))
    return lambda value: type(value) is exact


_SCALARS = {
    inspect.NoneType: type(None),
    inspect.BoolType: bool,
    inspect.IntType: int,
    inspect.FloatType: float,
}
