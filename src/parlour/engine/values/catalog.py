"""Finds the shape of a declared type, or of a value that has none, such as a flow's local."""

import threading
import types
import typing
from collections import Counter
from collections.abc import Callable
from enum import Enum
from functools import reduce
from operator import or_
from types import FunctionType
from typing import Annotated, Any, Literal, get_args, get_origin

from msgspec import Struct, structs

from parlour.engine.values.containers import DictShape, ListShape, RowShape, SetShape, TupleShape
from parlour.engine.values.records import (
    OptionalShape,
    StructShape,
    UnionShape,
    dump_tagged,
    load_tagged,
)
from parlour.engine.values.scalars import CONVERTED, JSON_SCALARS, Choice, JsonScalar, enum_shape
from parlour.engine.values.shape import ByClass, JsonPath, Memo, Misfit, Naming, Shape, Walk
from parlour.flows.errors import FlowError
from parlour.flows.runtime import UNBOUND, Flow

_ANY_SCALAR = JsonScalar("scalar", *JSON_SCALARS)
_SCALAR_KINDS = _ANY_SCALAR.kinds
_UNIONS = (types.UnionType, type(typing.Union[int, str]))  # noqa: UP007


class Untyped(Shape):
    """Goes by the value's own class, and names that class in the save."""

    frozen = False

    def quick_test(self, value: str, name: Naming) -> str:
        return f"type({value}) in {name(ALWAYS_FIT)}"

    def quick_test_of_each(self, values: str, name: Naming) -> str:
        return f"{name(ALWAYS_FIT.issuperset)}(map(type, {values}))"

    def copying(self, value: str, name: Naming) -> str:
        copied = f"{name(COPIERS)}[type({value})]({value}, memo)"
        return f"{value} if type({value}) in {name(FROZEN_KINDS)} else {copied}"

    def verify(self, value: Any, walk: Walk) -> None:
        kind = type(value)
        if kind in ALWAYS_FIT or value is UNBOUND:
            return
        if kind in walk.registry.names:
            walk.registry.verifiers[kind](value, walk)
            return
        if kind in _UNIONS:
            for member in get_args(value):
                walk.registry.name_of(member)
            return
        if _is_saved_by_name(value):
            walk.registry.name_of(value)
            return
        if kind not in _BUILT_IN:
            if not is_declarable(kind):
                raise Misfit(f"holds {kind.__name__}, which cannot be saved. {_advice(value)}")
            walk.registry.name_of(kind)
        shape_of_class(kind).verify(value, walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        kind = type(value)
        return value if kind in FROZEN_KINDS else COPIERS[kind](value, memo)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        kind = type(value)
        if kind in _SCALAR_KINDS:
            return _ANY_SCALAR.dump(value, path, walk)
        if id(value) in walk.seen:
            return {"$ref": walk.seen[id(value)]}
        if tag := walk.registry.names.get(kind):
            return dump_tagged(tag, shape_of_class(kind), value, path, walk)
        if value is UNBOUND:
            return {"$unbound": True}
        if kind in _UNIONS:
            return {"$union": [*map(walk.registry.name_of, get_args(value))]}
        if _is_saved_by_name(value):
            sort = "$flow" if kind is Flow else "$function" if kind is FunctionType else "$class"
            return {sort: walk.registry.name_of(value)}
        if kind is list:
            return _BUILT_IN[list].dump(value, path, walk)
        tag = kind.__name__ if kind in _BUILT_IN else walk.registry.name_of(kind)
        return dump_tagged(tag, shape_of_class(kind), value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        if type(node) in (dict, list) and id(node) in walk.seen:
            return walk.seen[id(node)]
        match node:
            case list():
                return _BUILT_IN[list].load(node, walk)
            case {"$type": str(tag)}:
                kind = _BY_TAG.get(tag) or walk.registry.class_named(tag)
                return load_tagged(shape_of_class(kind), node, walk)
            case {"$flow": str(name)}:
                return walk.registry.flow_named(name)
            case {"$class": str(name)}:
                return walk.registry.class_named(name)
            case {"$function": str(name)}:
                return walk.registry.function_named(name)
            case {"$union": list(names)}:
                return reduce(or_, map(walk.registry.class_named, names))
            case {"$unbound": True}:
                return UNBOUND
        return _ANY_SCALAR.load(node, walk)


class UntypedKey(Untyped):
    """A dict's key or a set's member. These are never copied, so they must not change."""

    def verify(self, value: Any, walk: Walk) -> None:
        super().verify(value, walk)
        if not is_frozen(value):
            raise Misfit(f"holds {type(value).__name__}, which is not frozen")


UNTYPED = Untyped("any value")
_KEY = UntypedKey("any frozen value")
_INT_KEY = JsonScalar("int", int)

_BUILT_IN: dict[type, Shape] = {
    **CONVERTED,
    list: ListShape(UNTYPED),
    tuple: TupleShape(UNTYPED),
    set: SetShape(set, _KEY),
    frozenset: SetShape(frozenset, _KEY),
    dict: DictShape(dict, _KEY, UNTYPED),
    Counter: DictShape(Counter, _KEY, UNTYPED),
}
_BY_TAG = {kind.__name__: kind for kind in _BUILT_IN}
RESERVED_NAMES = frozenset(_BY_TAG)

_shapes: dict[type, Shape] = {**JSON_SCALARS, **_BUILT_IN}
ALWAYS_FIT = frozenset(kind for kind, shape in _shapes.items() if shape.simple)
FROZEN_KINDS = {kind for kind, shape in _shapes.items() if shape.frozen}
"""It grows as a game's classes are met."""
_unfinished: dict[type, Shape] = {}
_building = threading.RLock()


def _copier(kind: type) -> Callable[[Any, Memo], Any]:
    if kind in _shapes or is_declarable(kind):
        return shape_of_class(kind).copy
    return lambda value, _: value


COPIERS = ByClass(_copier)


def is_declarable(kind: type) -> bool:
    """Whether `kind` is one of the sorts of class that a game may define and save."""
    return issubclass(kind, Struct | Enum) or (issubclass(kind, tuple) and hasattr(kind, "_make"))


def is_frozen(value: Any) -> bool:
    """Whether nothing in a verified value can ever change."""
    kind = type(value)
    if kind in FROZEN_KINDS:
        return True
    if kind is tuple:
        return all(map(is_frozen, value))
    if value is UNBOUND or kind in _UNIONS or _is_saved_by_name(value):
        return True
    return shape_of_class(kind).frozen


def _is_saved_by_name(value: object) -> bool:
    if type(value) is FunctionType:
        return "<" not in value.__qualname__  # Not a lambda, and not a closure.
    return isinstance(value, (Flow, type))


def shape_of_class(kind: type) -> Shape:
    if shape := _shapes.get(kind):
        return shape
    # Other threads must not see a struct whose fields are still being worked out.
    with _building:
        if kind in _unfinished:
            return _unfinished[kind]
        outermost = not _unfinished
        try:
            _unfinished[kind] = UNTYPED
            shape = _unfinished[kind] = _build(kind)
            if outermost:
                _shapes.update(_unfinished)
                FROZEN_KINDS.update(each for each in _unfinished if _shapes[each].frozen)
            return shape
        except NameError as error:
            raise FlowError(
                f"The fields of {kind.__name__} mention a type that cannot be found ({error}). "
                "Define a game's types at the top of a module."
            ) from None
        finally:
            if outermost:
                _unfinished.clear()


def _build(kind: type) -> Shape:
    if issubclass(kind, Enum):
        return enum_shape(kind)
    if issubclass(kind, Struct):
        shape = _unfinished[kind] = StructShape(kind)
        shape.describe([(field, shape_of_type(field.type)) for field in structs.fields(kind)])
        return shape
    hints = typing.get_type_hints(kind)
    return RowShape(kind, [shape_of_type(hints.get(name, Any)) for name in vars(kind)["_fields"]])


def shape_of_type(hint: Any, aliases: tuple[Any, ...] = ()) -> Shape:
    def inner(argument: Any) -> Shape:
        return shape_of_type(argument, aliases)

    def key(argument: Any) -> Shape:
        shape = inner(argument)
        return _INT_KEY if shape is JSON_SCALARS[int] else shape if shape.frozen else _KEY

    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated or origin is typing.Final:
        return inner(args[0])
    if hasattr(hint, "__supertype__"):
        return inner(hint.__supertype__)
    if type(hint).__name__ == "TypeAliasType":
        return UNTYPED if hint in aliases else shape_of_type(hint.__value__, (*aliases, hint))
    if origin is Literal and _SCALAR_KINDS.issuperset(map(type, args)):
        return Choice(args)
    if origin is typing.Union or origin is types.UnionType:
        return _union([inner(argument) for argument in args])
    if args and origin is list:
        return ListShape(inner(args[0]))
    if args and origin is tuple:
        return (
            TupleShape(inner(args[0])) if args[-1] is ... else RowShape(tuple, [*map(inner, args)])
        )
    if args and origin in (set, frozenset):
        return SetShape(origin, key(args[0]))
    if args and origin in (dict, Counter):
        return DictShape(origin, key(args[0]), inner(args[1] if origin is dict else int))
    kind = type(None) if hint is None else origin or hint
    if isinstance(kind, type) and (kind in _shapes or is_declarable(kind)):
        return shape_of_class(kind)
    return UNTYPED


def _union(members: list[Shape]) -> Shape:
    if UNTYPED in members:
        return UNTYPED
    kinds = [kind for member in members for kind in member.kinds]
    if all(type(member) is JsonScalar for member in members):
        return JsonScalar(" | ".join(member.label for member in members), *kinds)
    others = [member for member in members if member is not JSON_SCALARS[type(None)]]
    if len(others) == 1:
        return OptionalShape(others[0])
    labels = {member.label for member in members}
    distinct = len(set(kinds)) == len(kinds) and len(labels) == len(members)
    return UnionShape(members) if distinct else UNTYPED


_ADVICE = {
    "cycle": "Loop over it directly, as in `for seat in cycle(seats)`",
    "count": "Loop over it directly, as in `for turn in count()`",
    "Rng": "Ask the state for its `rng` each time",
    "Clock": "Ask the state for its `clock` each time",
    "Field": "A Struct takes `msgspec.field`, not that of dataclasses",
}


def _advice(value: object) -> str:
    if advice := _ADVICE.get(type(value).__name__):
        return advice
    if hasattr(value, "__next__"):
        return "Turn a generator or an iterator into a list before the wait"
    if callable(value):
        return "Write a lambda inside the wait's arguments, or a function at the top of the module"
    return "Use lists, dicts, sets, tuples, enums and msgspec Structs"
