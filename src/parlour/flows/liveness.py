"""Finds, for each wait, the locals that later code or the wait's own lambdas may read."""

import ast
from collections import defaultdict
from typing import NamedTuple

from parlour.flows.scopes import Usage, free_names, parameters
from parlour.flows.source import Source
from parlour.flows.syntax import ANSWER, Wait, statements, waits_in
from parlour.flows.waits import lasting_functions

LiveNames = frozenset[str]


class JumpTargets(NamedTuple):
    """`JumpTargets` has the locals that are live where each kind of jump lands."""

    on_break: LiveNames = frozenset()
    on_continue: LiveNames = frozenset()
    on_return: LiveNames = frozenset()
    on_raise: LiveNames = frozenset()


def local_names(source: Source, body: list[ast.stmt]) -> set[str]:
    names = parameters(source.node.args)
    for statement in statements(body):
        names |= Usage(statement.awaited if isinstance(statement, Wait) else statement).binds
    return names


def shared_locals(source: Source, body: list[ast.stmt]) -> tuple[str, ...]:
    """Returns the locals that a closure may go on reading or writing after a wait."""
    functions = lasting_functions(source, ast.Module(body, []))
    return tuple(sorted(source.locals & {name for each in functions for name in free_names(each)}))


def live_locals(source: Source, body: list[ast.stmt]) -> dict[Wait, tuple[str, ...]]:
    analysis = _Liveness()
    analysis.block(body, frozenset(), JumpTargets())
    own = local_names(source, body)
    unsavable = _locals_that_cannot_be_saved(source, body)
    for wait, names in analysis.at_wait.items():
        for name in sorted(names & unsavable):
            source.refuse(
                wait,
                f"{name!r} is a generator or a class that is used across this wait, so it could "
                "not be saved. Turn a generator into a list, and define a class at the top of "
                "the module.",
            )
    return {wait: tuple(sorted(analysis.at_wait[wait] & own)) for wait in waits_in(body)}


def _locals_that_cannot_be_saved(source: Source, body: list[ast.stmt]) -> set[str]:
    """Returns the names that only ever hold a generator or a class. Others are checked in play."""
    never: set[str] = set()
    other = parameters(source.node.args)
    for statement in statements(body):
        match statement:
            case (
                ast.ClassDef(name)
                | ast.Assign([ast.Name(name)], ast.GeneratorExp())
                | ast.AnnAssign(ast.Name(name), value=ast.GeneratorExp())
            ):
                never.add(name)
            case _:
                other |= Usage(statement).binds
    return never - other


class _Liveness:
    """This pass works backwards: from what is live after a statement, to what is live before."""

    def __init__(self) -> None:
        self.at_wait: defaultdict[Wait, LiveNames] = defaultdict(frozenset)

    def block(self, block: list[ast.stmt], live: LiveNames, exits: JumpTargets) -> LiveNames:
        for statement in reversed(block):
            live = self.statement(statement, live, exits) | exits.on_raise
        return live

    def statement(self, node: ast.stmt, after: LiveNames, exits: JumpTargets) -> LiveNames:
        match node:
            case Wait():
                live = (after - {ANSWER}) | exits.on_raise | Usage(*node.deferred.values()).reads
                live |= {*node.temporaries}
                self.at_wait[node] |= live
                return Usage(node.awaited).before(live)
            case ast.Break():
                return exits.on_break
            case ast.Continue():
                return exits.on_continue
            case ast.Return():
                return Usage(node).before(exits.on_return)
            case ast.Raise():
                return Usage(node).before(exits.on_raise)
            case ast.If():
                either = self.block(node.body, after, exits) | self.block(node.orelse, after, exits)
                return Usage(node.test).before(either)
            case ast.While() | ast.For():
                return self.loop(node, after, exits)
            case ast.Match():
                return self.match(node, after, exits)
            case ast.Try() | ast.TryStar():
                return self.attempt(node, after, exits)
            case ast.With():
                # A context manager may swallow an exception from any line of its block.
                inside = exits._replace(on_raise=exits.on_raise | after)
                return Usage(*node.items).before(self.block(node.body, after, inside))
        return Usage(node).before(after)

    def loop(self, node: ast.While | ast.For, after: LiveNames, exits: JumpTargets) -> LiveNames:
        leaving = self.block(node.orelse, after, exits)
        head: LiveNames | None = None
        again = exits.on_raise
        while again != head:
            head = again
            body = self.block(node.body, head, exits._replace(on_break=after, on_continue=head))
            if isinstance(node, ast.While):
                endless = isinstance(node.test, ast.Constant) and node.test.value
                again = head | Usage(node.test).before(body if endless else body | leaving)
            else:
                # A loop that waits reads its cursor each time round; any other never suspends.
                again = head | Usage(node.target).before(body) | leaving | Usage(node.iter).reads
        return again

    def match(self, node: ast.Match, after: LiveNames, exits: JumpTargets) -> LiveNames:
        live = after
        for case in reversed(node.cases):
            body = self.block(case.body, after, exits)
            always = isinstance(case.pattern, ast.MatchAs) and not (
                case.pattern.pattern or case.guard
            )
            live = Usage(case.pattern, case.guard).before(body) | (frozenset() if always else live)
        return Usage(node.subject).before(live)

    def attempt(
        self, node: ast.Try | ast.TryStar, after: LiveNames, exits: JumpTargets
    ) -> LiveNames:
        inside = JumpTargets(*(self.block(node.finalbody, live, exits) for live in exits))
        after = self.block(node.finalbody, after, exits)
        caught = inside.on_raise
        for handler in node.handlers:
            caught |= Usage(handler).before(self.block(handler.body, after, inside))
        orelse = self.block(node.orelse, after, inside)
        return self.block(node.body, orelse, inside._replace(on_raise=caught))
