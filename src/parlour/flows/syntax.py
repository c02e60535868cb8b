"""The one statement that the compiler adds to Python, and ways to build the others.

Our own names start with `$` or hold a space, so that no name in a source file can equal one.
"""

import ast
import copy
from collections.abc import Iterator
from typing import Any, TypeVar

N = TypeVar("N", bound=ast.AST)

ANSWER = "$answer"


class Wait(ast.stmt):
    """Evaluates `awaited`, suspends, and goes on with the outcome in `$answer`."""

    _fields = ()

    name: str
    awaited: ast.expr
    primitive: object
    deferred: dict[str, ast.expr]


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def store(name: str) -> ast.Name:
    return ast.Name(name, ast.Store())


def call(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(load(name), list(args), [])


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([store(name)], value)


def at(place: ast.AST, node: N) -> N:
    """Gives new syntax the author's line, for tracebacks, debuggers and coverage."""
    pending: list[ast.AST] = [ast.copy_location(node, place)]
    while pending:
        for child in ast.iter_child_nodes(pending.pop()):
            if not hasattr(child, "lineno"):
                pending.append(ast.copy_location(child, place))
    return node


def altered(node: N, **fields: Any) -> N:
    twin = copy.copy(node)
    for name, value in fields.items():
        setattr(twin, name, value)
    return twin


def blocks(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The blocks of a compound statement that run in the flow's own scope."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return
    for field in ("body", "orelse", "finalbody"):
        yield getattr(statement, field, [])
    for clause in (*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
        yield clause.body


def statements(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in block:
        yield statement
        for inner in blocks(statement):
            yield from statements(inner)


def waits_in(block: list[ast.stmt]) -> list[Wait]:
    return [statement for statement in statements(block) if isinstance(statement, Wait)]
