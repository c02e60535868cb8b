"""Names the objects that a game's modules hold and that are equal only to themselves.

A copy of `COPPER = Card(...)` would not be `in` a hand that holds the original, so a match keeps
the very object, and a save has the way to it:

    COPPER    CARDS['Smithy']    CARDS['Smithy'].effect    DECK[Card('Ace')]    pick(where=)

A name never has a position in a list, so putting the list in another order changes no save.
"""

import inspect
import linecache
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from enum import Enum
from functools import partial
from types import CellType, FunctionType, MappingProxyType
from typing import Any

from parlour.engine.saving.values.functions import NamedShape
from parlour.engine.saving.values.mentions import PLAIN_DATA
from parlour.engine.saving.values.objects import attributes_of, fields_in, has_identity
from parlour.engine.saving.values.shape import Misfit, Shape, Walk
from parlour.flows.runtime import Flow, value_in

_Steps = Iterator[tuple[str, Any]]


class Constants:
    def __init__(
        self, mentioned: list[Any], is_constant: Callable[[Any], bool], ours: Mapping[str, object]
    ) -> None:
        self.things: dict[str, Any] = dict(ours)
        """By each of their names."""
        self.names = {id(thing): name for name, thing in ours.items()}
        """By id, the name that saves use."""
        functions = [each for each in mentioned if isinstance(each, FunctionType)]
        cells = [cell for each in functions for cell in each.__closure__ or ()]
        wanted = {id(each) for each in (*filter(is_constant, mentioned), *cells)}
        known = {id(each) for each in (*mentioned, *cells)}
        ways: defaultdict[str, dict[int, tuple[str, Any]]] = defaultdict(dict)
        for module, name, root in _roots(mentioned) if wanted else ():
            for path, thing in _ways_from(name, root, known):
                if id(thing) in wanted:
                    ways[path].setdefault(id(thing), (module, thing))
        # A way that depends on what an item of a list looks like is the last resort.
        for path in sorted(
            ways, key=lambda path: (path.count("("), path.count("[") + path.count("."), path)
        ):
            modules = Counter(module for module, _ in ways[path].values())
            for module, thing in ways[path].values():
                if modules[module] == 1:
                    name = path if len(modules) == 1 else f"{module}.{path}"
                    self.things[name] = thing
                    self.names.setdefault(id(thing), name)
        self.by_id = {id(each): each for each in self.things.values()}
        self.kinds = {type(each) for each in self.things.values()}
        self.at_first = {id(each): _contents(each) for each in self.things.values()}


class ConstantShape(NamedShape):
    """Also makes sure that a constant is one, since every match shares it."""

    def __init__(self, constants: Constants, otherwise: Shape) -> None:
        super().__init__("$constant", constants.things, constants.names, otherwise)
        self.at_first = constants.at_first

    def verify(self, value: Any, walk: Walk) -> None:
        if id(value) not in self.names:
            self.otherwise.verify(value, walk)
        elif walk.is_new(value) and _contents(value) != self.at_first[id(value)]:
            raise Misfit(
                f"holds the global {self.names[id(value)]}, which play has changed. Every match "
                "shares it, and no save holds it. Make a new one in `setup`"
            )


def _contents(thing: object) -> object:
    """What an object holds, in a form that later changes to it do not reach."""

    def frozen(value: Any, around: tuple[int, ...]) -> object:
        if type(value) in PLAIN_DATA or id(value) in around:
            return value if type(value) in PLAIN_DATA else ...
        around = (*around, id(value))
        if isinstance(value, dict):
            return [(key, frozen(each, around)) for key, each in value.items()]
        if isinstance(value, list | tuple | deque):
            return [frozen(each, around) for each in value]
        if isinstance(value, set):
            return set(value)
        if type(value).__hash__ is None:
            return frozen(_fields(value), around)
        return id(value) if has_identity(type(value)) else value

    return frozen(_fields(thing), ())


def _roots(mentioned: list[Any]) -> Iterator[tuple[str, str, Any]]:
    """A module, a name and what it stands for: globals, and what classes and functions hold."""
    scopes = {id(f.__globals__): f.__globals__ for f in mentioned if isinstance(f, FunctionType)}
    for scope in scopes.values():
        module = str(scope.get("__name__")).rpartition(".")[2]
        for name, value in list(scope.items()):
            if not name.startswith("__"):
                yield module, name, value
    for thing in mentioned:
        if isinstance(thing, type | FunctionType):
            module = str(thing.__module__).rpartition(".")[2]
            steps = _of_function(thing) if isinstance(thing, FunctionType) else _dotted(vars(thing))
            yield from ((module, thing.__qualname__ + step, each) for step, each in steps)


def _ways_from(name: str, root: Any, known: Collection[int]) -> _Steps:
    pending, seen = [(name, root)], set()
    for path, thing in pending:
        if id(thing) in known and id(thing) not in seen:
            seen.add(id(thing))
            yield path, thing
            pending += ((path + step, each) for step, each in _steps_into(thing))


def _steps_into(thing: Any) -> _Steps:
    match thing:
        case Flow():
            yield from _of_function(thing.native)
        case FunctionType():
            yield from _of_function(thing)
        case CellType():
            yield ".value", value_in(thing)
        case partial():
            yield from _dotted({"func": thing.func, "args": thing.args, "keywords": thing.keywords})
        case dict() | MappingProxyType():
            yield from _labelled(thing.keys(), thing.values())
            yield from ((".keys()" + step, each) for step, each in _labelled(thing, thing))
        case list() | tuple() | set() | frozenset() | deque() if not hasattr(thing, "_fields"):
            yield from _labelled(thing, thing)
    yield from _dotted(_fields(thing))


def _of_function(function: FunctionType) -> _Steps:
    for name, parameter in inspect.signature(function, follow_wrapped=False).parameters.items():
        yield f"({name}=)", parameter.default
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    yield from ((f".<{name}>", cell) for name, cell in cells)


def _dotted(fields: Mapping[str, Any]) -> _Steps:
    return ((f".{name}", each) for name, each in list(fields.items()))


def _labelled(keys: Iterable[Any], values: Iterable[Any]) -> _Steps:
    """Tells items apart by their words if it can, as their numbers are apt to be tuned."""
    items = {id(v): (k, v) for k, v in zip(keys, values, strict=True) if type(v) not in PLAIN_DATA}
    labels = {key: _label(item[0], (str, Enum)) for key, item in items.items()}
    alike = Counter(labels.values())
    so_far: Counter[str] = Counter()
    for key, (item, value) in items.items():
        label = labels[key] if alike[labels[key]] == 1 else _label(item, (str, Enum, int, float))
        so_far[label] += 1
        yield f"[{label}{f' {so_far[label]}' * (so_far[label] > 1)}]", value


def _label(thing: Any, telling: tuple[type, ...]) -> str:
    match thing:
        case Enum():
            return f"{type(thing).__name__}.{thing.name}"
        case type():
            return thing.__name__
        case tuple():
            return f"({', '.join(_label(each, telling) for each in thing)})"
        case FunctionType() | Flow():
            native = thing.native if isinstance(thing, Flow) else thing
            code = native.__code__
            name = linecache.getline(code.co_filename, code.co_firstlineno).strip().rstrip(",")
            name = name if code.co_name == "<lambda>" else code.co_qualname
            values = [*map(value_in, native.__closure__ or ()), *(native.__defaults__ or ())]
        case partial():
            name = _label(thing.func, telling)
            values = [*thing.args, *thing.keywords.values()]
        case _ if type(thing) in PLAIN_DATA:
            return repr(thing)
        case _:
            name, values = type(thing).__name__, [*_fields(thing).values()]
    return f"{name}({', '.join(_label(x, telling) for x in values if isinstance(x, telling))})"


def _fields(thing: Any) -> Mapping[str, Any]:
    if isinstance(thing, tuple):
        return dict(zip(getattr(thing, "_fields", ()), thing, strict=False))
    return attributes_of(thing) if isinstance(thing, Enum) else fields_in(thing)
