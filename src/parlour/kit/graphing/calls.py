"""What a flow's source says about its waits: which flows they call, and which moves they take."""

import ast
from contextlib import suppress
from typing import Any

from parlour.engine import Game, Move, menu_of
from parlour.engine.tools import Mentions, registry_of
from parlour.flows.errors import FlowError
from parlour.flows.forks import run_all, run_any
from parlour.flows.runtime import Flow
from parlour.flows.source import outside_of
from parlour.flows.syntax import Wait, waits_in

AnyFlow = Flow[..., Any]


def is_fork(wait: Wait) -> bool:
    return wait.primitive in (run_all, run_any)


def moves_at(flow: AnyFlow, wait: Wait) -> tuple[type[Move], ...]:
    """Empty where the types are only known in play."""
    with suppress(FlowError):
        return menu_of(meaning(flow, wait.deferred["moves"])).kinds
    return ()


def meaning(flow: AnyFlow, node: ast.expr) -> Any:
    """The value of a name, or of names joined by `.`, `|` or commas. None if it is not fixed."""
    match node:
        case ast.Name(name):
            return None if name in flow.locals else outside_of(flow.native).get(name)
        case ast.Attribute(owner, name):
            return getattr(meaning(flow, owner), name, None)
        case ast.BinOp(left, ast.BitOr(), right):
            return (meaning(flow, left), meaning(flow, right))
        case ast.Tuple(items) | ast.List(items):
            return tuple(meaning(flow, item) for item in items)
    return None


def callees(game: Game[Any], flow: AnyFlow, wait: Wait) -> list[AnyFlow]:
    """The flows that a wait may run. For one that is picked in play, those never called by name."""
    if wait.primitive is not None and not is_fork(wait):
        return []
    if named := _named_callees(flow, wait):
        return named
    flows = [each for _, each in sorted(registry_of(game).flows.items())]
    if methods := _methods_called(flows, flow, _callee(wait)):
        return methods
    called = {c for each in flows for w in waits_in(each.body) for c in _named_callees(each, w)}
    names = [each for each in ast.walk(_callee(wait)) if isinstance(each, ast.Name)]
    mentioned = set(map(id, Mentions([meaning(flow, name) for name in names], flow.__module__).all))
    uncalled = [each for each in flows if each not in called and each is not game.play]
    near = [each for each in uncalled if id(each) in mentioned]
    return sorted(near or uncalled, key=lambda each: each.name)


def _methods_called(flows: list[AnyFlow], caller: AnyFlow, node: ast.expr) -> list[AnyFlow]:
    """For `card.play(...)`, every flow that is a method of that name and that `card` may have."""
    match node:
        case ast.Call(ast.Attribute(inner, "named")) | ast.Lambda(_, inner):
            return _methods_called(flows, caller, inner)
        case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), name)) if caller.owner:
            inherited = [vars(base).get(name) for base in caller.owner.__mro__[1:]]
            return [each for each in inherited if isinstance(each, Flow)][:1]
        case ast.Call(ast.Attribute(attr=name)):
            return [each for each in flows if each.owner and each.name == name]
    return []


def _callee(wait: Wait) -> ast.expr:
    return wait.deferred["branch"] if is_fork(wait) else wait.written


def _named_callees(flow: AnyFlow, wait: Wait) -> list[AnyFlow]:
    if wait.primitive is not None and not is_fork(wait):
        return []

    def flows_in(node: ast.expr) -> list[AnyFlow]:
        match node:
            case ast.Call(ast.Attribute(inner, "named")) | ast.Call(inner) | ast.Lambda(_, inner):
                return flows_in(inner)
            case ast.IfExp(_, one, other):
                return [*flows_in(one), *flows_in(other)]
            case ast.Subscript(table) if isinstance(held := meaning(flow, table), dict):
                return [each for each in held.values() if isinstance(each, Flow)]
        return [found] if isinstance(found := meaning(flow, node), Flow) else []

    return list(dict.fromkeys(flows_in(_callee(wait))))
