"""Takes the waits out of an expression, keeping Python's order of evaluation.

    total = pot() + await bid(seat)

becomes

    `pot()` = pot()
    wait for bid(seat)
    total = `pot()` + $answer

A temporary is named by its own text, so edits elsewhere leave saves alone. A load insists that a
wait has the very temporaries that it was saved with, so moving it in its expression is noticed.
"""

import ast
import copy
import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from parlour.flows.comprehensions import Comprehension, as_loops
from parlour.flows.scopes import Usage
from parlour.flows.source import Source
from parlour.flows.syntax import (
    ANSWER,
    Wait,
    altered,
    assign,
    at,
    awaits_in,
    is_ours,
    load,
)
from parlour.flows.waits import (
    can_be_evaluated_again,
    deferred_arguments,
    name_of,
    primitive_of,
    remember,
)

Block = list[ast.stmt]
Assignable = ast.Attribute | ast.Subscript


class Expressions:
    """`Expressions` takes the waits out of one flow's expressions.

    Each method adds to `out` the statements that must run first, and returns the expression that is
    left.
    """

    def __init__(self, source: Source, normalise: Callable[[Block], Block]) -> None:
        self.source, self.normalise = source, normalise
        self.temporaries: list[str] = []
        self.variables: list[str] = []
        """The variables of the comprehensions that are being rewritten."""
        self.numbers = itertools.count()
        self.changed_by_closures = {
            name
            for node in ast.walk(source.node)
            if isinstance(node, ast.Nonlocal)
            for name in node.names
        }

    def value(self, node: ast.expr, out: Block) -> ast.expr:
        if not awaits_in(node):
            return node
        with self.scope():
            return at(node, self._lowered(node, out))

    def truth(self, node: ast.expr, out: Block) -> ast.expr:
        """Does as `value` does for a condition. No operand is asked for its truth twice."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return altered(node, operand=self.truth(operand, out))
            case ast.BoolOp(_, values) if any(map(awaits_in, values[1:])):
                with self.scope():
                    return at(node, self._either(node, values, out, self._as_bool))
        return self.value(node, out)

    def operands(
        self, nodes: Sequence[ast.expr], out: Block, stay: Collection[ast.expr] = ()
    ) -> list[ast.expr]:
        """Evaluates `nodes` in turn. Those in `stay` are left to be evaluated where they stand."""
        return [
            node if node in stay else self.before(node, nodes[index + 1 :], out)
            for index, node in enumerate(nodes)
        ]

    def before(self, node: ast.expr, later: Sequence[ast.expr], out: Block) -> ast.expr:
        """Evaluates `node` so that its value can still be had after `later` has run."""
        if not any(map(awaits_in, later)):
            return self.value(node, out)
        if not self._is_steady(node, later):
            return self.keep(node, out)
        if isinstance(node, ast.Name) and not is_ours(node.id):
            out.append(at(node, ast.Expr(node)))  # So that a NameError comes in its turn.
        return node

    def keep(self, node: ast.expr, out: Block, value: ast.expr | None = None) -> ast.expr:
        """Evaluates `node`, or `value` in its stead, into a temporary that lasts for the scope."""
        value = self.value(node, out) if value is None else value
        if isinstance(value, ast.Starred):
            unpacked = self.keep(node, out, at(node, ast.Tuple([value], ast.Load())))
            return altered(value, value=unpacked)
        name = self._temporary(f"`{text_of(node)}`")
        out.append(at(node, assign(name, value)))
        return at(node, load(name))

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Frees the temporaries that are made in the block."""
        count = len(self.temporaries)
        yield
        del self.temporaries[count:]

    def scratch(self) -> str:
        """Returns a fresh name for a value that is used before the next wait, and not saved."""
        return f"${next(self.numbers)}"

    def place(self, node: Assignable, out: Block, later: Sequence[ast.expr] = ()) -> Assignable:
        """Works out the object and the index of `node`, to be used after `later` has run."""
        parts = [node.value, *(_indices(node.slice) if isinstance(node, ast.Subscript) else ())]
        values = iter(self.operands([*parts, *later], out, stay=later))
        if isinstance(node, ast.Subscript):
            return altered(node, value=next(values), slice=_with_indices(node.slice, values))
        return altered(node, value=next(values))

    def _is_steady(self, node: ast.expr, between: Sequence[ast.expr]) -> bool:
        """Whether `node` would give the same after `between` has run, and so need not be saved."""
        match node:
            case ast.Constant():
                return True
            case ast.Lambda(arguments):
                return not arguments.defaults and not any(arguments.kw_defaults)
            case ast.Name(name):
                return name not in self.changed_by_closures | Usage(*between).binds
        return isinstance(node, ast.Attribute) and self.source.resolve(node) is not None

    def _lowered(self, node: ast.expr, out: Block) -> ast.expr:
        match node:
            case ast.Await(ast.Call() as awaited):
                out.append(self._wait(node, awaited, out))
                return load(ANSWER)
            case ast.Call():
                return self._call(node, out)
            case ast.BoolOp(_, values):
                return self._either(node, values, out, self.value)
            case ast.IfExp():
                return self._conditional(node, out)
            case ast.Compare():
                return self._comparison(node, out)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node, out)
            case ast.Attribute() | ast.Subscript():
                return self.place(node, out)
            case ast.BinOp(left, _, right):
                left, right = self.operands([left, right], out)
                return altered(node, left=left, right=right)
            case ast.UnaryOp(_, operand):
                return altered(node, operand=self.value(operand, out))
            case ast.NamedExpr(value=inner) | ast.Starred(inner):
                return altered(node, value=self.value(inner, out))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return altered(node, elts=self.operands(items, out))
            case ast.Dict():
                return self._dict(node, out)
            case ast.JoinedStr():
                return self._text(node, out)
        raise AssertionError(f"{type(node).__name__} should have been refused.")

    def _wait(self, awaiting: ast.Await, written: ast.Call, out: Block) -> Wait:
        remade = filter(can_be_evaluated_again, deferred_arguments(self.source, written).values())
        with self.scope():
            awaited = self._call(written, out, stay=[*remade])
        wait = ast.copy_location(Wait(), awaiting)
        wait.name, wait.written, wait.awaited = name_of(awaiting), written, awaited
        wait.primitive, wait.temporaries = primitive_of(self.source, written), (*self.temporaries,)
        wait.deferred = {}
        given = deferred_arguments(self.source, written)
        for parameter, argument in deferred_arguments(self.source, awaited).items():
            if not can_be_evaluated_again(given[parameter]):
                argument = remember(awaited, argument, f"{parameter} of {wait.name}")
            wait.deferred[parameter] = argument
        return wait

    def _call(self, node: ast.Call, out: Block, stay: Sequence[ast.expr] = ()) -> ast.Call:
        if not awaits_in(node):
            return copy.copy(node)
        # Python unpacks a lone `*items` only after it has evaluated the keywords.
        lone = node.args[0] if len(node.args) == 1 else None
        args = [lone.value] if isinstance(lone, ast.Starred) else node.args
        keywords = [each.value if each.arg else _unpacked(each.value) for each in node.keywords]
        if self._is_global_method(node.func):
            stay = [*stay, node.func]
        callee, *values = self.operands([node.func, *args, *keywords], out, stay)
        args, keywords = values[: len(args)], values[len(args) :]
        return altered(
            node,
            func=callee,
            args=[altered(lone, value=args[0])] if isinstance(lone, ast.Starred) else args,
            keywords=[
                altered(each, value=value)
                for each, value in zip(node.keywords, keywords, strict=True)
            ],
        )

    def _is_global_method(self, callee: ast.expr) -> bool:
        """Whether this is a method of a global, which is looked up again and not saved."""
        while isinstance(callee, ast.Attribute):
            callee = callee.value
            if isinstance(callee, ast.Name):
                return not self.source.is_local(callee.id)
        return False

    def _either(
        self,
        node: ast.BoolOp,
        values: list[ast.expr],
        out: Block,
        evaluate: Callable[[ast.expr, Block], ast.expr],
    ) -> ast.expr:
        result = self.scratch()
        for index, operand in enumerate(values):
            out.append(at(operand, assign(result, evaluate(operand, out))))
            if index + 1 < len(values):
                goes_on: ast.expr = load(result)
                if isinstance(node.op, ast.Or):
                    goes_on = ast.UnaryOp(ast.Not(), goes_on)
                out.append(rest := at(operand, ast.If(goes_on, [], [])))
                out = rest.body
                self._passed(operand, out)
        return load(result)

    def _as_bool(self, node: ast.expr, out: Block) -> ast.expr:
        return ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), self.truth(node, out)))

    def _conditional(self, node: ast.IfExp, out: Block) -> ast.expr:
        result = self.scratch()
        choice = at(node, ast.If(self.truth(node.test, out), [], []))
        self._passed(node.test, out)
        out.append(choice)
        for arm, block in ((node.body, choice.body), (node.orelse, choice.orelse)):
            block.append(at(arm, assign(result, self.value(arm, block))))
        return load(result)

    def _comparison(self, node: ast.Compare, out: Block) -> ast.expr:
        """`a < b < c` is `a < b and b < c`, with `b` evaluated once."""
        result, left = self.scratch(), node.left
        for index, (test, right) in enumerate(zip(node.ops, node.comparators, strict=True)):
            later = node.comparators[index + 1 :]
            if not any(map(awaits_in, later)):
                left, right = self.operands([left, right], out)
                rest = ast.Compare(left, node.ops[index:], [right, *later])
                if index == 0:
                    return rest
                out.append(at(node, assign(result, rest)))
                break
            left, right, *_ = self.operands([left, right, *later], out, stay=later)
            out.append(at(node, assign(result, ast.Compare(left, [test], [right]))))
            out.append(goes_on := at(node, ast.If(load(result), [], [])))
            out, left = goes_on.body, right
        return load(result)

    def _comprehension(self, node: Comprehension | ast.GeneratorExp, out: Block) -> ast.expr:
        outermost, *inner = node.generators
        if len(awaits_in(node)) == len(awaits_in(outermost.iter)):
            first = altered(outermost, iter=self.value(outermost.iter, out))
            return altered(node, generators=[first, *inner])
        assert not isinstance(node, ast.GeneratorExp)
        result = self._temporary(f"`{text_of(node)}`")
        loops, variables = as_loops(self.source, node, result, self.variables)
        self.variables += variables
        out += self.normalise(loops)
        del self.variables[len(self.variables) - len(variables) :]
        return load(result)

    def _dict(self, node: ast.Dict, out: Block) -> ast.expr:
        pairs = zip(node.keys, node.values, strict=True)
        parts = [[key, value] if key else [_unpacked(value)] for key, value in pairs]
        values = iter(self.operands([*itertools.chain(*parts)], out))
        lowered = [(key and next(values), next(values)) for key in node.keys]
        return ast.Dict([key for key, _ in lowered], [value for _, value in lowered])

    def _text(self, node: ast.JoinedStr, out: Block) -> ast.expr:
        match node.values:
            case [ast.FormattedValue(value, _, spec) as only]:
                value, *specs = self.operands([value, *filter(None, [spec])], out)
                spec = at(only, ast.JoinedStr([_formatted(specs[0])])) if specs else None
                return ast.JoinedStr([altered(only, value=value, format_spec=spec)])
        # Each part is text by the time that the next is evaluated.
        parts = [
            each if isinstance(each, ast.Constant) else at(each, ast.JoinedStr([each]))
            for each in node.values
        ]
        return ast.JoinedStr([*map(_formatted, self.operands(parts, out))])

    def _passed(self, test: ast.expr, out: Block) -> None:
        """Notes in saves that a test has run, if running it twice or never could matter."""
        if any(isinstance(each, ast.Call | ast.NamedExpr) for each in ast.walk(test)):
            name = self._temporary(f"`{text_of(test)}` (a test)")
            out.append(at(test, assign(name, ast.Constant(True))))

    def _temporary(self, name: str) -> str:
        while name in self.temporaries:
            name += "'"
        self.temporaries.append(name)
        return name


def text_of(node: ast.expr) -> str:
    """Returns an expression's source, the same on every Python, with each wait as its name."""

    class Shortener(ast.NodeTransformer):
        def visit_Await(self, awaiting: ast.Await) -> ast.expr:
            return ast.Await(load(name_of(awaiting)))

    return ast.unparse(Shortener().visit(copy.deepcopy(node))).replace('"', "'")


def _unpacked(mapping: ast.expr) -> ast.expr:
    """Returns a copy of `mapping`, since `**mapping` takes the items that it has at that moment."""
    return at(mapping, ast.Dict([None], [mapping]))


def _formatted(part: ast.expr) -> ast.expr:
    return part if isinstance(part, ast.Constant) else at(part, ast.FormattedValue(part, -1))


def _indices(index: ast.expr) -> list[ast.expr]:
    """Returns the parts of an index. A slice cannot be kept in a temporary, but its bounds can."""
    if isinstance(index, ast.Slice):
        return [each for each in (index.lower, index.upper, index.step) if each]
    if isinstance(index, ast.Tuple):
        return [part for each in index.elts for part in _indices(each)]
    return [index]


def _with_indices(index: ast.expr, values: Iterator[ast.expr]) -> ast.expr:
    if isinstance(index, ast.Slice):
        ends = {name: getattr(index, name) and next(values) for name in ("lower", "upper", "step")}
        return altered(index, **ends)
    if isinstance(index, ast.Tuple):
        return altered(index, elts=[_with_indices(each, values) for each in index.elts])
    return next(values)
