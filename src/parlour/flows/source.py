"""Finds a flow's syntax tree, and what its names mean at import."""

import ast
import builtins
import inspect
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import NoReturn

from parlour.flows.errors import FlowError


class Source:
    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.filename = function.__code__.co_filename
        module, self.node = _locate(function)
        # Flows further down the file do not exist yet, so they are known by name alone.
        self.later_flows = {self.node.name} | {
            node.name for node in module.body if isinstance(node, ast.AsyncFunctionDef)
        }

    def refuse(self, node: ast.stmt | ast.expr, advice: str) -> NoReturn:
        raise FlowError(f"{self.filename}:{node.lineno}: in flow {self.node.name}: {advice}")

    def resolve(self, node: ast.expr) -> object:
        """What a name, or a module's attribute, means right now. None if that is not known."""
        if isinstance(node, ast.Attribute):
            owner = self.resolve(node.value)
            return getattr(owner, node.attr, None) if isinstance(owner, ModuleType) else None
        if not isinstance(node, ast.Name) or self.is_local(node.id):
            return None
        code = self.function.__code__
        for name, cell in zip(code.co_freevars, self.function.__closure__ or (), strict=True):
            if name == node.id:
                try:
                    return cell.cell_contents
                except ValueError:
                    return None
        return self.function.__globals__.get(node.id, getattr(builtins, node.id, None))

    def is_local(self, name: str) -> bool:
        code = self.function.__code__
        return name in code.co_varnames or name in code.co_cellvars


def _locate(function: FunctionType) -> tuple[ast.Module, ast.AsyncFunctionDef]:
    code = function.__code__
    try:
        module = _parse("".join(inspect.findsource(function)[0]))
    except (OSError, SyntaxError):
        module = ast.Module([], [])
    for node in ast.walk(module):
        if isinstance(node, ast.AsyncFunctionDef) and node.name == code.co_name:
            first_line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if first_line == code.co_firstlineno:
                return module, node
    raise FlowError(
        f"{code.co_filename}:{code.co_firstlineno}: in flow {code.co_name}: there is no source "
        "to read. Put the flow in a .py file; it cannot be typed at a prompt or made by exec()."
    )


@lru_cache(maxsize=4)
def _parse(text: str) -> ast.Module:
    return ast.parse(text)
