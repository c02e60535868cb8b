"""Names the lambdas and inner functions of a function, so that a save can say which one it holds.

A name gives the part that the code plays and not its place, so it outlasts edits round it:

    turn: affordable          a `def`, or a lambda that is assigned to a variable
    gain: where=              a lambda that is passed by keyword
    gain: lambda              the only one of its function that plays no such part
    gain: lambda c: c.cost    any lambda whose shorter name another shares
"""

import ast
import opcode
from collections import Counter
from collections.abc import Iterable, Iterator
from types import CodeType

_Span = tuple[object, ...]
"""A definition's name, and its first and last line and column."""
_LOAD_CONST = opcode.opmap["LOAD_CONST"]


def name_inner_functions(
    owner: str, module: ast.Module, codes: Iterable[CodeType]
) -> Iterator[tuple[CodeType, list[str]]]:
    """Yields each function in `codes` with its names. A save writes the first, and a load takes
    any.
    """
    found = [each for code in codes for each in _inside(code)]
    spans = {span for _, span in found}
    roles: dict[ast.Lambda | ast.FunctionDef, str] = {}
    for parent in ast.walk(module) if found else ():
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Lambda | ast.FunctionDef) and _span_of(node) in spans:
                roles[node] = _role_of(node, parent)
    counts = Counter(roles.values())
    names = {}
    for node, role in roles.items():
        text = " ".join(ast.unparse(node).replace('"', "'").split())
        names[_span_of(node)] = [f"{owner}: {each}" for each in [role, text][counts[role] > 1 :]]
    return ((code, names[span]) for code, span in found if span in names)


def _inside(code: CodeType) -> Iterator[tuple[CodeType, _Span]]:
    """Yields each inner function's code and span. The span is that of the instruction that loads
    it.
    """
    if not any(isinstance(each, CodeType) for each in code.co_consts):
        return
    # Read by hand, as `dis` takes seconds over a large flow.
    argument, raw = 0, code.co_code
    for operation, low, span in zip(raw[::2], raw[1::2], code.co_positions(), strict=False):
        argument |= low
        if operation == _LOAD_CONST and isinstance(inner := code.co_consts[argument], CodeType):
            yield inner, (inner.co_name, *span)
            yield from _inside(inner)
        argument = argument << 8 if operation == opcode.EXTENDED_ARG else 0


def _span_of(node: ast.Lambda | ast.FunctionDef) -> _Span:
    return (
        getattr(node, "name", "<lambda>"),
        node.lineno,
        node.end_lineno,
        node.col_offset,
        node.end_col_offset,
    )


def _role_of(node: ast.Lambda | ast.FunctionDef, parent: ast.AST) -> str:
    if isinstance(node, ast.FunctionDef):
        return node.name
    match parent:
        case ast.keyword(str(name)):
            return f"{name}="
        case ast.Assign([ast.Name() | ast.Attribute() as target]) | ast.AnnAssign(target):
            return ast.unparse(target)
    return "lambda"
