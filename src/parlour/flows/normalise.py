"""Brings every `await` to one form, a `Wait` statement, and gives waiting loops a cursor."""

import ast
import copy
import inspect
from collections import Counter
from types import FunctionType

from parlour.flows.cursors import CURSOR_MAKERS
from parlour.flows.runtime import deferred_type
from parlour.flows.source import Source
from parlour.flows.syntax import (
    ANSWER,
    Wait,
    altered,
    assign,
    at,
    call,
    load,
    store,
    waits_in,
)

_OWN_LINE = "Give it a line of its own, `answer = await ...`, and then use `answer`."
_CURSOR_NAMES = {maker.__name__ for maker in CURSOR_MAKERS}


def normalise(source: Source) -> list[ast.stmt]:
    body = _Normaliser(source).block(copy.deepcopy(source.node.body), loops=())
    _make_names_unique(source, waits_in(body))
    return body


class _Normaliser:
    def __init__(self, source: Source) -> None:
        self.source = source

    def block(self, block: list[ast.stmt], loops: tuple[str, ...]) -> list[ast.stmt]:
        return [new for statement in block for new in self.statement(statement, loops)]

    def statement(self, node: ast.stmt, loops: tuple[str, ...]) -> list[ast.stmt]:
        if _first_await(node) is None:
            return [node]
        before: list[ast.stmt] = []
        match node:
            case ast.Expr(ast.Await() as awaiting):
                return [self.wait(awaiting)]
            case ast.Assign() | ast.AnnAssign() | ast.Return() if node.value:
                node.value = self.hoist(node.value, before)
                self.forbid(node, f"a wait cannot stand inside an expression. {_OWN_LINE}")
            case ast.If():
                match node.test:
                    case ast.UnaryOp(ast.Not()) as negation:
                        negation.operand = self.hoist(negation.operand, before)
                    case _:
                        node.test = self.hoist(node.test, before)
                self.forbid(node.test, f"a wait cannot stand inside an expression. {_OWN_LINE}")
            case ast.Match():
                node.subject = self.hoist(node.subject, before)
                for part in (node.subject, *(case.guard for case in node.cases if case.guard)):
                    self.forbid(part, f"a wait cannot stand inside an expression. {_OWN_LINE}")
                for case in node.cases:
                    case.body = self.block(case.body, loops)
            case ast.While():
                advice = "Write `while True:`, and `if not await ...: break` inside it."
                self.forbid(node.test, f"a wait cannot be a loop's condition. {advice}")
            case ast.For():
                for part in (node.target, node.iter):
                    self.forbid(part, f"a wait cannot stand in a loop's header. {_OWN_LINE}")
                if _first_await(ast.Module(node.body, [])):
                    loops = (*loops, self.give_cursor(node, loops, before))
            case ast.Try() | ast.TryStar():
                advice = "Set a flag there, and wait after the `try` statement."
                for handler in node.handlers:
                    self.forbid(handler, f"a wait cannot stand inside `except`. {advice}")
                for cleanup in node.finalbody:
                    self.forbid(cleanup, f"a wait cannot stand inside `finally`. {advice}")
            case ast.With():
                advice = "End the block before the wait, or write `try` and `finally`."
                self.forbid(node, f"a wait cannot stand inside `with`. {advice}")
            case _:
                self.forbid(node, f"a wait cannot stand inside an expression. {_OWN_LINE}")
        if isinstance(node, ast.If | ast.While | ast.For | ast.Try | ast.TryStar):
            node.body = self.block(node.body, loops)
            node.orelse = self.block(node.orelse, loops)
        return [*before, node]

    def forbid(self, node: ast.AST, advice: str) -> None:
        if awaiting := _first_await(node):
            for inner in ast.walk(node):
                if hasattr(inner, "generators") and awaiting in ast.walk(inner):
                    advice = "a wait cannot stand inside a comprehension. Write a `for` loop."
            self.source.refuse(awaiting, advice)

    def hoist(self, value: ast.expr, before: list[ast.stmt]) -> ast.expr:
        if not isinstance(value, ast.Await):
            return value
        before.append(self.wait(value))
        return at(value, load(ANSWER))

    def wait(self, awaiting: ast.Await) -> Wait:
        awaited = awaiting.value
        self.forbid(awaited, f"a wait cannot stand inside another's arguments. {_OWN_LINE}")
        if not isinstance(awaited, ast.Call):
            self.source.refuse(awaiting, "await a call: `await ask(...)` or `await sub_flow(...)`.")
        wait = ast.copy_location(Wait(), awaiting)
        wait.awaited, wait.primitive, wait.deferred = awaited, None, {}
        callee = self.source.resolve(awaited.func)
        if isinstance(callee, FunctionType):
            self.describe_primitive(wait, awaited, callee)
        elif isinstance(awaited.func, ast.Attribute) and awaited.func.attr == "named":
            wait.name = self.literal_name(awaited, awaited.args[0] if awaited.args else None)
        else:
            wait.name = ast.unparse(awaited.func)
        return wait

    def describe_primitive(self, wait: Wait, awaited: ast.Call, callee: FunctionType) -> None:
        title = ast.unparse(awaited.func)
        deferred = deferred_type(callee)
        if deferred is None:
            self.source.refuse(
                awaited, f"{title} is not a flow. Write @flow above its `async def`."
            )
        keywords = {each.arg: each.value for each in awaited.keywords if each.arg}
        if len(keywords) < len(awaited.keywords) or any(
            isinstance(argument, ast.Starred) for argument in awaited.args
        ):
            self.source.refuse(awaited, f"write out the arguments of {title}, without * or **.")
        try:
            arguments = inspect.signature(callee).bind(*awaited.args, **keywords).arguments
        except TypeError as error:
            self.source.refuse(awaited, f"{title}(...): {error}.")
        wait.primitive = callee
        wait.name = self.literal_name(awaited, next(iter(arguments.values())))
        for parameter in deferred.__struct_fields__:
            if given := arguments.get(parameter):
                if not _can_be_evaluated_again(given):
                    given = _remember(awaited, given, f"{parameter} of {wait.name}")
                wait.deferred[parameter] = given

    def literal_name(self, awaited: ast.Call, name: ast.expr | None) -> str:
        if not (isinstance(name, ast.Constant) and isinstance(name.value, str) and name.value):
            advice = 'a wait\'s name cannot be computed, as saves refer to it. Write it as "text".'
            self.source.refuse(awaited, advice)
        return name.value

    def give_cursor(self, loop: ast.For, loops: tuple[str, ...], before: list[ast.stmt]) -> str:
        if isinstance(loop.iter, ast.GeneratorExp | ast.Set | ast.SetComp) or (
            isinstance(loop.iter, ast.Call)
            and any(self.source.resolve(loop.iter.func) is lazy for lazy in (map, filter, iter))
        ):
            self.source.refuse(
                loop.iter,
                "a loop that waits cannot go over a generator or a set, as its place could not "
                "be saved. Wrap it in list(...) or sorted(...).",
            )
        name = "for " + ast.unparse(loop.target).strip("()")
        while name in loops:
            name += "'"
        where = ast.Constant(f"{self.source.filename}:{loop.lineno}")
        before.append(at(loop, assign(name, call("$cursor", _lazily(loop.iter), where))))
        loop.iter = at(loop.iter, load(name))
        return name


def _first_await(node: ast.AST) -> ast.Await | None:
    return next((inner for inner in ast.walk(node) if isinstance(inner, ast.Await)), None)


def _lazily(iterable: ast.expr) -> ast.expr:
    """Routes `enumerate(...)` and its kin to our cursors, which see what they are made from."""
    match iterable:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _CURSOR_NAMES:
            arguments = [iterable.func, *map(_lazily, iterable.args)]
            return at(iterable, altered(iterable, func=load("$iterate"), args=arguments))
    return iterable


def _can_be_evaluated_again(node: ast.expr) -> bool:
    match node:
        case ast.Lambda() | ast.Name() | ast.Constant():
            return True
        case ast.Attribute(owner):
            return _can_be_evaluated_again(owner)
        case ast.BinOp(left, ast.BitOr(), right):
            return _can_be_evaluated_again(left) and _can_be_evaluated_again(right)
        case ast.Tuple(items) | ast.List(items):
            return all(map(_can_be_evaluated_again, items))
    return False


def _remember(awaited: ast.Call, argument: ast.expr, name: str) -> ast.expr:
    """Evaluates `argument` once, where it stands, into a local that is saved like any other."""
    kept = at(argument, ast.NamedExpr(store(name), argument))
    awaited.args = [kept if each is argument else each for each in awaited.args]
    for keyword in awaited.keywords:
        if keyword.value is argument:
            keyword.value = kept
    return at(argument, load(name))


def _make_names_unique(source: Source, waits: list[Wait]) -> None:
    unnamed = [wait for wait in waits if not wait.primitive and not _is_named(wait)]
    totals = Counter(wait.name for wait in unnamed)
    so_far: Counter[str] = Counter()
    for wait in unnamed:
        so_far[wait.name] += 1
        if totals[wait.name] > 1:
            # With the total in the name, a save is refused, not misread, once a call is added.
            wait.name += f" {so_far[wait.name]}/{totals[wait.name]}"
    lines: dict[str, int] = {}
    for wait in waits:
        if wait.name in lines:
            source.refuse(
                wait,
                f"the wait name {wait.name!r} is used twice (first on line {lines[wait.name]}). "
                'Give each its own; a sub-flow takes one as `await turn(...).named("again")`.',
            )
        lines[wait.name] = wait.lineno


def _is_named(wait: Wait) -> bool:
    match wait.awaited:
        case ast.Call(ast.Attribute(attr="named")):
            return True
    return False
