"""Rewrites a comprehension that waits as plain loops, and keeps its variables apart from locals."""

import ast
import copy
from collections.abc import Collection

from parlour.flows.scopes import Function, free_names, locals_of, variables_of
from parlour.flows.source import Source
from parlour.flows.syntax import altered, assign, at, awaits_in, call, load, positional
from parlour.flows.waits import lasting_functions

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp


def as_loops(
    source: Source, written: Comprehension, result: str, taken: list[str]
) -> tuple[list[ast.stmt], list[str]]:
    """Returns statements that build `result`, and the new names of the loops' variables."""
    node = copy.deepcopy(written)
    first = node.generators[0].iter  # It belongs to the scope outside.
    node.generators[0].iter = at(first, ast.Constant(None))
    names = {}
    for variable in sorted(variables_of(node)):
        names[variable] = f"each {variable}"
        while names[variable] in taken:
            names[variable] += "'"
    lasting = set(lasting_functions(source, node))
    boxed = {name for each in lasting for name in free_names(each) if name in names}
    _Renamer(names, boxed, lasting).generic_visit(node)
    node.generators[0].iter = first

    body = [at(written, _adding(node, result))]
    for loop, as_written in zip(node.generators[::-1], written.generators[::-1], strict=True):
        for test in reversed(loop.ifs):
            body = [at(test, ast.If(test, body, []))]
        body = [at(loop.iter, ast.For(loop.target, loop.iter, body, []))]
        vars(body[0])["written_target"] = as_written.target
    boxes = [assign(names[each], ast.List([ast.Constant(None)], ast.Load())) for each in boxed]
    start = [assign(result, _empty(node)), *boxes]
    return [*(at(written, each) for each in start), *body], [*names.values()]


def keep_apart(body: ast.AST, shared: Collection[str]) -> None:
    """Renames the variables of comprehensions that have the name of a shared local.

    From 3.12 on, Python confuses such a variable with a `nonlocal` of the same name, and after a
    wait a shared local is one.
    """
    for node in ast.walk(body) if shared else ():
        if isinstance(node, Comprehension):
            outermost = node.generators[0]
            if len(awaits_in(node)) == len(awaits_in(outermost.iter)):
                clashes = variables_of(node) & {*shared}
                first, outermost.iter = outermost.iter, ast.Constant(None)
                _Renamer({name: f"own {name}" for name in clashes}, set(), set()).generic_visit(
                    node
                )
                outermost.iter = first


def _empty(node: Comprehension) -> ast.expr:
    if isinstance(node, ast.DictComp):
        return ast.Dict([], [])
    return ast.List([], ast.Load()) if isinstance(node, ast.ListComp) else call("$set")


def _adding(node: Comprehension, result: str) -> ast.stmt:
    if isinstance(node, ast.DictComp):
        return ast.Expr(call("$put", load(result), node.key, node.value))
    return ast.Expr(
        call("$append" if isinstance(node, ast.ListComp) else "$add", load(result), node.elt)
    )


class _Renamer(ast.NodeTransformer):
    """Makes a comprehension's variables the flow's, under names that clash with none of its own.

    Each run of a comprehension has variables of its own, which a lambda may keep. Those are
    `boxed`: held in a new list of one item each time, which the lambda takes with it.
    """

    def __init__(self, names: dict[str, str], boxed: set[str], lasting: set[Function]) -> None:
        self.names, self.boxed, self.lasting = names, boxed, lasting

    def without(self, hidden: set[str]) -> "_Renamer":
        names = {name: ours for name, ours in self.names.items() if name not in hidden}
        return _Renamer(names, self.boxed, self.lasting)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.names:
            return node
        if node.id in self.boxed:
            return at(node, ast.Subscript(load(self.names[node.id]), ast.Constant(0), node.ctx))
        return altered(node, id=self.names[node.id])

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        boxes = [self.names[each] for each in sorted(free_names(node) & self.boxed & {*self.names})]
        node.args = self.visit(node.args)
        node.body = self.without(locals_of(node)).visit(node.body)
        if not boxes or node not in self.lasting:
            return node
        maker = at(node, ast.Lambda(positional(boxes), node))
        # Inner functions are known by their place in the file, and this is none of the author's.
        maker.end_lineno, maker.end_col_offset = maker.lineno, maker.col_offset
        return at(node, ast.Call(maker, [*map(load, boxes)], []))

    def nested(self, node: Comprehension | ast.GeneratorExp) -> ast.expr:
        outermost = node.generators[0]
        first, outermost.iter = self.visit(outermost.iter), ast.Constant(None)
        self.without(variables_of(node)).generic_visit(node)
        outermost.iter = first
        return node

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = nested
