"""Finds, for each wait, the locals that later code or the wait's own lambdas may read."""

import ast
from collections import defaultdict
from typing import NamedTuple

from parlour.flows.scopes import Usage, free_names, parameters
from parlour.flows.source import Source
from parlour.flows.syntax import ANSWER, Wait, statements, waits_in
from parlour.flows.waits import lasting_functions

Names = frozenset[str]


class Exits(NamedTuple):
    """What is live where each kind of jump lands."""

    on_break: Names = frozenset()
    on_continue: Names = frozenset()
    on_return: Names = frozenset()
    on_raise: Names = frozenset()


def local_names(source: Source, body: list[ast.stmt]) -> set[str]:
    names = parameters(source.node.args)
    for statement in statements(body):
        names |= Usage(statement.awaited if isinstance(statement, Wait) else statement).binds
    return names


def shared_locals(source: Source, body: list[ast.stmt]) -> tuple[str, ...]:
    """The locals that a closure may go on reading or writing after a wait."""
    functions = lasting_functions(source, ast.Module(body, []))
    return tuple(sorted(source.locals & {name for each in functions for name in free_names(each)}))


def live_locals(source: Source, body: list[ast.stmt]) -> dict[Wait, tuple[str, ...]]:
    analysis = _Liveness()
    analysis.block(body, frozenset(), Exits())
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
    """Names that never hold anything else. Others are checked when the flow suspends."""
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
    """Works backwards: given what is live after a statement, says what is live before it."""

    def __init__(self) -> None:
        self.at_wait: defaultdict[Wait, Names] = defaultdict(frozenset)

    def block(self, block: list[ast.stmt], live: Names, exits: Exits) -> Names:
        for statement in reversed(block):
            live = self.statement(statement, live, exits) | exits.on_raise
        return live

    def statement(self, node: ast.stmt, after: Names, exits: Exits) -> Names:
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

    def loop(self, node: ast.While | ast.For, after: Names, exits: Exits) -> Names:
        leaving = self.block(node.orelse, after, exits)
        head: Names | None = None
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

    def match(self, node: ast.Match, after: Names, exits: Exits) -> Names:
        live = after
        for case in reversed(node.cases):
            body = self.block(case.body, after, exits)
            always = isinstance(case.pattern, ast.MatchAs) and not (
                case.pattern.pattern or case.guard
            )
            live = Usage(case.pattern, case.guard).before(body) | (frozenset() if always else live)
        return Usage(node.subject).before(live)

    def attempt(self, node: ast.Try | ast.TryStar, after: Names, exits: Exits) -> Names:
        inside = Exits(*(self.block(node.finalbody, live, exits) for live in exits))
        after = self.block(node.finalbody, after, exits)
        caught = inside.on_raise
        for handler in node.handlers:
            caught |= Usage(handler).before(self.block(handler.body, after, inside))
        orelse = self.block(node.orelse, after, inside)
        return self.block(node.body, orelse, inside._replace(on_raise=caught))
