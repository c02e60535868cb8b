"""Refuses what a flow may not contain, wherever it stands."""

import ast

from parlour.flows.runtime import Flow, deferred_type
from parlour.flows.source import Source

_READS_THE_FRAME = (locals, eval, exec)


def validate(source: Source) -> None:
    for statement in source.node.body:
        _visit(source, statement, nested=False, awaited=False)


def _visit(source: Source, node: ast.AST, *, nested: bool, awaited: bool) -> None:
    match node:
        case ast.Global():
            source.refuse(node, "`global` is not saved with a match. Keep the value in the state.")
        case ast.Nonlocal() if not nested:
            source.refuse(node, "`nonlocal` is not saved with a match. Keep it in the state.")
        case ast.AsyncFor() | ast.AsyncWith():
            source.refuse(node, "write a plain `for` or `try`, with `await` inside it.")
        case ast.AsyncFunctionDef():
            source.refuse(node, "define a sub-flow at the top of the module, with @flow.")
        case ast.Call(func=callee):
            if not awaited and _waits(source, callee):
                name = ast.unparse(callee)
                source.refuse(node, f"{name}(...) does nothing alone. Write `await {name}(...)`.")
            if not nested and any(source.resolve(callee) is each for each in _READS_THE_FRAME):
                source.refuse(node, "name each local that you read: the rest are not saved.")

    for child in ast.iter_child_nodes(node):
        _visit(
            source,
            child,
            nested=nested or isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef),
            awaited=_passes_on(node, child, awaited),
        )


def _passes_on(node: ast.AST, child: ast.AST, awaited: bool) -> bool:
    """Whether a flow called at `child` will be awaited. A lambda's is, by `run_all`."""
    match node:
        case ast.Await() | ast.Lambda():
            return True
        case ast.Call():
            return awaited and child is node.func
        case ast.Attribute(attr="named") | ast.IfExp():
            return awaited
    return False


def _waits(source: Source, callee: ast.expr) -> bool:
    meaning = source.resolve(callee)
    if meaning is None and isinstance(callee, ast.Name):
        return callee.id in source.later_flows and not source.is_local(callee.id)
    return isinstance(meaning, Flow) or deferred_type(meaning) is not None
