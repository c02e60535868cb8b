"""Finds the shape of a declared type."""

import threading
import types
import typing
from collections import Counter
from enum import Enum
from typing import Annotated, Any, Literal, get_args, get_origin

from msgspec import Struct, structs

from parlour.engine.rules.drawing import Drawing
from parlour.engine.rules.messages import Move
from parlour.engine.rules.text import Text
from parlour.engine.saving.values.containers import (
    DictShape,
    ListShape,
    RowShape,
    SetShape,
    TupleShape,
)
from parlour.engine.saving.values.records import MoveField, OptionalShape, StructShape, UnionShape
from parlour.engine.saving.values.scalars import (
    CONVERTED,
    JSON_SCALARS,
    DrawingShape,
    JsonScalar,
    LiteralShape,
    TextShape,
    enum_shape,
)
from parlour.engine.saving.values.shape import Shape
from parlour.engine.saving.values.untyped import ANY_SCALAR, FROZEN_KINDS, UNTYPED
from parlour.flows.errors import FlowError

_INT_KEY = JsonScalar("int", int)

BUILT_IN: dict[type, Shape] = {
    **CONVERTED,
    list: ListShape(UNTYPED),
    tuple: TupleShape(UNTYPED),
    set: SetShape(set, UNTYPED),
    frozenset: SetShape(frozenset, UNTYPED),
    dict: DictShape(dict, UNTYPED, UNTYPED),
    Counter: DictShape(Counter, UNTYPED, UNTYPED),
}

_shapes: dict[type, Shape] = {
    **JSON_SCALARS,
    **BUILT_IN,
    Drawing: DrawingShape(),
    Text: TextShape(),
}
_unfinished: dict[type, Shape] = {}
_building = threading.RLock()


def is_declarable(kind: type) -> bool:
    """Whether `kind` is a Struct, an enum or a named tuple, whose declared types are enforced."""
    return issubclass(kind, Struct | Enum) or (issubclass(kind, tuple) and hasattr(kind, "_make"))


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
        except TypeError as error:
            raise FlowError(
                f"A field of {kind.__name__} has a type that this Python cannot read: {error}."
            ) from None
        finally:
            if outermost:
                _unfinished.clear()


def _build(kind: type) -> Shape:
    if issubclass(kind, Enum):
        return enum_shape(kind)
    if issubclass(kind, Struct):
        shape = _unfinished[kind] = StructShape(kind)
        fields = [(field, shape_of_type(field.type)) for field in structs.fields(kind)]
        if issubclass(kind, Move):
            fields = [(field, MoveField(each)) for field, each in fields]
        shape.describe(fields)
        return shape
    hints = typing.get_type_hints(kind)
    return RowShape(kind, [shape_of_type(hints.get(name, Any)) for name in vars(kind)["_fields"]])


def shape_of_type(hint: Any, aliases: tuple[Any, ...] = ()) -> Shape:
    def inner(argument: Any) -> Shape:
        return shape_of_type(argument, aliases)

    def key(argument: Any) -> Shape:
        shape = inner(argument)
        return _INT_KEY if shape is JSON_SCALARS[int] else shape if shape.frozen else UNTYPED

    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated or origin is typing.Final:
        return inner(args[0])
    if hasattr(hint, "__supertype__"):
        return inner(hint.__supertype__)
    if type(hint).__name__ == "TypeAliasType":
        return UNTYPED if hint in aliases else shape_of_type(hint.__value__, (*aliases, hint))
    if origin is Literal and ANY_SCALAR.kinds.issuperset(map(type, args)):
        return LiteralShape(args)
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
