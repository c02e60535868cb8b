"""Works out which names a piece of syntax reads and binds."""

import ast
from collections.abc import Iterable

from parlour.flows.syntax import statements

Function = ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef


class Usage:
    """A `Usage` has the names that some syntax reads and binds, in Python's order of evaluation.

    It does not look into a statement's own blocks.
    """

    def __init__(self, *nodes: ast.AST | None) -> None:
        self.reads: set[str] = set()
        """Names whose earlier value may be read."""
        self.overwrites: set[str] = set()
        """Names that surely have a new value afterwards."""
        self.binds: set[str] = set()
        """Names that may have a new value afterwards."""
        self._each(nodes)

    def before(self, live_after: frozenset[str]) -> frozenset[str]:
        return (live_after - self.overwrites) | self.reads

    def _each(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node is not None:
                self._visit(node)

    def _read(self, names: set[str]) -> None:
        self.reads |= names - self.overwrites

    def _bind(self, name: str | None) -> None:
        if name:
            self.overwrites.add(name)
            self.binds.add(name)

    def _perhaps(self, *nodes: ast.AST | None) -> None:
        usage = Usage(*nodes)
        self._read(usage.reads)
        self.binds |= usage.binds

    def _visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(name, context):
                if not isinstance(context, ast.Store):
                    self._read({name})
                if not isinstance(context, ast.Load):
                    self._bind(name)
            case ast.Assign(targets, value):
                self._each([value, *targets])
            case ast.NamedExpr(target, value):
                self._each([value, target])
            case ast.AnnAssign(ast.Name(name), value=None):
                self.binds.add(name)
            case ast.AnnAssign():
                self._each([node.value, node.target])
            case ast.AugAssign(ast.Name(name), _, value):
                self._read({name})
                self._each([value, node.target])
            case ast.BoolOp(_, [first, *rest]):
                self._visit(first)
                self._perhaps(*rest)
            case ast.Compare(left, _, [first, *rest]):
                self._each([left, first])
                self._perhaps(*rest)
            case ast.IfExp(test, body, orelse):
                self._visit(test)
                self._perhaps(body)
                self._perhaps(orelse)
            case ast.Assert(test, message):
                self._perhaps(test, message)
            case ast.Dict(keys, values):
                self._each(part for pair in zip(keys, values, strict=True) for part in pair)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                self._comprehension(node.generators, node.elt)
            case ast.DictComp():
                self._comprehension(node.generators, node.key, node.value)
            case ast.Lambda():
                self._each([*node.args.defaults, *node.args.kw_defaults])
                self._read(free_names(node))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._each([*node.decorator_list, node.args, node.returns])
                self._bind(node.name)
                self._read(free_names(node))
            case ast.ClassDef():
                self._read({each.id for each in ast.walk(node) if isinstance(each, ast.Name)})
                self._bind(node.name)
            case ast.alias(name, alias):
                self._bind(alias or name.partition(".")[0])
            case (
                ast.MatchAs(name=capture) | ast.MatchStar(capture) | ast.MatchMapping(rest=capture)
            ):
                self._each(ast.iter_child_nodes(node))
                self._bind(capture)
            case ast.ExceptHandler(kind, alias):
                self._each([kind])
                self._bind(alias)
            case _:
                self._each(
                    child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt)
                )

    def _comprehension(self, loops: list[ast.comprehension], *results: ast.expr) -> None:
        self._visit(loops[0].iter)
        targets = [loop.target for loop in loops]
        tests = [test for loop in loops for test in loop.ifs]
        own = Usage(*targets).binds
        for part in (*targets, *(loop.iter for loop in loops[1:]), *tests, *results):
            usage = Usage(part)
            self._read(usage.reads - own)
            self.binds |= usage.binds - own


def parameters(arguments: ast.arguments) -> set[str]:
    every = (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)
    return {each.arg for each in (*every, arguments.vararg, arguments.kwarg) if each}


def locals_of(function: Function) -> set[str]:
    """Returns a function's own variables. Those of its comprehensions are not among them."""
    return parameters(function.args).union(*(Usage(part).binds for part in _parts(function)))


def variables_of(node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> set[str]:
    """Returns a comprehension's own variables."""
    return Usage(*(each.target for each in node.generators)).binds


def free_names(function: Function) -> set[str]:
    """Returns the names that an inner function takes from the scopes around it."""
    parts = _parts(function)
    shared = {name for part in parts if isinstance(part, ast.Nonlocal) for name in part.names}
    return {name for part in parts for name in Usage(part).reads} - locals_of(function) | shared


def _parts(function: Function) -> list[ast.AST]:
    return [function.body] if isinstance(function, ast.Lambda) else [*statements(function.body)]
