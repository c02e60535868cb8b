"""Brings every `await` to one form, a `Wait` statement, and gives waiting loops a cursor."""

import ast
from itertools import count, cycle

from parlour.flows.comprehensions import keep_apart
from parlour.flows.cursors import CURSOR_NAMES, maker_for
from parlour.flows.expressions import Block, Expressions
from parlour.flows.source import Source
from parlour.flows.syntax import (
    altered,
    assign,
    at,
    awaits_in,
    call,
    jumps_in,
    load,
    statements,
    store,
)
from parlour.flows.waits import name_waits


def normalise(source: Source, body: Block, shared: tuple[str, ...]) -> Block:
    name_waits(source, body)
    keep_apart(ast.Module(body, []), shared)
    _spell_out_super(source, ast.Module(body, []))
    _let_counters_be_kept(source, body)
    return _Normaliser(source).block(body)


class _Normaliser:
    """This pass rewrites one flow's statements. It leaves their expressions to `Expressions`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.expressions = Expressions(source, self.block)
        self.loops: list[str] = []

    def block(self, block: Block) -> Block:
        out: Block = []
        for statement in block:
            with self.expressions.scope():
                self.statement(statement, out)
        return out

    def statement(self, node: ast.stmt, out: Block) -> None:
        if not awaits_in(node):
            out.append(node)
            return
        value, truth = self.expressions.value, self.expressions.truth
        match node:
            case ast.Expr(ast.Await() as awaiting):
                value(awaiting, out)
            case ast.Expr(given) | ast.Return(ast.expr() as given):
                out.append(altered(node, value=value(given, out)))
            case ast.Assign(targets, given):
                self.assignment(node, targets, given, out)
            case ast.AnnAssign(target, _, ast.expr() as given):
                self.assignment(node, [target], given, out)
            case ast.AugAssign():
                self.augmented(node, out)
            case ast.Delete(targets):
                for each in targets:
                    self.deletion(each, out)
            case ast.Raise(error, cause):
                error, *causes = self.expressions.operands([*filter(None, [error, cause])], out)
                out.append(altered(node, exc=error, cause=causes[0] if causes else None))
            case ast.Assert(test, message):
                failed = at(node, ast.If(ast.UnaryOp(ast.Not(), test), [], []))
                failed.body.append(
                    at(node, ast.Raise(call("$AssertionError", *filter(None, [message]))))
                )
                out += self.block([at(node, ast.If(load("__debug__"), [failed], []))])
            case ast.If(test, body, orelse):
                test = truth(test, out)
                out.append(
                    altered(node, test=test, body=self.block(body), orelse=self.block(orelse))
                )
            case ast.While():
                self.while_loop(node, out)
            case ast.For():
                self.for_loop(node, out)
            case ast.Match(subject, cases):
                self.match(node, subject, cases, out)
            case ast.Try(body, _, orelse) | ast.TryStar(body, _, orelse):
                out.append(altered(node, body=self.block(body), orelse=self.block(orelse)))
            case ast.With([first, *others]):
                first = altered(first, context_expr=value(first.context_expr, out))
                out.append(altered(node, items=[first, *others]))
            case _:
                raise AssertionError(f"{type(node).__name__} should have been refused.")

    def assignment(
        self, node: ast.stmt, targets: list[ast.expr], given: ast.expr, out: Block
    ) -> None:
        if not any(map(awaits_in, targets)):
            out.append(altered(node, value=self.expressions.value(given, out)))
            return
        kept = self.expressions.keep(given, out)
        for target in targets:
            self.store(target, kept, out)

    def store(self, target: ast.expr, kept: ast.expr, out: Block) -> None:
        """Assigns to a target that may itself wait, as `scores[await who()]` does."""
        with self.expressions.scope():
            if isinstance(target, ast.Tuple | ast.List) and awaits_in(target):
                self.unpack(target, kept, out)
                return
            if isinstance(target, ast.Attribute | ast.Subscript):
                target = self.expressions.place(target, out)
            out.append(at(target, ast.Assign([target], kept)))

    def unpack(self, target: ast.Tuple | ast.List, kept: ast.expr, out: Block) -> None:
        """Unpacks the whole value before it evaluates any target, as Python does."""
        parts, places = {}, list[ast.expr]()
        for each in target.elts:
            name, is_starred = self.expressions.scratch(), isinstance(each, ast.Starred)
            parts[name] = each.value if isinstance(each, ast.Starred) else each
            places.append(ast.Starred(store(name), ast.Store()) if is_starred else store(name))
        out.append(at(target, ast.Assign([ast.Tuple(places, ast.Store())], kept)))
        values = [self.expressions.keep(part, out, load(name)) for name, part in parts.items()]
        for part, value in zip(parts.values(), values, strict=True):
            self.store(part, value, out)

    def augmented(self, node: ast.AugAssign, out: Block) -> None:
        """Rewrites `a.b += c` in Python's order: it reads `a.b`, evaluates `c`, and then writes."""
        target, given = node.target, node.value
        if not isinstance(target, ast.Name):
            target = self.expressions.place(target, out, later=[given])
        if not awaits_in(given):
            out.append(altered(node, target=target))
            return
        read = altered(target, ctx=ast.Load())
        if isinstance(read, ast.Name):
            old = self.expressions.before(read, [given], out)
        else:
            old = self.expressions.keep(node.target, out, read)
        assert isinstance(old, ast.Name)
        given = self.expressions.value(given, out)
        out.append(at(node, ast.AugAssign(store(old.id), node.op, given)))
        if old is not read:
            out.append(at(node, ast.Assign([target], old)))

    def deletion(self, target: ast.expr, out: Block) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            for each in target.elts:
                self.deletion(each, out)
            return
        with self.expressions.scope():
            if isinstance(target, ast.Attribute | ast.Subscript):
                target = self.expressions.place(target, out)
            out.append(at(target, ast.Delete([target])))

    def while_loop(self, node: ast.While, out: Block) -> None:
        if not awaits_in(node.test):
            out.append(altered(node, body=self.block(node.body), orelse=self.block(node.orelse)))
            return
        body: Block = []
        failed = ast.UnaryOp(ast.Not(), self.expressions.truth(node.test, body))
        body += [at(node.test, ast.If(failed, [ast.Break()], [])), *self.block(node.body)]
        out.append(altered(node, test=at(node, ast.Constant(True)), body=body, orelse=[]))
        if node.orelse:
            # It runs after the first `break`, which is ours, and not after the author's.
            ran_out = self.expressions.scratch()
            breaks = [each for each in jumps_in(body) if isinstance(each[1], ast.Break)]
            for index, (block, leaving) in enumerate(breaks):
                note = assign(ran_out, ast.Constant(index == 0))
                block.insert(block.index(leaving), at(leaving, note))
            out.append(at(node, ast.If(load(ran_out), self.block(node.orelse), [])))

    def for_loop(self, node: ast.For, out: Block) -> None:
        target, body = node.target, node.body
        if not awaits_in(ast.Module(body, [])) and not awaits_in(target):
            iterable = self.expressions.value(node.iter, out)
            out.append(altered(node, iter=iterable, orelse=self.block(node.orelse)))
            return
        name = "for " + ast.unparse(vars(node).get("written_target", target)).strip("()")
        while name in self.loops:
            name += "'"
        if awaits_in(target):
            item = "$item"
            target, body = (
                at(target, store(item)),
                [at(target, ast.Assign([target], load(item))), *body],
            )
        iterable = self.expressions.value(self.lazily(node.iter), out)
        where = ast.Constant(f"{self.source.filename}:{node.lineno}")
        out.append(at(node, assign(name, call("$cursor", iterable, where))))
        self.loops.append(name)
        body, orelse = self.block(body), self.block(node.orelse)
        self.loops.pop()
        out.append(
            altered(node, target=target, iter=at(node.iter, load(name)), body=body, orelse=orelse)
        )

    def lazily(self, iterable: ast.expr) -> ast.expr:
        """Routes `enumerate(...)` and its kin to our cursors, which see what they are made from."""
        match iterable:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name) as maker) if (
                name in CURSOR_NAMES or maker_for(self.source.resolve(maker))
            ):
                arguments = [maker, *map(self.lazily, iterable.args)]
                return at(iterable, altered(iterable, func=load("$iterate"), args=arguments))
        return iterable

    def match(
        self, node: ast.Match, subject: ast.expr, cases: list[ast.match_case], out: Block
    ) -> None:
        if not any(case.guard and awaits_in(case.guard) for case in cases):
            subject = self.expressions.value(subject, out)
            cases = [altered(case, body=self.block(case.body)) for case in cases]
            out.append(altered(node, subject=subject, cases=cases))
            return
        # A guard that fails goes on to the next case, so each case becomes an `if`.
        bodies = [self.block(case.body) for case in cases]
        subject, fits = self.expressions.keep(subject, out), self.expressions.scratch()
        for case, body in zip(cases, bodies, strict=True):
            guard: Block = []
            test = self.expressions.truth(case.guard, guard) if case.guard else ast.Constant(True)
            guard.append(at(case.pattern, assign(fits, test)))
            tried = [ast.match_case(case.pattern, None, guard)]
            if not _always_fits(case.pattern):
                tried.append(
                    ast.match_case(ast.MatchAs(), None, [assign(fits, ast.Constant(False))])
                )
            taken = at(case.pattern, ast.If(load(fits), body, []))
            out += [at(case.pattern, ast.Match(subject, tried)), taken]
            out = taken.orelse


def _always_fits(pattern: ast.pattern) -> bool:
    if isinstance(pattern, ast.MatchOr):
        return _always_fits(pattern.patterns[-1])
    return isinstance(pattern, ast.MatchAs) and (
        not pattern.pattern or _always_fits(pattern.pattern)
    )


def _let_counters_be_kept(source: Source, body: Block) -> None:
    """Makes `turns = cycle(seats)` a cursor, so that `next(turns)` can follow a wait."""
    for statement in statements(body):
        match statement:
            case ast.Assign(value=ast.Call() as made) | ast.AnnAssign(value=ast.Call() as made):
                if any(source.resolve(made.func) is each for each in (count, cycle)):
                    made.func, made.args = at(made, load("$keepable")), [made.func, *made.args]


def _spell_out_super(source: Source, node: ast.AST) -> None:
    """Gives a bare `super()` its arguments, since `self` is not the first argument after a wait."""
    parameters = [*source.node.args.posonlyargs, *source.node.args.args]
    match node:
        case ast.Lambda() | ast.FunctionDef() | ast.ClassDef():
            return
        case ast.Call(callee, []) if source.resolve(callee) is super and parameters:
            node.args = [at(node, load("__class__")), at(node, load(parameters[0].arg))]
    for child in ast.iter_child_nodes(node):
        _spell_out_super(source, child)
