"""Follows an answer through the code after its wait, so that each arrow has only its own moves.

A value here is a move's class, None, True, False, a tuple of values, or `UNKNOWN`.
"""

import ast
from typing import Any, get_args

from parlour.flows.scopes import Usage
from parlour.kit.graphing.calls import AnyFlow, meaning

UNKNOWN: Any = ...

Known = dict[str, Any]


def value_of(node: ast.expr | None, known: Known, flow: AnyFlow) -> Any:
    match node:
        case None:
            return None
        case ast.Constant(bool() | None as constant):
            return constant
        case ast.Name(name):
            return known.get(name, UNKNOWN)
        case ast.Subscript(whole, ast.Constant(int(index))):
            parts = value_of(whole, known, flow)
            return parts[index] if isinstance(parts, tuple) and index < len(parts) else UNKNOWN
        case ast.UnaryOp(ast.Not(), operand):
            truth = truth_of(operand, known, flow)
            return UNKNOWN if truth is None else not truth
        case ast.Compare(left, [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]):
            value = value_of(left, known, flow)
            return value if value is UNKNOWN else (value is None) == isinstance(test, ast.Is)
        case ast.Call(ast.Name("isinstance"), [subject, kinds]):
            return _is_instance(value_of(subject, known, flow), meaning(flow, kinds))
        case ast.BoolOp(operator, operands):
            for operand in operands[:-1]:
                truth = truth_of(operand, known, flow)
                if truth is None:
                    return UNKNOWN
                if truth == isinstance(operator, ast.Or):
                    return value_of(operand, known, flow)
            return value_of(operands[-1], known, flow)
    return UNKNOWN


def truth_of(node: ast.expr, known: Known, flow: AnyFlow) -> bool | None:
    if isinstance(node, ast.Constant):
        return bool(node.value)
    if isinstance(node, ast.BoolOp):
        decisive = isinstance(node.op, ast.Or)
        truths = [truth_of(each, known, flow) for each in node.values]
        return decisive if decisive in truths else None if None in truths else not decisive
    value = value_of(node, known, flow)
    return None if value is UNKNOWN else bool(value)


def matches(pattern: ast.pattern, value: Any, flow: AnyFlow) -> bool | None:
    match pattern:
        case ast.MatchAs(pattern=inner):
            return True if inner is None else matches(inner, value, flow)
        case _ if value is UNKNOWN:
            return None
        case ast.MatchOr(patterns):
            found = [matches(each, value, flow) for each in patterns]
            return True if True in found else None if None in found else False
        case ast.MatchSingleton(constant):
            return value is constant
        case ast.MatchClass(kind, positional, _, named):
            fits = _is_instance(value, meaning(flow, kind))
            parts = [matches(each, UNKNOWN, flow) for each in (*positional, *named)]
            return _all([None if fits is UNKNOWN else fits, *parts])
        case ast.MatchSequence(patterns):
            if not isinstance(value, tuple):
                return False
            if len(patterns) == len(value):
                return _all([matches(*each, flow) for each in zip(patterns, value, strict=True)])
    return None


def after_assigning(node: ast.AST, known: Known, flow: AnyFlow) -> Known:
    bound = Usage(node).binds
    after = {name: value for name, value in known.items() if name not in bound}
    match node:
        case ast.Assign([target], value) | ast.AnnAssign(target, value=ast.expr() as value):
            _bind(target, value_of(value, known, flow), after)
    return after


def _bind(target: ast.expr, value: Any, known: Known) -> None:
    if isinstance(target, ast.Name) and value is not UNKNOWN:
        known[target.id] = value
    elif isinstance(target, ast.Tuple) and isinstance(value, tuple):
        for part, each in zip(target.elts, value, strict=False):
            _bind(part, each, known)


def _is_instance(value: Any, kinds: Any) -> Any:
    if value is UNKNOWN or kinds is None:
        return UNKNOWN
    if parts := (kinds if isinstance(kinds, tuple) else get_args(kinds)):
        found = [_is_instance(value, each) for each in parts]
        return True if True in found else UNKNOWN if UNKNOWN in found else False
    if not isinstance(kinds, type):
        return UNKNOWN
    return issubclass(value if isinstance(value, type) else type(value), kinds)


def _all(truths: list[bool | None]) -> bool | None:
    return False if False in truths else None if None in truths else True
