"""Code as a value: closures and their variables, bound methods, partials and the like.

No code is saved. A save names what the rules define, and a load takes today's version of it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from parlour.engine.saving.values.parts import (
    PartsShape,
    SavedParts,
    dump_parts,
    load_part,
    verify_parts,
)
from parlour.engine.saving.values.shape import JsonPath, Memo, Misfit, Shape, Walk
from parlour.engine.saving.values.untyped import UNTYPED
from parlour.flows.cursors import DICT_PARTS, dict_behind
from parlour.flows.inner import name_inner_functions
from parlour.flows.runtime import UNBOUND, Flow, value_in
from parlour.flows.source import module_of


class CellShape(PartsShape):
    """A variable that a closure holds, and may share with a flow or with other closures."""

    def parts(self, value: Any) -> SavedParts:
        return {"$value": value_in(value)}

    def blank(self) -> Any:
        return CellType()

    def fill(self, value: Any, parts: SavedParts) -> None:
        if parts.get("$value", UNBOUND) is not UNBOUND:
            value.cell_contents = parts["$value"]


class PartialShape(PartsShape):
    def parts(self, value: Any) -> SavedParts:
        return {"func": value.func, "args": value.args, "keywords": value.keywords}

    def blank(self) -> Any:
        return partial(print)

    def fill(self, value: Any, parts: SavedParts) -> None:
        if parts["func"] is not None:
            value.__setstate__((parts["func"], parts["args"], parts["keywords"], None))


class ClosureShape(Shape):
    """A lambda or an inner function: the name of its code, its variables and its defaults."""

    frozen = False

    def __init__(self, owners: Iterable[FunctionType | Flow[..., Any]]) -> None:
        super().__init__("function", FunctionType)
        self.owners = list(owners)
        self.names: dict[int, str] = {}
        self.codes: dict[str, tuple[CodeType, dict[str, Any]]] | None = None

    def read_sources(self) -> dict[str, tuple[CodeType, dict[str, Any]]]:
        """Put off until a match holds a closure, as most never do."""
        if self.codes is None:
            found: dict[str, tuple[CodeType, dict[str, Any]]] = {}
            for code, names, scope in _inner_functions(self.owners):
                self.names.setdefault(id(code), names[0])
                found |= dict.fromkeys(names, (code, scope))
            self.codes = found
        return self.codes

    def parts(self, function: FunctionType) -> SavedParts:
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        extras = {
            "$defaults": function.__defaults__,
            "$keywords": function.__kwdefaults__,
            "$attributes": vars(function),
        }
        return dict(sorted(cells, key=lambda each: each[0])) | {
            n: x for n, x in extras.items() if x
        }

    def verify(self, value: Any, walk: Walk) -> None:
        self.read_sources()
        if id(value.__code__) not in self.names or value.__name__ != value.__code__.co_name:
            raise Misfit(
                f"holds the function {value.__qualname__}, which a load could not find. Make it in "
                "the game's own code, and list its maker in Game(types=...) if no rule mentions it"
            )
        if walk.is_new(value):
            verify_parts(self.parts(value), walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        if id(value) in memo:
            return memo[id(value)]
        parts = {name: UNTYPED.copy(each, memo) for name, each in self.parts(value).items()}
        # One that refers to itself has been made by now.
        return memo.setdefault(id(value), _function(value.__code__, value.__globals__, parts))

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        self.read_sources()
        name = self.names[id(value.__code__)]
        earlier = walk.reference(value, path)
        return earlier or {"$closure": name, **dump_parts(self.parts(value), path, walk)}

    def load(self, node: Any, walk: Walk) -> Any:
        name = node["$closure"]
        if name not in self.read_sources():
            raise Misfit(f"needs the inner function `{name}`, which the rules no longer have")
        code, scope = self.read_sources()[name]
        for variable in code.co_freevars:
            if variable not in node:
                raise Misfit(
                    f"holds `{name}`, which now reads {variable!r}, and that was not saved"
                )
        parts = {n: load_part(n, each, walk) for n, each in node.items() if n != "$closure"}
        return walk.seen.setdefault(id(node), _function(code, scope, parts))


def _function(code: CodeType, scope: dict[str, Any], parts: SavedParts) -> FunctionType:
    cells = tuple(parts[name] for name in code.co_freevars)
    function = FunctionType(code, scope, None, parts.get("$defaults"), cells)
    function.__kwdefaults__ = parts.get("$keywords")
    if "$attributes" in parts:
        function.__dict__ = parts["$attributes"]
    return function


def _inner_functions(
    owners: list[FunctionType | Flow[..., Any]],
) -> Iterable[tuple[CodeType, list[str], dict[str, Any]]]:
    flows = {each.native: each for each in owners if isinstance(each, Flow)}
    # A file may have been edited since it was imported, and a flow has it as it was then.
    modules = {native.__code__.co_filename: flow.module for native, flow in flows.items()}
    groups: defaultdict[str, defaultdict[str, list[FunctionType]]]
    groups = defaultdict(lambda: defaultdict(list))
    for each in owners:
        if isinstance(each, FunctionType):
            groups[each.__code__.co_qualname][each.__code__.co_filename].append(each)
    for name, by_file in sorted(groups.items()):
        for file, namesakes in by_file.items():
            first = namesakes[0]
            owner = f"{Path(file).stem}.{name}" if len(by_file) > 1 else name
            codes = [c for f in namesakes for c in (flows[f].codes if f in flows else [f.__code__])]
            if any(isinstance(each, CodeType) for code in codes for each in code.co_consts):
                module = modules.get(file) or module_of(first)
                for code, names in name_inner_functions(owner, module, codes):
                    yield code, names, first.__globals__


class MadeShape(Shape):
    """A value that is made from its parts at one go, and has no identity that matters."""

    frozen = False

    def __init__(
        self, tag: str, parts: Callable[[Any], SavedParts], make: Callable[..., Any]
    ) -> None:
        super().__init__(tag)
        self.parts, self.make = parts, make

    def verify(self, value: Any, walk: Walk) -> None:
        verify_parts(walk.keep(self.parts(value)), walk)

    def is_frozen(self, value: Any, walk: Walk) -> bool:
        return all(UNTYPED.is_frozen(each, walk) for each in self.parts(value).values())

    def copy(self, value: Any, memo: Memo) -> Any:
        return self.make(**{name: UNTYPED.copy(x, memo) for name, x in self.parts(value).items()})

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        return {"$type": self.label, **dump_parts(walk.keep(self.parts(value)), path, walk)}

    def load(self, node: Any, walk: Walk) -> Any:
        parts = {name: load_part(name, x, walk) for name, x in node.items() if name != "$type"}
        try:
            return self.make(**parts)
        except AttributeError as error:
            raise Misfit(
                f"needs the method {error.name!r}, which its object no longer has"
            ) from None


def _method_parts(method: Any) -> SavedParts:
    owner = method.__self__ if hasattr(method, "__self__") else method.__objclass__
    name = getattr(method, "__name__", "")
    if getattr(owner, name, None) == method:
        return {"of": owner, "name": name}
    if not isinstance(method, MethodType):
        raise Misfit(f"holds the method {name}, which its object has overridden")
    return {"of": owner, "function": method.__func__}  # As `super().play` is.


def _method(of: object, name: str = "", function: Any = None) -> Any:
    return getattr(of, name) if function is None else MethodType(function, of)


METHOD = MadeShape("parlour.method", _method_parts, _method)
DICT_VIEW = MadeShape(
    "parlour.view",
    lambda view: {"of": dict_behind(view), "part": DICT_PARTS[type(view)]},
    lambda of, part: getattr(of, part)(),
)
GETTER = MadeShape(
    "parlour.getter",
    lambda getter: {"kind": type(getter), "of": getter.__reduce__()[1]},
    lambda kind, of: kind(*of),
)


class NamedShape(Shape):
    """Things that a save holds by name alone. Any other of their class goes to `otherwise`."""

    def __init__(
        self, key: str, things: Mapping[str, Any], names: Mapping[int, str], otherwise: Shape
    ) -> None:
        super().__init__(key.removeprefix("$"))
        self.key, self.things, self.names, self.otherwise = key, things, names, otherwise

    def verify(self, value: Any, walk: Walk) -> None:
        if id(value) not in self.names:
            self.otherwise.verify(value, walk)

    def is_frozen(self, value: Any, walk: Walk) -> bool:
        return id(value) in self.names or self.otherwise.is_frozen(value, walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        return value if id(value) in self.names else self.otherwise.copy(value, memo)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        if id(value) in self.names:
            return {self.key: self.names[id(value)]}
        return self.otherwise.dump(value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        return find(self.things, node[self.key], self.label)


def find(named: Mapping[str, Any], name: str, sort: str) -> Any:
    if name not in named:
        raise Misfit(f"needs a {sort} named {name!r}, which the rules no longer have")
    return named[name]
