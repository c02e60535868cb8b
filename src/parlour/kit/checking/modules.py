"""What lies outside a match but can change its play: globals, identity, clocks and chance."""

import ast
import builtins
import inspect
import linecache
import re
import sys
import time
from collections import ChainMap, deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from random import Random
from types import FunctionType
from typing import Any

from msgspec import Struct

from parlour.engine import Game, watchdog
from parlour.engine.tools import (
    PLAIN_DATA,
    Mentions,
    fields_in,
    has_identity,
    is_foreign,
    names_in,
    registry_of,
)
from parlour.flows.scopes import Function, locals_of
from parlour.kit.testing.faults import Fault, nearby

_DATA = (Struct, list, dict, set, deque, bytearray, tuple, int, float, str, type(None))
_VALUES = (tuple, frozenset, str, bytes, int, float, Fraction, Decimal)
_CLOCKS = (time.time, time.time_ns, date.today, datetime.today, datetime.now, datetime.utcnow)


def functions_of(game: Game[Any]) -> list[FunctionType]:
    """The author's functions that the rules can reach."""
    mentions = Mentions([registry_of(game).mentions.all, game.resample], game.play.__module__)
    # A library's caches are its own affair, and a dataclass's methods have no file of the game's.
    return [
        each
        for each in mentions.all
        if isinstance(each, FunctionType)
        and mentions.is_own(each)
        and not (
            each.__code__.co_filename.startswith("<")
            or watchdog.is_pythons(each.__code__.co_filename)
        )
    ]


class Globals:
    """Remembers what the rules' modules hold, to tell when play changes it."""

    def __init__(self, game: Game[Any]) -> None:
        self._functions = functions_of(game)
        self._before = self._contents()

    def require_unchanged(self) -> None:
        before, self._before = self._before, self._contents()
        for name, content in self._before.items():
            if before.get(name) != content:
                raise Fault(
                    "global",
                    f"Play changed {name}. That is shared by every match and saved with none. "
                    "Keep it in the state, or copy it before changing it; "
                    "for a cache, use functools.cache.",
                    where=name,
                )

    def _contents(self) -> dict[str, str]:
        held = dict(each for function in self._functions for each in _outside(function))
        return {
            name: _described(value, set())
            for name, value in held.items()
            if isinstance(value, _DATA) or _is_an_own_object(value)
        }


def _is_an_own_object(value: object) -> bool:
    return bool(fields_in(value)) and not is_foreign(type(value).__module__)


def _described(value: Any, seen: set[int]) -> str:
    """As `repr`, but it also looks into plain objects."""
    if isinstance(value, dict):
        parts = [*value.keys(), *value.values()]
    elif isinstance(value, list | tuple | deque):
        parts = [*value]
    elif _is_an_own_object(value):
        parts = [*fields_in(value).values()]
    else:
        return repr(value)
    if PLAIN_DATA.issuperset(map(type, parts)):
        return repr(parts)
    if id(value) in seen:
        return "..."
    seen.add(id(value))
    return f"[{', '.join(_described(each, seen) for each in parts)}]"


def _outside(function: FunctionType) -> Iterator[tuple[str, object]]:
    code, module = function.__code__, function.__module__.rpartition(".")[2]
    for name in names_in(code):
        if name in function.__globals__ and not name.startswith("__"):
            value = function.__globals__[name]
            yield f"the global {name} in {module}", value
            if isinstance(value, type) and not issubclass(value, Enum):
                for attribute, held in vars(value).items():
                    if not attribute.startswith("_"):
                        yield f"the class attribute {name}.{attribute}", held
            elif inspect.ismodule(value) and value.__name__ not in sys.stdlib_module_names:
                for attribute in vars(value).keys() & names_in(code):
                    yield f"the global {attribute} in {name}", vars(value)[attribute]
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            yield f"the variable {name} that {code.co_name} closes over", cell.cell_contents
    defaults = (function.__defaults__, function.__kwdefaults__)
    if any(defaults):
        yield f"a default argument of {code.co_name} (line {code.co_firstlineno})", defaults


def identity_tests(game: Game[Any]) -> dict[str, bool]:
    """Each `is` in the rules that may compare frozen values, and whether it surely does."""
    found = {}
    for scope, place, node in _syntax_of(game):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
            sides = [_meaning(each, scope) for each in (node.left, node.comparators[0])]
            if not any(isinstance(each, Enum | type | bool | None) for each in sides):
                found[f"{place}: `{ast.unparse(node)}`"] = any(map(_is_value, sides))
    return found


def unrepeatable_calls(game: Game[Any]) -> list[str]:
    """Each call of the real clock or `random`. Play can miss one, as a date seldom changes."""
    found = set()
    for scope, place, node in _syntax_of(game):
        if isinstance(node, ast.Call):
            called = _meaning(node.func, scope)
            if called in _CLOCKS or isinstance(getattr(called, "__self__", None), Random):
                found.add(f"{place}: `{ast.unparse(node.func)}`")
    return sorted(found)


def sleeps(game: Game[Any]) -> set[str]:
    """The place of each call of `time.sleep` or `input` that has a line to itself."""
    return {
        place
        for scope, place, node in _syntax_of(game)
        if isinstance(node, ast.Call)
        and any(_meaning(node.func, scope) is each for each in (time.sleep, input))
        and re.match(rf"\s*(\w+ = )?{re.escape(ast.unparse(node.func))}\(", _line_at(place))
    }


def _line_at(place: str) -> str:
    file, _, line = place.rpartition(":")
    return linecache.getline(file, int(line))


def _syntax_of(game: Game[Any]) -> Iterator[tuple[Mapping[str, object], str, ast.expr]]:
    """Each comparison and call, with the globals that it can see and its place."""
    for function in functions_of(game):
        try:
            lines, first = inspect.getsourcelines(function)
            indented = lines[0][0].isspace()
            tree = ast.parse("if 1:\n" * indented + "".join(lines))
        except (OSError, SyntaxError):
            continue  # A lambda's lines need not make a statement.
        own = next((locals_of(x) for x in ast.walk(tree) if isinstance(x, Function)), set())
        scope = ChainMap(dict.fromkeys(own, ...), function.__globals__, vars(builtins))
        for node in ast.walk(tree):
            if isinstance(node, ast.Compare | ast.Call):
                place = f"{function.__code__.co_filename}:{first + node.lineno - 1 - indented}"
                yield scope, nearby(place), node


def _meaning(node: ast.expr, scope: Mapping[str, object]) -> object:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return scope.get(name, ...)
        case ast.Attribute(owner, name):
            holder = _meaning(owner, scope)
            if isinstance(holder, type) or inspect.ismodule(holder):
                return getattr(holder, name, ...)
    return ...


def _is_value(thing: object) -> bool:
    """Whether a match that holds this global holds only its equal after a load."""
    return (
        type(thing) in _VALUES
        or (bool(fields_in(thing)) and not has_identity(type(thing)))
        or (isinstance(thing, Struct) and thing.__struct_config__.frozen)
    )
