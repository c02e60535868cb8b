"""Reads one `await`: what it waits for, with which arguments, and what saves call it."""

import ast
import inspect
from collections import Counter
from collections.abc import Iterator
from types import FunctionType

from parlour.flows.runtime import deferred_type
from parlour.flows.scopes import Function
from parlour.flows.source import Source
from parlour.flows.syntax import altered, at, awaits_in, load, statements, store


def primitive_of(source: Source, awaited: ast.Call) -> FunctionType | None:
    """Returns the built-in wait that is called, such as `ask`, or None for a sub-flow."""
    callee = source.resolve(awaited.func)
    return callee if isinstance(callee, FunctionType) and deferred_type(callee) else None


def arguments_of(primitive: FunctionType, awaited: ast.Call) -> dict[str, ast.expr]:
    """Returns a wait's arguments by parameter. Raises `TypeError` if they do not fit."""
    keywords = {each.arg: each.value for each in awaited.keywords if each.arg}
    return inspect.signature(primitive).bind(*awaited.args, **keywords).arguments


def deferred_arguments(source: Source, awaited: ast.Call) -> dict[str, ast.expr]:
    """Returns the arguments, such as `check`, that a wait needs for as long as it is open."""
    primitive = primitive_of(source, awaited)
    holder = deferred_type(primitive)
    if primitive is None or holder is None:
        return {}
    given = arguments_of(primitive, awaited)
    return {name: given[name] for name in holder.__struct_fields__ if name in given}


def can_be_evaluated_again(node: ast.expr) -> bool:
    match node:
        case ast.Lambda():
            return not awaits_in(node)
        case ast.Name() | ast.Constant():
            return True
        case ast.Attribute(owner):
            return can_be_evaluated_again(owner)
        case ast.BinOp(left, ast.BitOr(), right):
            return can_be_evaluated_again(left) and can_be_evaluated_again(right)
        case ast.Tuple(items) | ast.List(items):
            return all(map(can_be_evaluated_again, items))
        case ast.Dict(keys, values):
            return all(each and can_be_evaluated_again(each) for each in (*keys, *values))
    return False


def remember(awaited: ast.Call, argument: ast.expr, name: str) -> ast.expr:
    """Evaluates `argument` once, where it stands, into a local that is saved like any other."""
    kept = at(argument, ast.NamedExpr(store(name), argument))
    awaited.args = [kept if each is argument else each for each in awaited.args]
    awaited.keywords = [
        altered(each, value=kept) if each.value is argument else each for each in awaited.keywords
    ]
    return at(argument, load(name))


def lasting_functions(source: Source, node: ast.AST) -> Iterator[Function]:
    """Yields the lambdas and inner functions that may outlive a wait.

    A wait's own lambdas do not, as they are made afresh from the locals each time.
    """
    remade = {
        each
        for awaiting in awaits_in(node)
        if isinstance(awaiting.value, ast.Call)
        for argument in deferred_arguments(source, awaiting.value).values()
        if can_be_evaluated_again(argument)
        for each in (argument.values if isinstance(argument, ast.Dict) else [argument])
    }
    for inner in ast.walk(node):
        if isinstance(inner, ast.Lambda | ast.FunctionDef) and inner not in remade:
            yield inner


def given_name(source: Source, awaited: ast.Call) -> ast.expr | None:
    """Returns the name that the author gave a wait, as its first argument or by `.named`."""
    if primitive := primitive_of(source, awaited):
        return next(iter(arguments_of(primitive, awaited).values()))
    if isinstance(awaited.func, ast.Attribute) and awaited.func.attr == "named":
        return awaited.args[0] if awaited.args else awaited
    return None


def name_of(awaiting: ast.Await) -> str:
    """Returns the name that `name_waits` gave to an `await`."""
    name: str = vars(awaiting)["wait_name"]
    return name


def name_waits(source: Source, body: list[ast.stmt]) -> None:
    """Names each `await`. One that the author left unnamed is called after its sub-flow."""
    names: dict[ast.Await, str] = {}
    unnamed: dict[ast.Await, str] = {}
    for statement in statements(body):
        calls = {}
        for awaiting in _own_awaits(statement):
            assert isinstance(awaiting.value, ast.Call)
            if isinstance(given := given_name(source, awaiting.value), ast.Constant):
                names[awaiting] = str(given.value)
            else:
                calls[awaiting] = awaiting.value
        callees = Counter(ast.unparse(each.func) for each in calls.values())
        for awaiting, each in calls.items():
            # Named with their arguments, two in one expression cannot be swapped unnoticed.
            callee = ast.unparse(each.func)
            unnamed[awaiting] = ast.unparse(each) if callees[callee] > 1 else callee
    totals = Counter(unnamed.values())
    so_far: Counter[str] = Counter()
    for awaiting in sorted(unnamed, key=_position):
        so_far[name := unnamed[awaiting]] += 1
        # With the total in the name, a save is refused, not misread, once a call is added.
        names[awaiting] = f"{name} {so_far[name]}/{totals[name]}" if totals[name] > 1 else name

    lines: dict[str, int] = {}
    for awaiting in sorted(names, key=_position):
        name = vars(awaiting)["wait_name"] = names[awaiting]
        if name in lines:
            source.refuse(
                awaiting,
                f"the wait name {name!r} is used twice (first on line {lines[name]}). "
                'Give each its own; a sub-flow takes one as `await turn(...).named("again")`.',
            )
        lines.setdefault(name, awaiting.lineno)


def _own_awaits(node: ast.AST) -> Iterator[ast.Await]:
    """Yields a statement's own awaits, and not those of the statements in its blocks."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt):
            yield from _own_awaits(child)
    if isinstance(node, ast.Await):
        yield node


def _position(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset
