"""Finds all that a flow may not contain, and says for each how to write it."""

import ast
import copy
from types import FunctionType
from typing import NamedTuple

from parlour.flows.runtime import Flow, deferred_type
from parlour.flows.scopes import Usage, locals_of, variables_of
from parlour.flows.source import Source
from parlour.flows.syntax import altered, at, awaits_in
from parlour.flows.waits import arguments_of, given_name

_READS_THE_FRAME = (locals, eval, exec)
_AFTER_THE_TRY = "Set a flag there, and wait after the `try` statement."
_OWN_LINE = "Give it a line of its own, `answer = await ...`, and then use `answer`."

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class _Place(NamedTuple):
    """A `_Place` says what is allowed at one point in a flow's syntax."""

    nested: bool = False
    """Whether this is inside a lambda, an inner function or a class."""
    awaited: bool = False
    """Whether a flow that is called here will be awaited."""
    hidden: frozenset[str] = frozenset()
    """Names that a comprehension or an inner function has taken for its own."""
    no_waits: str = ""
    """Why no wait may stand here."""


def validated(source: Source) -> list[ast.stmt]:
    """Returns a copy of the flow's body without the refused waits, so that later passes can run."""
    validator = _Validator(source)
    body = copy.deepcopy(source.node.body)
    for statement in body:
        validator.visit(statement, _Place())
    return [validator.without_refused(statement) for statement in body]


class _Validator:
    """This pass walks a flow, and notes in its `Source` all that it refuses."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.refused: set[ast.AST] = set()

    def refuse(self, node: ast.stmt | ast.expr, advice: str) -> None:
        self.source.refuse(node, advice)
        self.refused.add(node)

    def visit(self, node: ast.AST, place: _Place) -> None:
        match node:
            case ast.Global():
                self.refuse(
                    node, "`global` is not saved with a match. Keep the value in the state."
                )
            case ast.Nonlocal() if not place.nested:
                self.refuse(node, "`nonlocal` is not saved with a match. Keep it in the state.")
            case ast.AsyncFor() | ast.AsyncWith():
                self.refuse(node, "write a plain `for` or `try`, with `await` inside it.")
            case ast.comprehension(is_async=1):
                self.source.refuse(node.iter, "write a plain `for`, with `await` inside it.")
            case ast.AsyncFunctionDef():
                self.refuse(node, "define a sub-flow at the top of the module, with @flow.")
                return
            case ast.Yield() | ast.YieldFrom() if not place.nested:
                self.refuse(node, "a flow cannot `yield`. Emit an event, or return a list.")
            case ast.Await(ast.IfExp() as choice):
                # The same as a choice between two waits, each of which can be named.
                choice.body = at(choice.body, ast.Await(choice.body))
                choice.orelse = at(choice.orelse, ast.Await(choice.orelse))
                self.visit(choice, place)
                return
            case ast.Await(awaited):
                if problem := place.no_waits or self.problem_with(awaited):
                    self.refuse(node, problem)
            case ast.Call(func=callee):
                self.call(node, callee, place)
            case ast.For() if awaits_in(ast.Module([*node.body], [])):
                self.loop(node.iter)
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                for index, each in enumerate(node.generators):
                    if any(map(awaits_in, _inside(node, index))):
                        self.loop(each.iter)
        for child in ast.iter_child_nodes(node):
            self.visit(child, _place_of(child, node, place))

    def call(self, node: ast.Call, callee: ast.expr, place: _Place) -> None:
        if Usage(callee).reads & place.hidden:
            return
        if not place.awaited and self.waits(callee):
            name = ast.unparse(callee)
            self.source.refuse(node, f"{name}(...) does nothing alone. Write `await {name}(...)`.")
        meaning = self.source.resolve(callee)
        if not place.nested and any(meaning is each for each in _READS_THE_FRAME):
            self.source.refuse(node, "name each local that you read: the rest are not saved.")

    def waits(self, callee: ast.expr) -> bool:
        meaning = self.source.resolve(callee)
        if meaning is None and isinstance(callee, ast.Name):
            return callee.id in self.source.later_flows and not self.source.is_local(callee.id)
        return isinstance(meaning, Flow) or deferred_type(meaning) is not None

    def problem_with(self, awaited: ast.expr) -> str:
        if not isinstance(awaited, ast.Call):
            return "await a call: `await ask(...)` or `await sub_flow(...)`."
        callee, title = self.source.resolve(awaited.func), ast.unparse(awaited.func)
        if isinstance(callee, FunctionType) and deferred_type(callee):
            if any(each.arg is None for each in awaited.keywords) or any(
                isinstance(each, ast.Starred) for each in awaited.args
            ):
                return f"write out the arguments of {title}, without * or **."
            try:
                arguments_of(callee, awaited)
            except TypeError as error:
                return f"{title}(...): {error}."
        elif isinstance(callee, FunctionType) and not _may_give_a_flow(callee):
            return f"{title} is not a flow. Write @flow above its `async def`."
        match given_name(self.source, awaited):
            case None:
                return ""
            case ast.Constant(str(name)) if name:
                return ""
        return 'a wait\'s name cannot be computed, as saves refer to it. Write it as "text".'

    def loop(self, iterable: ast.expr) -> None:
        if isinstance(iterable, ast.GeneratorExp | ast.Set | ast.SetComp) or (
            isinstance(iterable, ast.Call)
            and any(self.source.resolve(iterable.func) is lazy for lazy in (map, filter, iter))
        ):
            self.source.refuse(
                iterable,
                "a loop that waits cannot go over a generator or a set, as its place could not "
                "be saved. Wrap it in list(...) or sorted(...).",
            )

    def without_refused(self, statement: ast.stmt) -> ast.stmt:
        refused = self.refused

        class Remover(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                if node in refused:
                    return at(node, ast.Pass() if isinstance(node, ast.stmt) else ast.Constant(0))
                if isinstance(node, ast.Await) and isinstance(node.value, ast.IfExp):
                    return self.visit(node.value)
                return self.generic_visit(node)

        kept = Remover().visit(statement)
        assert isinstance(kept, ast.stmt)
        return kept


def _may_give_a_flow(function: FunctionType) -> bool:
    """Whether it is a lambda, as in `draw_two = lambda g: draw(g, 2)`."""
    return function.__name__ == "<lambda>"


def _inside(node: _Comprehension, index: int) -> list[ast.AST]:
    """Returns the parts of a comprehension that run in each round of one of its loops."""
    loop, *inner = node.generators[index:]
    return [altered(node, generators=inner), loop.target, *loop.ifs]


def _place_of(child: ast.AST, node: ast.AST, place: _Place) -> _Place:
    place = place._replace(awaited=_passes_on(node, child, place))
    match node:
        case ast.Lambda() | ast.FunctionDef() if child is not node.args:
            place = place._replace(nested=True, hidden=place.hidden | locals_of(node))
        case ast.ClassDef():
            place = place._replace(nested=True)
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            place = place._replace(hidden=place.hidden | variables_of(node))
    return place._replace(no_waits=place.no_waits or _why_no_waits(child, node))


def _why_no_waits(child: ast.AST, node: ast.AST) -> str:
    match node:
        case ast.ExceptHandler():
            return f"a wait cannot stand inside `except`. {_AFTER_THE_TRY}"
        case ast.Try() | ast.TryStar() if child in node.finalbody:
            return f"a wait cannot stand inside `finally`. {_AFTER_THE_TRY}"
        case ast.With([first, *_]) if child is not first:
            advice = "End the block before the wait, or write `try` and `finally`."
            return f"a wait cannot stand inside `with`. {advice}"
        case ast.withitem() if child is node.optional_vars:
            return f"a wait cannot stand after `as`. {_OWN_LINE}"
        case ast.GeneratorExp() if any(map(awaits_in, _inside(node, 0))):
            return "a wait cannot stand inside a generator. Write it in [brackets], as a list."
        case ast.FunctionDef() | ast.ClassDef() | ast.arguments():
            return f"a wait cannot stand in a definition. {_OWN_LINE}"
        case ast.AnnAssign() if child is node.annotation or node.value is None:
            return f"a wait cannot stand in an annotation. {_OWN_LINE}"
        case ast.FormattedValue() if child is node.format_spec and node.conversion != -1:
            # Pythons differ on which of the two comes first.
            return f"a wait cannot stand in the format that follows !r, !s or !a. {_OWN_LINE}"
    if type(node).__name__ == "TemplateStr":
        return f"a wait cannot stand inside a t-string. {_OWN_LINE}"
    return ""


def _passes_on(node: ast.AST, child: ast.AST, place: _Place) -> bool:
    """Whether a flow called at `child` will be awaited. An inner function's caller may await it."""
    match node:
        case ast.Await() | ast.Lambda():
            return True
        case ast.Return():
            return place.nested
        case ast.Call():
            return place.awaited and child is node.func
        case ast.Attribute(attr="named") | ast.IfExp():
            return place.awaited
    return False
