"""Writes a flow's body from its start, and from each wait on, as code that never waits."""

import ast
from collections.abc import Mapping

from parlour.flows.runtime import LOOP_BUDGET, UNREAD, WaitSite
from parlour.flows.syntax import (
    Wait,
    altered,
    assign,
    at,
    blocks,
    call,
    jumps_in,
    load,
    mangled,
    positional,
    statements,
    store,
    waits_in,
)

ERROR = "$error"
_AWAITED = "$awaited"
_SUSPENDING = "$suspending"
_ITEM = "$next"
_FUEL = "$fuel"


class Lowering:
    """A `Lowering` rewrites one flow's body so that each wait returns a `Frame`."""

    def __init__(
        self,
        filename: str,
        body: list[ast.stmt],
        sites: Mapping[Wait, WaitSite],
        class_name: str | None,
    ) -> None:
        self.filename = filename
        self.body = body
        self.sites = sites
        self.class_name = class_name
        self._waits = {each: {*waits_in([each])} for each in statements(body)}
        self._has_finally = any(getattr(each, "finalbody", None) for each in self._waits)
        self._lowered: dict[ast.stmt, list[ast.stmt]] = {}

    def from_start(self) -> list[ast.stmt]:
        return [*self._prologue(self.body[0]), *self._block(self.body)]

    def from_wait(self, wait: Wait) -> list[ast.stmt]:
        return [*self._prologue(wait), *self._rest_of_block(self.body, wait)]

    def _prologue(self, place: ast.stmt) -> list[ast.stmt]:
        return [*self._note(place, False), at(place, assign(_FUEL, ast.Constant(LOOP_BUDGET)))]

    def _note(self, place: ast.stmt, is_suspending: bool) -> list[ast.stmt]:
        """Records whether the flow is suspending. Only a flow with a `finally` needs to know."""
        return [at(place, assign(_SUSPENDING, ast.Constant(is_suspending)))] * self._has_finally

    def _block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        for statement in block:
            if statement not in self._lowered:
                self._lowered[statement] = self._statement(statement)
        return [new for statement in block for new in self._lowered[statement]]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case Wait():
                return self._suspend(node)
            case ast.If():
                return [altered(node, body=self._block(node.body), orelse=self._block(node.orelse))]
            case ast.For(target, ast.Name(name) as place) if name.startswith("for "):
                item = ast.NamedExpr(
                    store(_ITEM), ast.Call(ast.Attribute(place, "advance", ast.Load()), [], [])
                )
                more = ast.Compare(item, [ast.IsNot()], [load("$DONE")])
                take = at(target, ast.Assign([target], load(_ITEM)))
                body = [take, *self._burn_fuel(node), *self._block(node.body)]
                return [at(node, ast.While(more, body, self._block(node.orelse)))]
            case ast.While() | ast.For():
                body = [*self._burn_fuel(node), *self._block(node.body)]
                return [altered(node, body=body, orelse=self._block(node.orelse))]
            case ast.Match():
                cases = [altered(case, body=self._block(case.body)) for case in node.cases]
                return [altered(node, cases=cases)]
            case ast.Try() | ast.TryStar():
                return [self._attempt(node, self._block(node.body))]
            case ast.With():
                return [altered(node, body=self._block(node.body))]
            case ast.AnnAssign():
                # As `(name): int`, which Python allows for a variable that closures share.
                return [altered(node, simple=0)]
        return [node]

    def _attempt(self, node: ast.Try | ast.TryStar, body: list[ast.stmt]) -> ast.stmt:
        return altered(
            node,
            body=body,
            handlers=[altered(each, body=self._block(each.body)) for each in node.handlers],
            orelse=self._block(node.orelse),
            finalbody=self._cleanup(node),
        )

    def _cleanup(self, node: ast.Try | ast.TryStar) -> list[ast.stmt]:
        """Guards a `finally`, so that it does not run at the `return` by which a flow suspends."""
        if not node.finalbody:
            return []
        leaving = ast.UnaryOp(ast.Not(), load(_SUSPENDING))
        return [at(node.finalbody[0], ast.If(leaving, self._block(node.finalbody), []))]

    def _suspend(self, wait: Wait) -> list[ast.stmt]:
        def suspension(values: ast.expr) -> list[ast.stmt]:
            return [ast.Return(call("$Frame", site, load(_AWAITED), values))]

        def slot(name: str, value: ast.expr) -> ast.expr:
            return _cell_of(name) if name in self.sites[wait].shared else value

        site = ast.Subscript(load("$sites"), ast.Constant([*self.sites].index(wait)), ast.Load())
        names = self.sites[wait].slots
        all_bound = ast.Tuple([slot(name, load(name)) for name in names], ast.Load())
        some_unbound = ast.Tuple([slot(name, self._if_bound(name)) for name in names], ast.Load())
        fallback = ast.ExceptHandler(load("$NameError"), None, suspension(some_unbound))
        return [
            at(wait, assign(_AWAITED, _without_unread_arguments(wait))),
            *self._note(wait, True),
            at(wait, ast.Try(suspension(all_bound), [fallback], [], [])),
        ]

    def _if_bound(self, name: str) -> ast.expr:
        key = ast.Constant(mangled(name, self.class_name))
        return call("$get", call("$locals"), key, load("$UNBOUND"))

    def _burn_fuel(self, loop: ast.stmt) -> list[ast.stmt]:
        empty = ast.Compare(load(_FUEL), [ast.Lt()], [ast.Constant(0)])
        stop = ast.Expr(call("$out_of_budget", ast.Constant(f"{self.filename}:{loop.lineno}")))
        return [
            at(loop, ast.AugAssign(store(_FUEL), ast.Sub(), ast.Constant(1))),
            at(loop, ast.If(empty, [stop], [])),
        ]

    def _holds(self, block: list[ast.stmt], wait: Wait) -> bool:
        return any(wait in self._waits[statement] for statement in block)

    def _rest_of_block(self, block: list[ast.stmt], wait: Wait) -> list[ast.stmt]:
        index = next(i for i, statement in enumerate(block) if self._holds([statement], wait))
        return [*self._rest_of(block[index], wait), *self._block(block[index + 1 :])]

    def _rest_of(self, node: ast.stmt, wait: Wait) -> list[ast.stmt]:
        match node:
            case ast.While() | ast.For() if self._holds(node.body, wait):
                rest = self._rest_of_block(node.body, wait)
                if not jumps_in(node.body):
                    return [*rest, *self._block([node])]
                # One last round of the body. `continue` falls into the `else`, which is the whole
                # loop, and `break` jumps over it: neither needs a flag.
                once = ast.Tuple([ast.Constant(0)], ast.Load())
                return [at(wait, ast.For(store("$once"), once, rest, self._block([node])))]
            case ast.Try() | ast.TryStar() if self._holds(node.body, wait):
                return [self._attempt(node, self._rest_of_block(node.body, wait))]
            case ast.Try() | ast.TryStar() if node.finalbody:
                rest = self._rest_of_block(node.orelse, wait)
                return [at(wait, ast.Try(rest, [], [], self._cleanup(node)))]
        for block in blocks(node):
            if self._holds(block, wait):
                return self._rest_of_block(block, wait)
        failed = ast.Compare(load(ERROR), [ast.IsNot()], [ast.Constant(None)])
        return [at(wait, ast.If(failed, [ast.Raise(load(ERROR), None)], []))]


def _cell_of(name: str) -> ast.expr:
    """Returns an expression for a variable's cell: `(lambda: name).__closure__[0]`."""
    reader = ast.Lambda(positional(), load(name))
    cells = ast.Attribute(reader, "__closure__", ast.Load())
    return ast.Subscript(cells, ast.Constant(0), ast.Load())


def _without_unread_arguments(wait: Wait) -> ast.expr:
    if not isinstance(wait.awaited, ast.Call):
        return wait.awaited
    unread = getattr(wait.primitive, UNREAD, ())
    kept = [
        each
        for each in wait.awaited.keywords
        if each.arg not in unread or not isinstance(each.value, ast.Lambda | ast.Constant)
    ]
    return altered(wait.awaited, keywords=kept)
