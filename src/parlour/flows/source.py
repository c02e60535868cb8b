"""Finds a flow's syntax tree, and what its names mean at import."""

import ast
import builtins
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from types import FunctionType, ModuleType
from typing import Any

from parlour.flows.errors import FlowError
from parlour.flows.scopes import locals_of
from parlour.flows.syntax import is_ours


class Source:
    """A `Source` is one `async def` in its module, with the problems that have been found in it."""

    def __init__(
        self,
        module: ast.Module,
        node: ast.AsyncFunctionDef,
        filename: str,
        outside: Mapping[str, Any],
    ) -> None:
        self.module, self.node, self.filename = module, node, filename
        self.outside = outside
        """The values of the names that are not the flow's own."""
        self.locals = locals_of(node)
        self.problems: list[tuple[int, str]] = []
        # Flows further down the file do not exist yet, so they are known by name alone.
        self.later_flows = {node.name} | {
            each.name for each in module.body if isinstance(each, ast.AsyncFunctionDef)
        }

    def refuse(self, node: ast.stmt | ast.expr, advice: str) -> None:
        problem = f"{self.filename}:{node.lineno}: in flow {self.node.name}: {advice}"
        self.problems.append((node.lineno, problem))

    def resolve(self, node: ast.expr) -> object:
        """Returns what a name or a module's attribute means now, or None if that is not known."""
        if isinstance(node, ast.Attribute):
            owner = self.resolve(node.value)
            return getattr(owner, node.attr, None) if isinstance(owner, ModuleType) else None
        if not isinstance(node, ast.Name) or self.is_local(node.id):
            return None
        return self.outside.get(node.id, getattr(builtins, node.id, None))

    def is_local(self, name: str) -> bool:
        return name in self.locals or is_ours(name)

    @cached_property
    def class_name(self) -> str | None:
        """The name of the nearest class round the flow, by which Python mangles `__names`."""
        around = [
            each
            for each in _definitions(self.module)
            if isinstance(each, ast.ClassDef)
            and each.lineno < self.node.lineno <= (each.end_lineno or 0)
        ]
        return around[-1].name if around else None

    def later_in_the_file(self, decorator: object) -> "Iterator[Source]":
        """Yields the flows below this one, which the import has yet to reach."""
        for node in _definitions(self.module):
            if (
                isinstance(node, ast.AsyncFunctionDef)
                and node.lineno > self.node.lineno
                and decorator in map(self.resolve, node.decorator_list)
            ):
                yield Source(self.module, node, self.filename, self.outside)


def source_of(function: FunctionType) -> Source:
    code = function.__code__
    module = module_of(function)
    for node in _definitions(module):
        if isinstance(node, ast.AsyncFunctionDef) and node.name == code.co_name:
            first_line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if first_line == code.co_firstlineno:
                return Source(module, node, code.co_filename, outside_of(function))
    raise FlowError(
        f"{code.co_filename}:{code.co_firstlineno}: in flow {code.co_name}: there is no source "
        "to read. Put the flow in a .py file; it cannot be typed at a prompt or made by exec()."
    )


def module_of(function: FunctionType) -> ast.Module:
    """Returns the syntax of the file that holds a function. It is empty if there is no file."""
    try:
        return _parse("".join(inspect.findsource(function)[0]))
    except (OSError, SyntaxError):
        return ast.Module([], [])


def outside_of(function: FunctionType) -> dict[str, Any]:
    """Returns a function's globals and the variables that it closes over. An unset one is None."""
    names = function.__code__.co_freevars
    outside = {**function.__globals__, **dict.fromkeys(names)}
    for name, cell in zip(names, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            outside[name] = cell.cell_contents
    return outside


@lru_cache(maxsize=4)
def _definitions(module: ast.Module) -> list[ast.ClassDef | ast.AsyncFunctionDef]:
    """Returns a module's classes and `async def`s, each before those that are inside it."""
    return [x for x in ast.walk(module) if isinstance(x, ast.ClassDef | ast.AsyncFunctionDef)]


@lru_cache(maxsize=4)
def _parse(text: str) -> ast.Module:
    return ast.parse(text)
