"""Reads the declared types of a move's fields, and keeps `Text` out of what clients send."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from msgspec import inspect

from parlour.engine.rules.text import Text
from parlour.flows.errors import FlowError

WHY_NO_TEXT = (
    "A Text differs for each reader, so nobody could send it back. "
    "Use a plain str or an enum there, and translate it on the board."
)
_TEXT_FIELDS = WeakKeyDictionary[type, str | None]()


def alternatives(kind: inspect.Type) -> Iterator[inspect.Type]:
    """Yields a type without its metadata, or each member of a union."""
    if isinstance(kind, inspect.Metadata):
        yield from alternatives(kind.type)
    elif isinstance(kind, inspect.UnionType):
        for member in kind.types:
            yield from alternatives(member)
    else:
        yield kind


def is_counts(kind: inspect.Type) -> bool:
    """Whether a type is a dict whose values may be whole numbers."""
    return isinstance(kind, inspect.DictType) and any(
        isinstance(each, inspect.IntType | inspect.AnyType)
        for each in alternatives(kind.value_type)
    )


def types_within(kind: type) -> Iterator[tuple[str, inspect.Type]]:
    """Yields each type in a class's fields, at any depth, with the JSON name of its field."""
    pending: list[tuple[str, Any]] = []
    seen: set[int] = set()
    with suppress(NameError, TypeError):  # Such a class is reported where it is used.
        pending.append(("", inspect.type_info(kind)))
    for name, given in pending:
        for each in alternatives(given):
            yield name, each
            if id(each) not in seen:
                seen.add(id(each))
                pending += [
                    (field.encode_name, field.type) for field in getattr(each, "fields", ())
                ]
                parts = [getattr(each, x, None) for x in ("item_type", "key_type", "value_type")]
                pending += [(name, x) for x in (*parts, *getattr(each, "item_types", ())) if x]


def text_field_of(kind: type) -> str | None:
    """Gives the name of a field that is declared to hold a `Text`, if a class has one."""
    if kind not in _TEXT_FIELDS:
        names = (name for name, each in types_within(kind) if getattr(each, "cls", None) is Text)
        _TEXT_FIELDS[kind] = next(names, None)
    return _TEXT_FIELDS[kind]


def refuse_text_in(kind: type) -> None:
    if field := text_field_of(kind):
        raise FlowError(f"{kind.__name__} cannot have a Text in `{field}`. {WHY_NO_TEXT}")


def subclasses_of(kind: type) -> Iterator[type]:
    each: type
    for each in kind.__subclasses__():
        yield each
        yield from subclasses_of(each)
