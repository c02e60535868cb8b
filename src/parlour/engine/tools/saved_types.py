"""Writes down the types that a game's saves hold, for its lock file."""

import dis
from collections.abc import Container
from dataclasses import is_dataclass
from enum import Enum
from itertools import pairwise
from types import FunctionType
from typing import Any, get_type_hints

from msgspec import Struct

from parlour.engine.rules.chips import Payout, Result
from parlour.engine.rules.game import Game
from parlour.engine.saving.values.catalog import is_declarable, shape_of_class, shape_of_type
from parlour.engine.saving.values.containers import (
    DictShape,
    ListShape,
    RowShape,
    SetShape,
    TupleShape,
)
from parlour.engine.saving.values.objects import DataclassShape
from parlour.engine.saving.values.records import MoveField, OptionalShape, StructShape, UnionShape
from parlour.engine.saving.values.scalars import LiteralShape
from parlour.engine.saving.values.shape import Shape
from parlour.engine.saving.values.untyped import Untyped


class Type(Struct, omit_defaults=True):
    """One class, as far as its saved objects depend on it."""

    fields: dict[str, str] = {}
    required: list[str] = []
    members: list[str] = []
    row: str = ""
    """A named tuple is saved as a plain one."""


Types = dict[str, Type]


def describe_types(game: Game[Any], roots: Container[str]) -> Types:
    """Describes the classes of the given names, and those that their fields mention."""
    registry = game._registry
    own = {*registry.classes.values(), Result, Payout}
    pending = [kind for kind in own if registry.name_of(kind) in roots]

    def text(shape: Shape) -> str:
        kind = next(iter(shape.kinds), None)
        match shape:
            case Untyped():
                return "Any"
            case MoveField():
                return text(shape.inner)
            case OptionalShape():
                return f"{text(shape.inner)} | None"
            case UnionShape():
                return " | ".join(map(text, shape.by_label.values()))
            case LiteralShape():
                return f"Literal[{', '.join(sorted(map(repr, shape.choices)))}]"
            case ListShape() | SetShape():
                return f"{shape.label}[{text(shape.item)}]"
            case TupleShape():
                return f"tuple[{text(shape.item)}, ...]"
            case DictShape():
                return f"dict[{text(shape.key)}, {text(shape.item)}]"
            case RowShape() if kind is tuple:
                return row(shape)
        if kind in own:
            pending.append(kind)
            return registry.name_of(kind)
        return shape.label

    def row(shape: RowShape) -> str:
        return f"tuple[{', '.join(map(text, shape.items)) or '()'}]"

    types = {}
    for kind in pending:
        if (name := registry.name_of(kind)) in types:
            continue
        if kind in game.codecs:
            types[name] = Type()
        elif is_dataclass(kind):
            hints = _hints_of(kind)
            declared = DataclassShape(name, kind)
            texts = {each: text(shape_of_type(hints.get(each, Any))) for each in declared.fields}
            types[name] = Type(texts, declared.required)
        elif not is_declarable(kind):
            attributes = _set_by_init(kind)
            types[name] = Type(dict.fromkeys(attributes, "Any"), attributes)
        elif isinstance(shape := shape_of_class(kind), StructShape):
            required = [name for name, (field, _) in shape.fields.items() if field.required]
            types[name] = Type({name: text(each) for name, each in shape.shapes}, required)
        elif isinstance(shape, RowShape):
            types[name] = Type(row=row(shape))
        elif issubclass(kind, Enum):
            types[name] = Type(members=list(kind.__members__))
    return dict(sorted(types.items()))


def _hints_of(kind: type) -> dict[str, Any]:
    try:
        return get_type_hints(kind)
    except (NameError, TypeError):
        return {}  # Python never reads a dataclass's annotations, so they may be unreadable.


def _set_by_init(kind: type) -> list[str]:
    """The attributes that a plain class gives its objects. A load does not run `__init__`."""
    inits = [vars(base).get("__init__") for base in kind.__mro__]
    return sorted(
        {
            step.argval
            for init in inits
            if isinstance(init, FunctionType) and init.__code__.co_argcount
            for owner, step in pairwise(dis.get_instructions(init))
            # Newer Pythons load two variables with one instruction.
            if step.opname == "STORE_ATTR"
            and owner.argrepr.split(", ")[-1] == init.__code__.co_varnames[0]
        }
    )
