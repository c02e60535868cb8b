"""The closed set of classes and flows that a game's saves may name. A load imports nothing."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import astuple

from parlour.engine.chips import Payout, Result
from parlour.engine.values.catalog import RESERVED_NAMES, UNTYPED, is_declarable, shape_of_class
from parlour.engine.values.shape import ByClass, Misfit, Walk
from parlour.flows.cursors import CURSORS
from parlour.flows.runtime import Flow

_NOT_A_GAME = ("msgspec", "parlour.engine", "parlour.flows")
_PLAIN_DATA = (str, int, float, bytes, type(None))


class Registry:
    """Holds what the given roots mention, and what that mentions in turn."""

    def __init__(self, roots: Iterable[object]) -> None:
        found = _reachable(roots)
        self.classes = _by_name(
            [each for each in found if isinstance(each, type) and is_declarable(each)],
            taken=RESERVED_NAMES | {cursor.__name__ for cursor in CURSORS},
        )
        self.classes.update((cursor.__name__, cursor) for cursor in CURSORS)
        self.classes.update((f"parlour.{kind.__name__}", kind) for kind in (Result, Payout))
        self.flows = _by_name([each for each in found if isinstance(each, Flow)], frozenset())
        functions = [each for each in found if isinstance(each, FunctionType)]
        self.functions = _by_name(
            [each for each in functions if "<" not in each.__qualname__], frozenset()
        )
        named = (*self.classes.items(), *self.flows.items(), *self.functions.items())
        self.names = {each: name for name, each in named}
        self.verifiers = ByClass(self._verifier)

    def _verifier(self, kind: type) -> Callable[[Any, Walk], None]:
        return (shape_of_class(kind) if kind in self.names else UNTYPED).verify

    def name_of(self, thing: Any) -> str:
        if name := self.names.get(thing):
            return name
        raise unnamed(thing)

    def class_named(self, name: str) -> type:
        kind: type = _find(self.classes, name, "class")
        return kind

    def function_named(self, name: str) -> object:
        return _find(self.functions, name, "function")

    def flow_named(self, name: str) -> Flow[..., Any]:
        flow: Flow[..., Any] = _find(self.flows, name, "flow")
        return flow


def unnamed(thing: Any) -> Misfit:
    return Misfit(
        f"uses {thing.__name__}, which a load could not find by that name. Define it once, "
        "at the top of a module, and if the rules never mention it, list it in Game(types=...)"
    )


def _find(named: dict[str, Any], name: str, sort: str) -> Any:
    if name not in named:
        raise Misfit(f"needs a {sort} named {name!r}, which the rules no longer have")
    return named[name]


def _by_name(things: list[Any], taken: frozenset[str]) -> dict[str, Any]:
    """Namesakes are told apart by their module, or else their class. The rest get no name."""
    named: dict[str, Any] = {}
    for spell in _SPELLINGS:
        counts = Counter([*taken, *named, *map(spell, things)])
        named |= {spell(thing): thing for thing in things if counts[spell(thing)] == 1}
        things = [thing for thing in things if counts[spell(thing)] > 1]
    return named


_SPELLINGS: tuple[Callable[[Any], str], ...] = (
    lambda thing: thing.__name__,
    lambda thing: f"{thing.__module__.rpartition('.')[2]}.{thing.__name__}",
    lambda thing: thing.__qualname__,
)


def _reachable(roots: Iterable[object]) -> list[object]:
    found: dict[int, object] = {}
    pending = list(roots)
    while pending:
        thing = pending.pop()
        if type(thing) not in _PLAIN_DATA and id(thing) not in found:
            if isinstance(thing, type | FunctionType) and _is_foreign(thing.__module__):
                continue
            found[id(thing)] = thing
            pending += _mentions(thing)
    return list(found.values())


def _is_foreign(module: str | None) -> bool:
    name = module or ""
    return name.partition(".")[0] in sys.stdlib_module_names or name.startswith(_NOT_A_GAME)


def _mentions(thing: object) -> Iterator[object]:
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


def _wraps(thing: object) -> bool:
    return callable(thing) or isinstance(thing, classmethod)


def _mentioned_in_function(function: FunctionType) -> Iterator[object]:
    names = set(_names_in(function.__code__))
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


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _hints(thing: Any) -> Iterable[object]:
    try:
        return get_type_hints(thing).values()
    except (NameError, TypeError, AttributeError, SyntaxError):
        return ()  # A flow's annotations are optional, so they may also be unreadable.
