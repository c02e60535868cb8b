"""Finds all that a game's rules mention, and all that that mentions in turn."""

import builtins
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, lru_cache, partial
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
)
from typing import Any, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import astuple

from parlour.engine.saving.values.objects import COLLECTIONS, attributes_of, is_plain_class
from parlour.flows.runtime import Flow

_NOT_A_GAME = ("msgspec", "parlour.engine", "parlour.flows", "parlour.maps")
PLAIN_DATA = frozenset([str, int, bool, float, bytes, type(None)])


class Mentions:
    def __init__(self, roots: Iterable[object], home: str) -> None:
        """`home` is the rules' module."""
        self.home = home
        self._found: dict[int, Any] = {}
        self.foreign: dict[int, Any] = {}
        """By id, the classes and functions of Python's or of ours that the rules use."""
        self._follow(roots, _mentioned_by)
        self.near = set(self._found)
        """The ids of what the code itself mentions. In a clash, these keep the shorter name."""
        held = [
            each for thing in filter(self.is_own, self._found.values()) for each in _held_by(thing)
        ]
        self._follow(held, lambda x: [*_mentioned_by(x), *_held_by(x)] if self.is_own(x) else ())
        self.all = list(self._found.values())
        """Those, and what the game's own objects hold, and what derives from its plain classes."""

    def is_own(self, thing: Any) -> bool:
        """Whether it is no library's code, and no library's object."""
        maker = thing if isinstance(thing, type | FunctionType | Flow) else type(thing)
        return not _is_a_library(maker.__module__, self.home)

    def _follow(self, roots: Iterable[object], onward: Callable[[Any], Iterable[object]]) -> None:
        pending = list(roots)
        while pending:
            thing = pending.pop()
            if type(thing) in PLAIN_DATA or id(thing) in self._found:
                continue
            is_code = isinstance(thing, type | FunctionType | BuiltinFunctionType)
            if is_code and is_foreign(thing.__module__):
                self.foreign[id(thing)] = thing
            else:
                self._found[id(thing)] = thing
                pending += onward(thing)


def is_foreign(module: str | None) -> bool:
    """Whether a module is Python's or ours."""
    name = module or ""
    return name.partition(".")[0] in sys.stdlib_module_names or name.startswith(_NOT_A_GAME)


@lru_cache(maxsize=256)
def _is_a_library(module: str | None, home: str) -> bool:
    """Whether a module is installed, and of another package than the module `home`."""
    file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    is_installed = any(f"{os.sep}{each}-packages{os.sep}" in file for each in ("site", "dist"))
    return is_installed and (module or "").partition(".")[0] != home.partition(".")[0]


def _mentioned_by(thing: object) -> Iterator[object]:
    match thing:
        case Flow():
            yield thing.native
        case FunctionType():
            yield from _mentioned_in_function(thing)
        case type():
            yield from (*thing.__bases__, *vars(thing).values(), *_hints(thing))
        case _ if get_origin(thing) is not None:
            yield from (get_origin(thing), *get_args(thing))
        case dict() | MappingProxyType():
            yield from (*thing.keys(), *thing.values())
        case list() | tuple() | set() | frozenset():
            yield from (type(thing), *thing)
        case Struct():
            yield from (type(thing), *astuple(thing))
        case Enum():
            yield type(thing)
        case MethodType():
            yield from (thing.__func__, thing.__self__)
        case partial():
            yield from (thing.func, thing.args, thing.keywords)
        case property():
            yield thing.fget
        case _ if type(thing).__name__ == "TypeAliasType":
            yield getattr(thing, "__value__", None)
        case _ if not isinstance(thing, ModuleType):
            yield type(thing)
            yield getattr(thing, "__wrapped__", None) if _wraps(thing) else None


def _held_by(thing: Any) -> Iterable[object]:
    match thing:
        case Flow():
            return [thing.owner]
        case FunctionType():
            return [getattr(builtins, name, None) for name in names_in(thing.__code__)]
        case type() if issubclass(thing, Struct):
            return [getattr(each, "factory", None) for each in thing.__struct_defaults__]
        case type():
            return type.__subclasses__(thing) if is_plain_class(thing) else ()
        case property():
            return thing.fset, thing.fdel
        case cached_property():
            return [thing.func]
        case deque():
            return thing
        case Enum():
            return attributes_of(thing).values()
    factory = [thing.default_factory] if hasattr(type(thing), "default_factory") else []
    if is_plain_class(kind := type(thing)) and (
        kind in COLLECTIONS or not is_foreign(kind.__module__)
    ):
        return [kind, *factory, *attributes_of(thing).values()]
    return factory


def _wraps(thing: object) -> bool:
    return callable(thing) or isinstance(thing, classmethod)


def _mentioned_in_function(function: FunctionType) -> Iterator[object]:
    names = set(names_in(function.__code__))
    meanings = [function.__globals__.get(name) for name in names]
    for cell in function.__closure__ or ():
        with suppress(ValueError):
            meanings.append(cell.cell_contents)
    modules: set[ModuleType] = set()
    for meaning in meanings:
        if isinstance(meaning, ModuleType) and meaning not in modules:
            modules.add(meaning)
            meanings += (vars(meaning).get(name) for name in names)
    yield from (*meanings, function.__defaults__, function.__kwdefaults__, *_hints(function))


def names_in(code: CodeType) -> Iterator[str]:
    """The globals and the attributes that some code uses."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def _hints(thing: Any) -> Iterable[object]:
    try:
        return get_type_hints(thing).values()
    except (NameError, TypeError, AttributeError, SyntaxError):
        return ()  # A flow's annotations are optional, so they may also be unreadable.
