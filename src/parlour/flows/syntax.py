"""The one statement that the compiler adds to Python, and ways to build the others.

Our own names are no identifiers, so that no name in a source file can equal one:

    $answer          never outlives a wait
    for seat         the place in a loop
    each seat        the variable of a comprehension that waits
    options of bid   an argument of a wait, kept to be used again
    `pot + 1`        a temporary: an operand that was worked out before a wait in its expression
"""

import ast
import copy
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

N = TypeVar("N", bound=ast.AST)

ANSWER = "$answer"


class Wait(ast.stmt):
    """A `Wait` evaluates `awaited`, suspends, and goes on with the outcome in `$answer`."""

    _fields = ()

    name: str
    awaited: ast.expr
    written: ast.Call
    """`awaited` as the author wrote it, with no temporaries."""
    primitive: object
    deferred: dict[str, ast.expr]
    temporaries: tuple[str, ...]
    """The temporaries that its own expression has worked out so far."""


def is_ours(name: str) -> bool:
    return not name.isidentifier()


def is_temporary(name: str) -> bool:
    return name.startswith("`")


def mangled(name: str, class_name: str | None) -> str:
    """Returns the name that Python gives a `__private` variable inside a class."""
    owner = (class_name or "").lstrip("_")
    is_private = owner and name.startswith("__") and not name.endswith("__")
    return f"_{owner}{name}" if is_private else name


def positional(names: Iterable[str] = ()) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])


def awaits_in(node: ast.AST) -> list[ast.Await]:
    return [inner for inner in ast.walk(node) if isinstance(inner, ast.Await)]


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
    """Yields the blocks of a compound statement that run in the flow's own scope."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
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


def jumps_in(block: list[ast.stmt]) -> list[tuple[list[ast.stmt], ast.stmt]]:
    """Returns each `break` and `continue` of the loop whose body this is, with its block."""
    found: list[tuple[list[ast.stmt], ast.stmt]] = []
    for statement in block:
        if isinstance(statement, ast.Break | ast.Continue):
            found.append((block, statement))
        inner = (
            [statement.orelse] if isinstance(statement, ast.For | ast.While) else blocks(statement)
        )
        found += (each for part in inner for each in jumps_in(part))
    return found
