"""`@flow`: runs the passes, and turns their syntax into functions in the author's module."""

import __future__

import ast
import inspect
from collections.abc import Callable, Coroutine, Iterable
from types import CellType, CodeType, FunctionType
from typing import Any, ParamSpec, TypeVar

from parlour.flows.cursors import cursor, iterate
from parlour.flows.errors import FlowError
from parlour.flows.liveness import live_locals, local_names
from parlour.flows.lower import ERROR, Lowering
from parlour.flows.normalise import normalise
from parlour.flows.runtime import UNBOUND, Flow, Frame, Site, deferred_type, out_of_budget
from parlour.flows.scopes import Usage
from parlour.flows.source import Source
from parlour.flows.syntax import ANSWER, Wait, altered, at, call, load, store
from parlour.flows.validate import validate

P = ParamSpec("P")
T = TypeVar("T")

_HELPERS = {
    "$Frame": Frame,
    "$UNBOUND": UNBOUND,
    "$NameError": NameError,
    "$locals": locals,
    "$cursor": cursor,
    "$iterate": iterate,
    "$out_of_budget": out_of_budget,
}


def flow(function: Callable[P, Coroutine[Any, Any, T]]) -> Flow[P, T]:
    """Compiles an `async def` into a state machine that can be saved wherever it waits."""
    source = Source(_plain_coroutine_function(function))
    validate(source)
    body = normalise(source)
    live = live_locals(source, body)
    lowering = Lowering(source.filename, body, live)
    sites = [Site(wait.name, wait.lineno, live[wait], wait.primitive) for wait in lowering.waits]
    builder = _Builder(source, local_names(source, body), sites)

    compiled: Flow[P, T] = Flow(source.function, body, sites)
    compiled.enter = builder.entry(lowering.from_start())
    for wait, site in zip(lowering.waits, sites, strict=True):
        rest = [*_unbind(wait, site.live), *lowering.from_wait(wait)]
        site.resume = builder.function(_positional([ANSWER, ERROR, *site.live]), rest)
        if wait.primitive is not None:
            site.deferred = builder.deferred(wait, site.live)
    return compiled


def _plain_coroutine_function(function: object) -> FunctionType:
    if not isinstance(function, FunctionType):
        raise FlowError(f"@flow goes directly above an `async def`, not above {function!r}.")
    code = inspect.unwrap(function).__code__
    place = f"{code.co_filename}:{code.co_firstlineno}: in flow {code.co_name}"
    if hasattr(function, "__wrapped__"):
        raise FlowError(f"{place}: put @flow directly above `async def`, below other decorators.")
    if inspect.isasyncgenfunction(function):
        raise FlowError(f"{place}: a flow cannot `yield`. Emit an event, or return a list.")
    if not inspect.iscoroutinefunction(function):
        raise FlowError(f"{place}: write a flow as `async def`.")
    return function


class _Builder:
    def __init__(self, source: Source, local_names: set[str], sites: list[Site]) -> None:
        self.source = source
        self.local_names = sorted(local_names)
        native = source.function
        self.cells = {name: CellType(value) for name, value in _HELPERS.items()}
        self.cells["$sites"] = CellType(sites)
        self.cells.update(zip(native.__code__.co_freevars, native.__closure__ or (), strict=True))

    def entry(self, body: list[ast.stmt]) -> FunctionType:
        def bare(argument: ast.arg | None) -> ast.arg | None:
            return argument and altered(argument, annotation=None)

        given = self.source.node.args
        signature = ast.arguments(
            posonlyargs=[altered(each, annotation=None) for each in given.posonlyargs],
            args=[altered(each, annotation=None) for each in given.args],
            vararg=bare(given.vararg),
            kwonlyargs=[altered(each, annotation=None) for each in given.kwonlyargs],
            kw_defaults=[None] * len(given.kwonlyargs),
            kwarg=bare(given.kwarg),
            defaults=[],
        )
        function = self.function(signature, body)
        function.__defaults__ = self.source.function.__defaults__
        function.__kwdefaults__ = self.source.function.__kwdefaults__
        return function

    def deferred(self, wait: Wait, live: tuple[str, ...]) -> FunctionType:
        holder = deferred_type(wait.primitive)
        assert holder is not None
        self.cells["$Deferred"] = CellType(holder)
        fields = [wait.deferred.get(name, ast.Constant(None)) for name in holder.__struct_fields__]
        unbind = _unbind(wait, Usage(*fields).reads.intersection(live))
        made = at(wait, ast.Return(call("$Deferred", *fields)))
        return self.function(_positional(live), [*unbind, made])

    def function(self, signature: ast.arguments, body: list[ast.stmt]) -> FunctionType:
        node, native = self.source.node, self.source.function
        # A local must stay one where its assignment was cut off, or a global would show through.
        declare = ast.Assign([*map(store, [ANSWER, *self.local_names])], ast.Constant(None))
        never = at(body[0], ast.If(ast.Constant(False), [declare], []))
        inner = at(node, _define("$flow", signature, [never, *body]))
        outer = at(node, _define("$scope", _positional(self.cells), [inner]))
        flags = native.__code__.co_flags & __future__.annotations.compiler_flag
        module = compile(ast.Module([outer], []), self.source.filename, "exec", flags, True)
        code = _inner_code(_inner_code(module))
        code = _requalified(code, code.co_qualname, native.__qualname__)
        code = code.replace(co_name=native.__name__)
        closure = tuple(self.cells[name] for name in code.co_freevars)
        return FunctionType(code, native.__globals__, native.__name__, None, closure)


def _define(name: str, signature: ast.arguments, body: list[ast.stmt]) -> ast.FunctionDef:
    return ast.FunctionDef(name, signature, body, [], None)


def _positional(names: Iterable[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])


def _inner_code(code: CodeType) -> CodeType:
    return next(each for each in code.co_consts if isinstance(each, CodeType))


def _requalified(code: CodeType, ours: str, authors: str) -> CodeType:
    constants = tuple(
        _requalified(each, ours, authors) if isinstance(each, CodeType) else each
        for each in code.co_consts
    )
    return code.replace(co_qualname=code.co_qualname.replace(ours, authors), co_consts=constants)


def _unbind(place: ast.stmt, names: Iterable[str]) -> list[ast.stmt]:
    def unbind(name: str) -> ast.stmt:
        is_unbound = ast.Compare(load(name), [ast.Is()], [load("$UNBOUND")])
        return at(place, ast.If(is_unbound, [ast.Delete([ast.Name(name, ast.Del())])], []))

    return [unbind(name) for name in sorted(names)]
