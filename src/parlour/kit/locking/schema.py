"""Writes down the types that saves hold, and tells whether an old save still fits new types."""

import ast
import dis
from collections.abc import Container, Iterable, Iterator
from dataclasses import is_dataclass
from enum import Enum
from itertools import pairwise
from types import FunctionType
from typing import Any, get_type_hints

from msgspec import Struct

from parlour.engine import Game, Payout, Result, registry_of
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
from parlour.engine.saving.values.scalars import Choice
from parlour.engine.saving.values.shape import Shape
from parlour.engine.saving.values.untyped import Untyped

_SCALARS = {"None", "bool", "int", "float", "str"}
_WIDER = {"bool": {"int", "float"}, "int": {"float"}}
_SEQUENCES = {"list", "tuple", "set", "frozenset"}


class Type(Struct, omit_defaults=True):
    fields: dict[str, str] = {}
    required: list[str] = []
    members: list[str] = []
    row: str = ""
    """A named tuple is saved as a plain one."""


Types = dict[str, Type]


def describe_types(game: Game[Any], roots: Container[str]) -> Types:
    """The classes of the given names, and those that their fields mention."""
    registry = registry_of(game)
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
            case Choice():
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


def type_changes(old: Types, new: Types, named: Iterable[str]) -> list[str]:
    """What stops old saves from loading. `named` are the classes that saves call by name."""
    comparison = _Comparison(old, new)
    problems = []
    for name in named:
        if name in new:
            comparison.pairs.append((name, name))
        else:
            problems.append(f"the class {name} is gone or renamed, and saves hold it by name")
    done = set()
    for pair in comparison.pairs:
        if pair not in done:
            done.add(pair)
            problems += comparison.of_classes(*pair)
    return problems


class _Comparison:
    def __init__(self, old: Types, new: Types) -> None:
        self.old, self.new = old, new
        self.pairs: list[tuple[str, str]] = []

    def of_classes(self, old_name: str, name: str) -> Iterator[str]:
        old, new = self.old.get(old_name, Type()), self.new[name]
        gone = [field for field in old.fields if field not in new.fields]
        added = [field for field in new.fields if field not in old.fields]
        if len(gone) == len(added) == 1 and old.fields[gone[0]] == new.fields[added[0]]:
            yield f"the field {name}.{gone[0]} seems to be renamed to {added[0]}"
        else:
            yield from (f"the field {name}.{field} is gone" for field in gone)
            needed = [field for field in added if field in new.required]
            yield from (f"the new field {name}.{field} has no default" for field in needed)
        for field, was in old.fields.items():
            if field in new.fields and not self.fits(_parse(was), _parse(new.fields[field])):
                yield f"the field {name}.{field} was {was}, and is now {new.fields[field]}"
        if old.row and not (new.row and self.fits(_parse(old.row), _parse(new.row))):
            yield f"{name} no longer holds a {old.row}"
        yield from (f"{name}.{each} is gone" for each in old.members if each not in new.members)

    def fits(self, old: ast.expr, new: ast.expr) -> bool:
        olds, news = _alternatives(old), _alternatives(new)
        by_name = _is_tagged(olds)
        if _is_tagged(news) != by_name and not _only_scalars(olds):
            return False
        return all(any(self.fits_one(one, other, by_name) for other in news) for one in olds)

    def fits_one(self, old: ast.expr, new: ast.expr, by_name: bool) -> bool:
        (was, old_parts), (now, new_parts) = _split(old), _split(new)
        if was in self.old and now in self.new and (was == now or not by_name):
            self.pairs.append((was, now))
            return True
        if was == "Literal":
            values = [ast.literal_eval(part) for part in old_parts]
            if now == "Literal":
                return set(values) <= {ast.literal_eval(part) for part in new_parts}
            return all(type(value).__name__ == now for value in values)
        if was != now and not (was in _SEQUENCES and now in _SEQUENCES and not by_name):
            return now in _WIDER.get(was, ()) or (now == "Any" and was in _SCALARS)
        if was == "dict":
            keys = {ast.unparse(parts[0]) for parts in (old_parts, new_parts)}
            if len(keys) > 1 and keys & {"int", "str"}:
                return False  # These keys are saved as a JSON object's names, and others in pairs.
        if now in _SEQUENCES and (now != "tuple" or ast.unparse(new).endswith("...]")):
            return all(self.fits(part, new_parts[0]) for part in old_parts)
        return (
            len(old_parts) == len(new_parts)
            and not ast.unparse(old).endswith("...]")
            and (was == now or now != "tuple")
            and all(map(self.fits, old_parts, new_parts))
        )


def _parse(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _alternatives(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [*_alternatives(node.left), *_alternatives(node.right)]
    return [node]


def _is_tagged(alternatives: list[ast.expr]) -> bool:
    """Whether the members of a union are saved with the names of their types."""
    others = [each for each in alternatives if _split(each)[0] != "None"]
    return len(others) > 1 and not _only_scalars(others)


def _only_scalars(alternatives: list[ast.expr]) -> bool:
    return {_split(each)[0] for each in alternatives} <= {*_SCALARS, "Literal"}


def _split(node: ast.expr) -> tuple[str, list[ast.expr]]:
    if not isinstance(node, ast.Subscript):
        return ast.unparse(node), []
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    return ast.unparse(node.value), [part for part in parts if ast.unparse(part) != "..."]
