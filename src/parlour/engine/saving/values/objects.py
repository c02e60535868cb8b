"""Dataclasses, a game's own plain classes, the containers of `collections`, and codecs."""

import dataclasses
import json
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import cached_property
from types import BuiltinFunctionType, MemberDescriptorType, SimpleNamespace
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import asdict

from parlour.engine.saving.values.parts import PartsShape, SavedParts, verify_parts
from parlour.engine.saving.values.records import compare_fields
from parlour.engine.saving.values.shape import (
    ByClass,
    JsonPath,
    Memo,
    Misfit,
    Shape,
    Walk,
    remember_fit,
)
from parlour.engine.saving.values.untyped import FROZEN_KINDS, UNTYPED
from parlour.flows.runtime import Flow

Codec = tuple[Callable[[Any], Any], Callable[[Any], Any]]
"""`dump`, which gives JSON data, and `load`, which takes it."""

COLLECTIONS = (defaultdict, deque, OrderedDict, SimpleNamespace)
_BASES: tuple[Any, ...] = (*COLLECTIONS, dict, list, object)
_IMMUTABLE_TYPE = 1 << 8
_EXTRA = "$also "
"""Marks a dataclass's attribute that is no field, so that a load can tell it from a lost field."""


def is_plain_class(kind: type) -> bool:
    """Whether an instance has nothing but its attributes and, if it is a container, its items."""
    base = _base_of(kind)
    if issubclass(kind, Enum) or kind is Flow:
        return False
    added = [each for each in kind.__mro__ if each not in (*base.__mro__, Generic)]
    return kind in COLLECTIONS or (kind is not base and all(map(_is_written_in_python, added)))


def has_identity(kind: Any) -> bool:
    """Whether an instance is equal only to itself."""
    return kind.__eq__ is object.__eq__


def _is_written_in_python(kind: type) -> bool:
    has_its_own_layout = isinstance(vars(kind).get("__new__"), BuiltinFunctionType)
    return not has_its_own_layout and not kind.__flags__ & _IMMUTABLE_TYPE


def _base_of(kind: type) -> Any:
    return next(base for base in _BASES if issubclass(kind, base))


def attributes_of(value: object) -> SavedParts:
    """An object's own attributes, slots included."""
    attributes = {}
    slots, has_a_dict = _LAYOUTS[type(value)]
    for name, slot in slots.items():
        with suppress(AttributeError):
            attributes[name] = slot.__get__(value)
    if has_a_dict:
        attributes |= value.__dict__
        attributes.pop("__orig_class__", None)  # What `Pile[Card]()` leaves behind.
    return attributes


def _layout_of(kind: type) -> tuple[dict[str, MemberDescriptorType], bool]:
    """A class's slots, and whether its instances have a `__dict__`."""
    slotted = [vars(each) for each in kind.__mro__ if "__slots__" in vars(each)]
    slots = {
        n: x for each in slotted for n, x in each.items() if isinstance(x, MemberDescriptorType)
    }
    return slots, bool(kind.__dictoffset__)


_LAYOUTS = ByClass(_layout_of)


def lasting_attributes_of(value: object) -> SavedParts:
    """Those that are not merely what a `cached_property` has remembered."""
    kind = type(value)
    return {
        name: each
        for name, each in attributes_of(value).items()
        if not isinstance(getattr(kind, name, None), cached_property)
    }


def fields_in(value: object) -> SavedParts:
    """Those of a Struct, a dataclass or a plain object. Anything else has none."""
    if isinstance(value, Struct):
        return asdict(value)
    return lasting_attributes_of(value) if is_plain_class(type(value)) else {}


class ObjectShape(PartsShape):
    """An instance of a plain class. Neither a copy nor a load runs its `__init__`."""

    def __init__(self, tag: str, kind: type) -> None:
        super().__init__(tag, kind)
        self.kind, self.base = kind, _base_of(kind)
        self.slots, has_a_dict = _LAYOUTS[kind]
        self.is_just_a_dict = has_a_dict and self.base is object and not self.slots

    def copy(self, value: Any, memo: Memo) -> Any:
        if not self.is_just_a_dict or id(value) in memo:
            return super().copy(value, memo)
        # Most objects are so, and a deck of them is copied on every move.
        twin = memo[id(value)] = self.blank()
        (attributes := twin.__dict__).update(value.__dict__)
        for name, each in attributes.items():
            if type(each) not in FROZEN_KINDS:
                attributes[name] = UNTYPED.copy(each, memo)
        return twin

    def attributes(self, value: Any) -> SavedParts:
        return attributes_of(value)

    def parts(self, value: Any) -> SavedParts:
        parts, base = self.attributes(value), self.base
        if base is object:
            return parts
        if base is defaultdict:
            parts["$default"] = value.default_factory
        elif base is deque:
            parts["$maxlen"] = value.maxlen
        if issubclass(base, dict):
            parts["$items"] = [[*pair] for pair in base.items(value)]
        elif base in (list, deque):
            parts["$items"] = [*base.__iter__(value)]
        return parts

    def blank(self) -> Any:
        return self.base.__new__(self.kind)

    def fill(self, value: Any, parts: SavedParts) -> None:
        for name, each in parts.items():
            if name == "$items" and issubclass(self.base, dict):
                for key, item in each:
                    self.base.__setitem__(value, key, item)
            elif name == "$items":
                self.base.extend(value, each)
            elif name == "$maxlen":
                deque.__init__(value, (), each)
            elif name == "$default":
                value.default_factory = each
            elif name in self.slots:
                self.slots[name].__set__(value, each)
            else:
                value.__dict__[name] = each


class DataclassShape(ObjectShape):
    """One that is frozen, and holds nothing that can change, is a value as a tuple is."""

    def __init__(self, tag: str, kind: Any) -> None:
        super().__init__(tag, kind)
        self.fields = {field.name: field for field in dataclasses.fields(kind)}
        self.required = [
            name
            for name, field in self.fields.items()
            if field.init and field.default is field.default_factory is dataclasses.MISSING
        ]
        self.is_value = kind.__dataclass_params__.frozen and not has_identity(kind)

    def attributes(self, value: Any) -> SavedParts:
        found = attributes_of(value)
        if found.keys() <= self.fields.keys():
            return found
        found = lasting_attributes_of(value) if self.is_value else found
        return {name if name in self.fields else _EXTRA + name: found[name] for name in found}

    def fill(self, value: Any, parts: SavedParts) -> None:
        super().fill(value, {name.removeprefix(_EXTRA): each for name, each in parts.items()})

    def verify(self, value: Any, walk: Walk) -> None:
        if not self.is_value:
            super().verify(value, walk)
        elif id(value) not in self.known_to_fit and walk.is_new(value):
            verify_parts(walk.keep(self.parts(value)), walk)
            if self.is_frozen(value, walk):
                remember_fit(self, value, len(self.fields))

    def is_frozen(self, value: Any, walk: Walk) -> bool:
        return id(value) in self.known_to_fit or (
            self.is_value and all(UNTYPED.is_frozen(x, walk) for x in self.parts(value).values())
        )

    def copy(self, value: Any, memo: Memo) -> Any:
        return value if id(value) in self.known_to_fit else super().copy(value, memo)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        if self.is_frozen(value, walk):
            return self.dump_parts(value, path, walk)
        return super().dump(value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        compare_fields(self.label, node, self.fields, self.required)
        value = super().load(node, walk)
        for name, field in self.fields.items():
            if name not in node and field.default_factory is not dataclasses.MISSING:
                self.fill(value, {name: field.default_factory()})
            elif name not in node and field.init:
                self.fill(value, {name: field.default})
        return value


class CodecShape(Shape):
    """An object of another library's, which the game's own pair of functions saves and loads."""

    frozen = False

    def __init__(self, tag: str, kind: type, codec: Codec) -> None:
        super().__init__(tag, kind)
        self.write, self.read = codec

    def text_of(self, value: object) -> str:
        """By way of text, so that a copy gets just what a load would."""
        data = self.write(value)
        try:
            return json.dumps(data, allow_nan=False)
        except (TypeError, ValueError):
            raise Misfit(f"holds {self.label}, whose codec's `dump` gave no JSON data") from None

    def object_for(self, text: str) -> object:
        value = self.read(json.loads(text))
        if type(value) not in self.kinds:
            raise Misfit(f"holds {self.label}, but its codec's `load` gave {type(value).__name__}")
        return value

    def verify(self, value: Any, walk: Walk) -> None:
        if walk.is_new(value):
            self.object_for(self.text_of(value))

    def copy(self, value: Any, memo: Memo) -> Any:
        if id(value) not in memo:
            memo[id(value)] = self.object_for(self.text_of(value))
        return memo[id(value)]

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        # As text, so that nothing in it can be taken for one of the save's own marks.
        return walk.reference(value, path) or {"$type": self.label, "$json": self.text_of(value)}

    def load(self, node: Any, walk: Walk) -> Any:
        try:
            value = walk.seen[id(node)] = self.object_for(node["$json"])
        except Misfit:
            raise
        except Exception as error:
            problem = f"holds {self.label}, whose codec's `load` raised {type(error).__name__}"
            raise Misfit(problem) from error
        return value
