"""Writes the JSON of a game's options, moves, events and view as TypeScript types.

It reads annotations itself. `msgspec.inspect` takes only types that could be decoded, and a view or
an event, which is only ever encoded, may well hold a `Card | Noble` or a `Fraction | None`.
"""

import dataclasses
import json
import re
import typing
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
from functools import partial
from inspect import isroutine
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin
from uuid import UUID

from msgspec import Struct, UnsetType

from parlour.engine import Event, Game, Move, StepUndone, tag_of
from parlour.engine.tools import registry_of

_UNKNOWN = "unknown"
_SCALARS: dict[tuple[type, ...], str] = {
    (NoneType,): "null",
    (bool,): "boolean",
    (int, float, Fraction): "number",
    (str, bytes, bytearray, date, time, timedelta, Decimal, UUID): "string",
}
_WRAPPERS = (Annotated, typing.Final, typing.Required, typing.NotRequired)
_EXPORTS = ("Game", "Options", "Move", "Event", "View")


class UnreadableTypes(Exception):
    """The message names the annotation, and is for the author."""


def types_of(game: Game[Any]) -> str:
    """A module that exports `Game`, `Options`, `Move`, `Event`, `View` and the classes in them."""
    classes = [*registry_of(game).classes.values(), *[StepUndone] * game.undo]
    events = sorted((kind for kind in classes if issubclass(kind, Event)), key=tag_of)
    view = _return_type(game.view)
    writer = _Writer(classes, game.options, {game.options: "Options", view: "View"})
    aliases = {
        "Options": writer.spell(game.options) if game.options else "never",
        "Move": _union(map(writer.name_of, game.moves)),
        "Event": _union(map(writer.name_of, events)),
        "View": writer.spell(view),
    }
    whole = [f"name: {json.dumps(game.name)}", *(f"{name.lower()}: {name}" for name in aliases)]
    parts = [
        f"// The JSON of {game.name}, as `parlour types` wrote it.",
        _interface("Game", whole),
        *(f"export type {name} = {text};" for name, text in aliases.items() if name != text),
        *writer.interfaces.values(),
    ]
    return "\n\n".join(parts)


class _Writer:
    """Spells annotations, and keeps an interface for each class that it meets."""

    def __init__(self, classes: list[type], options: type | None, roles: Mapping[Any, str]) -> None:
        """`roles` has the classes that may keep one of the module's own names."""
        self._classes, self._options, self._roles = classes, options, roles
        self._names: dict[Any, str] = {}
        self._aliases_in_hand: list[object] = []
        self.interfaces: dict[str, str] = {}

    def spell(self, hint: Any) -> str:
        kind, args = get_origin(hint) or hint, get_args(hint)
        if kind in _WRAPPERS and args:
            return self.spell(args[0])
        if kind in (typing.Union, UnionType):
            return _union(self.spell(each) for each in args if each is not UnsetType)
        if kind is Literal:
            return _union(map(_literal, args))
        if isinstance(kind, typing.NewType):
            return self.spell(kind.__supertype__)
        if isinstance(kind, TypeVar):
            return self.spell(kind.__bound__ or Any)
        if isinstance(kind, type):
            return self._spell_class(kind, args)
        if hasattr(kind, "__value__") and kind not in self._aliases_in_hand:  # A `type` statement.
            self._aliases_in_hand.append(kind)
            text = self.spell(kind.__value__)
            self._aliases_in_hand.pop()
            return text
        return "null" if kind is None else _UNKNOWN

    def _spell_class(self, kind: type, args: tuple[Any, ...]) -> str:
        if issubclass(kind, Enum):
            return "number" if issubclass(kind, Flag) else _union(map(_literal, kind))
        for kinds, text in _SCALARS.items():
            if issubclass(kind, kinds):
                return text
        if kind in (Move, Event):
            return kind.__name__
        if issubclass(kind, Struct) and kind.__struct_config__.tag is not None:
            # A subclass has a tag of its own, so it does not fit its base's interface.
            family = [kind, *(each for each in self._classes if issubclass(each, kind))]
            return _union(map(self.name_of, family))
        if issubclass(kind, Struct) or dataclasses.is_dataclass(kind) or typing.is_typeddict(kind):
            return self.name_of(kind)
        if issubclass(kind, Mapping):
            value = int if kind is Counter else args[-1] if args else Any
            return f"{{ [key: string]: {self.spell(value)} }}"
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return self.name_of(kind)
        if kind is tuple and args and args[-1] is not ...:
            return f"[{', '.join(map(self.spell, args))}]"
        if issubclass(kind, Iterable) and kind.__module__.startswith(("builtins", "collections")):
            item = self.spell(int if kind is range else args[0] if len(args) in (1, 2) else Any)
            if kind is typing.get_origin(typing.ItemsView):
                item = self.spell(tuple[args])  # type: ignore[valid-type]
            return f"({item})[]" if " | " in item else f"{item}[]"
        return _UNKNOWN  # A plain class is shown as whichever attributes it happens to have.

    def name_of(self, kind: type) -> str:
        if kind not in self._names:
            taken = {*_EXPORTS} - {self._roles.get(kind)} | {*self._names.values()}
            name = kind.__name__[0].upper() + kind.__name__[1:]  # Keywords are in lower case.
            while name in taken:
                name += "_"
            self._names[kind] = name
            self.interfaces[name] = ""  # It keeps its place, ahead of the classes within it.
            self.interfaces[name] = self._declare(name, kind)
        return self._names[kind]

    def _declare(self, name: str, kind: Any) -> str:
        fields = [(key, self.spell(hint), may) for key, hint, may in self._fields(kind)]
        config = getattr(kind, "__struct_config__", None)
        if issubclass(kind, tuple) or (config and config.array_like):
            items = ", ".join(text + "?" * may_lack for _, text, may_lack in fields)
            return f"export type {name} = [{items}];"
        return _interface(name, (f"{_key(key)}{'?' * may}: {text}" for key, text, may in fields))

    def _fields(self, kind: Any) -> list[tuple[str, Any, bool]]:
        """Each one's key in JSON, its annotation, and whether it may be left out."""
        hints = _hints(kind)
        if typing.is_typeddict(kind):
            return [(key, hint, key in kind.__optional_keys__) for key, hint in hints.items()]
        if issubclass(kind, tuple):
            return [(key, hints.get(key, Any), False) for key in kind._fields]
        is_sent_in = issubclass(kind, Move) or kind is self._options
        if not issubclass(kind, Struct):
            return [
                (each.name, hints[each.name], is_sent_in and _has_a_default(each))
                for each in dataclasses.fields(kind)
            ]
        config, names = kind.__struct_config__, kind.__struct_fields__
        lax = len(kind.__struct_defaults__) if is_sent_in or config.omit_defaults else 0
        fields = [
            (key, hints[name], at >= len(names) - lax or UnsetType in get_args(hints[name]))
            for at, (name, key) in enumerate(zip(names, kind.__struct_encode_fields__, strict=True))
        ]
        tag: Any = Literal[config.tag]
        return [(config.tag_field, tag, False), *fields] if config.tag_field else fields


def _has_a_default(field: dataclasses.Field[Any]) -> bool:
    return (field.default, field.default_factory) != (dataclasses.MISSING, dataclasses.MISSING)


def _hints(thing: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(thing)
    except (NameError, TypeError) as error:
        raise UnreadableTypes(f"Cannot read the types of {thing.__name__}: {error}.") from None


def _return_type(view: Any) -> Any:
    while isinstance(view, partial):
        view = view.func
    return _hints(view).get("return", Any) if isroutine(view) else Any


def _interface(name: str, fields: Iterable[str]) -> str:
    return "\n".join([f"export interface {name} {{", *(f"  {each};" for each in fields), "}"])


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) else json.dumps(name)


def _literal(value: object) -> str:
    value = value.value if isinstance(value, Enum) else value
    return json.dumps(value) if isinstance(value, str | int | float | None) else _UNKNOWN


def _union(members: Iterable[str]) -> str:
    distinct = dict.fromkeys(members)
    return _UNKNOWN if _UNKNOWN in distinct else " | ".join(distinct) or "never"
