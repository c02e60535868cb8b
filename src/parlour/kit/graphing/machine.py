"""Reads the state machine out of the flows. An arrow is a way that the code allows."""

import ast
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from parlour.engine import Game, ask, ask_all, tag_of, until
from parlour.engine.tools import registry_of
from parlour.flows.forks import run_all
from parlour.flows.syntax import ANSWER, Wait, statements, waits_in
from parlour.kit.graphing.calls import AnyFlow, callees, is_fork, meaning, moves_at
from parlour.kit.graphing.knowledge import (
    UNKNOWN,
    Known,
    after_assigning,
    matches,
    truth_of,
    value_of,
)
from parlour.kit.graphing.layout import Again, Destinations, Point, first, lay_out


class Node(NamedTuple):
    flow: str
    label: str


EDGE = Node("", "")
"""Where a match starts, and where it ends."""

Arrows = dict[tuple[Node, Node], list[str]]


class _Place(NamedTuple):
    flow: AnyFlow
    point: Point
    known: tuple[tuple[str, Any], ...] = ()
    calls: tuple[Wait, ...] = ()
    """The sub-flows entered since the last wait. Beyond those, any caller may be the one."""


def machine_of(game: Game[Any]) -> Arrows:
    return _Explorer(game).arrows()


class _Explorer:
    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self.names = {flow: name for name, flow in registry_of(game).flows.items()}
        self.owner = {wait: flow for flow in self.names for wait in waits_in(flow.body)}
        self.callees = {wait: callees(game, flow, wait) for wait, flow in self.owner.items()}
        self.exits: dict[ast.stmt, Destinations] = {}
        for flow in self.names:
            lay_out(flow.body, Destinations(None), self.exits)

    def arrows(self) -> Arrows:
        root = cast(AnyFlow, self.game.play)
        arrows: Arrows = defaultdict(list)
        pending = [(EDGE, "", _Place(root, root.body[0]))]
        seen = {EDGE}
        for source, label, place in pending:
            for target, wait, joined in self.stops(place):
                if label not in arrows[source, target]:
                    arrows[source, target].append(label)
                if wait is not None and target not in seen:
                    seen.add(target)
                    pending += ((target, *way) for way in self.ways_on(wait, joined))
        for handler in self.game.anytime:
            node = Node("", "the host, at any time" if handler.host else "at any time")
            arrows[node, node] += map(tag_of, handler.moves)
        if (EDGE, EDGE) in arrows:
            arrows[EDGE, EDGE] = ["nobody is asked"]
        return dict(arrows)

    def ways_on(self, wait: Wait, joined: bool) -> Iterator[tuple[str, _Place]]:
        flow = self.owner[wait]
        if is_fork(wait) and not joined:
            yield from (("each seat", _Place(each, each.body[0])) for each in self.callees[wait])
            return
        for label, answer in [("", UNKNOWN)] if joined else _answers(flow, wait):
            yield label, _Place(flow, self.exits[wait].onward, ((ANSWER, answer),))

    def stops(self, start: _Place) -> list[tuple[Node, Wait | None, bool]]:
        """The waits, the ends of forks and the end of the game that can come next."""
        found: dict[tuple[Node, Wait | None, bool], None] = {}
        pending, seen = [start], {start}
        for place in pending:
            for step in self.steps(place):
                if not isinstance(step, _Place):
                    found[step] = None
                elif step not in seen:
                    seen.add(step)
                    pending.append(step)
        return list(found)

    def steps(self, place: _Place) -> Iterator[_Place | tuple[Node, Wait | None, bool]]:
        flow, point, known = place.flow, place.point, dict(place.known)
        if point is None or isinstance(point, ast.Return):
            yield from self.returns(place, value_of(getattr(point, "value", None), known, flow))
        elif isinstance(point, Wait) and point.primitive is not None:
            yield Node(self.names[flow], point.name), point, False
        elif isinstance(point, Wait):
            if point not in place.calls:
                for callee in self.callees[point]:
                    yield _Place(callee, callee.body[0], (), (*place.calls, point))
        else:
            node = point.loop if isinstance(point, Again) else point
            after = tuple(after_assigning(node, known, flow).items())
            for onward in self.next_points(point, known, flow):
                yield place._replace(point=onward, known=after)
            handlers = self.exits[node].handlers
            yield from (place._replace(point=each, known=after) for each in handlers)
            if isinstance(node, ast.Raise) and not handlers:
                yield from self.raises(place)

    def next_points(self, point: ast.stmt | Again, known: Known, flow: AnyFlow) -> Iterator[Point]:
        node = point.loop if isinstance(point, Again) else point
        exits = self.exits[node]
        match node:
            case ast.If() | ast.While():
                truth = truth_of(node.test, known, flow)
                if truth is not False:
                    yield node.body[0]
                if truth is not True:
                    yield first(node.orelse, exits.onward)
            case ast.For():
                yield node.body[0]
                starts, ends = _nature_of(node, flow)
                if ends and (isinstance(point, Again) or not starts):
                    yield first(node.orelse, exits.onward)
            case ast.Match():
                for case in node.cases:
                    fits = matches(case.pattern, value_of(node.subject, known, flow), flow)
                    if fits is not False:
                        yield case.body[0]
                    if fits and case.guard is None:
                        return
                yield exits.onward
            case ast.Try() | ast.TryStar() | ast.With():
                yield node.body[0]
            case ast.Break():
                yield exits.on_break
            case ast.Continue():
                yield exits.on_continue
            case _ if not isinstance(node, ast.Raise):
                yield exits.onward

    def callers(self, place: _Place) -> list[Wait]:
        everyone = [wait for wait, flows in self.callees.items() if place.flow in flows]
        return [*place.calls[-1:]] or sorted(everyone, key=lambda wait: wait.lineno)

    def returns(self, place: _Place, value: Any) -> Iterator[_Place | tuple[Node, Any, bool]]:
        if place.flow is self.game.play and not place.calls:
            yield EDGE, None, False
        for wait in self.callers(place):
            flow = self.owner[wait]
            if is_fork(wait):
                done = "all done" if wait.primitive is run_all else "one done"
                yield Node(self.names[flow], f"{wait.name} ({done})"), wait, True
            else:
                yield _Place(flow, self.exits[wait].onward, ((ANSWER, value),), place.calls[:-1])

    def raises(self, place: _Place) -> Iterator[_Place]:
        pending, seen = [place], set()
        for inner in pending:
            for wait in [each for each in self.callers(inner) if each not in seen]:
                seen.add(wait)
                outer = _Place(self.owner[wait], None, (), inner.calls[:-1])
                yield from (outer._replace(point=each) for each in self.exits[wait].handlers)
                pending += [] if self.exits[wait].handlers else [outer]


def _answers(flow: AnyFlow, wait: Wait) -> list[tuple[str, Any]]:
    given = {each.arg for each in wait.written.keywords if ast.unparse(each.value) != "None"}
    endings = ["timeout"] * ("timeout" in given) + ["withdrawn"] * ("unless" in given)
    if wait.primitive is until:
        condition = wait.deferred.get("condition")
        test = condition.body if isinstance(condition, ast.Lambda) else condition
        woken = [(f"when {ast.unparse(test)}", True)] if test else []
        return woken + [(each, False) for each in endings]
    moves: list[tuple[str, Any]] = [(tag_of(kind), kind) for kind in moves_at(flow, wait)]
    moves = moves or [("a move", UNKNOWN)]
    if wait.primitive is ask_all:
        return [(label, UNKNOWN) for label in (*dict(moves), *endings)]
    if wait.primitive is not ask:
        moves = [(label, (UNKNOWN, kind)) for label, kind in moves]
    return moves + [(each, None) for each in endings]


def _nature_of(loop: ast.For, flow: AnyFlow) -> tuple[bool, bool]:
    """Whether a loop surely starts, and whether it can run out."""
    source: ast.expr = loop.iter
    for earlier, node in itertools.pairwise(statements(flow.body)):
        match earlier:
            case ast.Assign(value=ast.Call(ast.Name("$cursor"), [given, _])) if node is loop:
                source = given
    match source:
        case ast.Call(ast.Name("$iterate"), [maker, *_]):
            endless = meaning(flow, maker) in (itertools.count, itertools.cycle)
            return endless, not endless
        case ast.Call(ast.Name("range"), [count]):
            number = count.value if isinstance(count, ast.Constant) else meaning(flow, count)
            return isinstance(number, int) and number > 0, True
    return isinstance(fixed := meaning(flow, source), tuple | list | range) and bool(fixed), True
