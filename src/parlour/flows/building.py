"""Turns a flow's lowered syntax into functions that belong to the author's module."""

import __future__

import ast
from collections.abc import Callable, Iterable
from types import CellType, CodeType, FunctionType
from typing import Any

from parlour.flows.cursors import DONE, cursor, iterate, keepable
from parlour.flows.lower import ERROR
from parlour.flows.runtime import UNBOUND, Frame, WaitSite, cell_for, deferred_type, out_of_budget
from parlour.flows.scopes import Usage, parameters
from parlour.flows.source import Source
from parlour.flows.syntax import (
    ANSWER,
    Wait,
    altered,
    at,
    call,
    is_ours,
    load,
    mangled,
    positional,
    statements,
    store,
)

_HELPERS = {
    "$Frame": Frame,
    "$UNBOUND": UNBOUND,
    "$AssertionError": AssertionError,
    "$NameError": NameError,
    "$locals": locals,
    "$get": dict.get,
    "$set": set,
    "$add": set.add,
    "$append": list.append,
    "$put": dict.__setitem__,
    "$DONE": DONE,
    "$cursor": cursor,
    "$iterate": iterate,
    "$keepable": keepable,
    "$out_of_budget": out_of_budget,
}


class Builder:
    """A `Builder` compiles one flow's functions, with the author's globals and closure."""

    def __init__(
        self, source: Source, native: FunctionType, local_names: set[str], sites: list[WaitSite]
    ) -> None:
        self.source, self.native, self.class_name = source, native, source.class_name
        self.local_names = sorted(local_names)
        self.cells = {name: CellType(value) for name, value in _HELPERS.items()}
        self.cells["$sites"] = CellType(sites)
        self.cells.update(zip(native.__code__.co_freevars, native.__closure__ or (), strict=True))
        self.always_bound = parameters(source.node.args).difference(
            *(Usage(each).binds for each in statements(source.node.body))
        )
        self.codes: list[CodeType] = []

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
        function = self._function(self._compile(signature, body))
        function.__defaults__ = self.native.__defaults__
        function.__kwdefaults__ = self.native.__kwdefaults__
        return function

    def resume(self, wait: Wait, site: WaitSite, rest: list[ast.stmt]) -> Callable[..., Any]:
        return self._from_a_frame(
            site, [ANSWER, ERROR], [*self._unbind(wait, site, site.live), *rest]
        )

    def deferred(self, wait: Wait, site: WaitSite) -> Callable[..., Any]:
        holder = deferred_type(wait.primitive)
        assert holder is not None
        self.cells["$Deferred"] = CellType(holder)
        fields = [wait.deferred.get(name, ast.Constant(None)) for name in holder.__struct_fields__]
        unbind = self._unbind(wait, site, Usage(*fields).reads.intersection(site.live))
        made = at(wait, ast.Return(call("$Deferred", *fields)))
        return self._from_a_frame(site, [], [*unbind, made])

    def _unbind(self, place: ast.stmt, site: WaitSite, names: Iterable[str]) -> list[ast.stmt]:
        """Returns statements that delete the locals which had no value when the flow waited."""

        def unbind(name: str) -> ast.stmt:
            is_unbound = ast.Compare(load(name), [ast.Is()], [load("$UNBOUND")])
            return at(place, ast.If(is_unbound, [ast.Delete([ast.Name(name, ast.Del())])], []))

        in_doubt = {name for name in names if not is_ours(name)} - self.always_bound
        return [unbind(name) for name in sorted(in_doubt.difference(site.shared))]

    def _from_a_frame(
        self, site: WaitSite, first: list[str], body: list[ast.stmt]
    ) -> Callable[..., Any]:
        """Compiles a function that takes the parameters `first`, and then a frame's values."""
        places = [store("$cell" if name in site.shared else name) for name in site.slots]
        unpack = at(body[0], ast.Assign([ast.Tuple([*places], ast.Store())], load("$values")))
        code = self._compile(positional([*first, "$values"]), [unpack, *body], site.shared)
        if not site.shared:
            return self._function(code)
        # Only a new function can be given other cells, so one is made for each call.
        shared = {mangled(name, self.class_name): site.slots.index(name) for name in site.shared}
        sources = [
            shared[name] if name in shared else self.cells[name] for name in code.co_freevars
        ]
        scope = self.native.__globals__

        def with_cells(*arguments: Any) -> Any:
            values = arguments[-1]
            cells = [cell_for(values[each]) if isinstance(each, int) else each for each in sources]
            return FunctionType(code, scope, None, None, tuple(cells))(*arguments)

        return with_cells

    def _function(self, code: CodeType) -> FunctionType:
        closure = tuple(self.cells[name] for name in code.co_freevars)
        return FunctionType(code, self.native.__globals__, None, None, closure)

    def _compile(
        self, signature: ast.arguments, body: list[ast.stmt], shared: tuple[str, ...] = ()
    ) -> CodeType:
        node, native = self.source.node, self.native
        # A local must stay one where its assignment was cut off, or a global would show through.
        declare = ast.Assign([*map(store, [ANSWER, *self.local_names])], ast.Constant(None))
        never = at(body[0], ast.If(ast.Constant(False), [declare], []))
        sharing = [at(body[0], ast.Nonlocal([*shared]))] if shared else []
        inner = _define("$flow", signature, [*sharing, never, *body])
        outside = {*self.cells, *(mangled(name, self.class_name) for name in shared)}
        outer: ast.stmt = _define("$scope", positional(sorted(outside)), [inner])
        if self.class_name:
            # So that Python mangles `__names` as it did in the author's class.
            outer = altered(ast.parse("class _: pass").body[0], name=self.class_name, body=[outer])
            ast.copy_location(outer, node)
        flags = native.__code__.co_flags & __future__.annotations.compiler_flag
        code = compile(ast.Module([at(node, outer)], []), self.source.filename, "exec", flags, True)
        while code.co_name != "$flow":
            code = next(each for each in code.co_consts if isinstance(each, CodeType))
        code = _requalified(code, code.co_qualname, native.__qualname__)
        self.codes.append(code.replace(co_name=native.__name__))
        return self.codes[-1]


def _define(name: str, signature: ast.arguments, body: list[ast.stmt]) -> ast.FunctionDef:
    return ast.FunctionDef(name, signature, body, [], None)


def _requalified(code: CodeType, ours: str, authors: str) -> CodeType:
    constants = tuple(
        _requalified(each, ours, authors) if isinstance(each, CodeType) else each
        for each in code.co_consts
    )
    return code.replace(co_qualname=code.co_qualname.replace(ours, authors), co_consts=constants)
