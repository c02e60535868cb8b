"""Rewrites a template's syntax tree so that it is drawn in parts. What it draws stays the same.

It uses the nodes of Jinja's extension API, and the filters in `parts.py`. A filter is the quickest
way from a template into Python: Jinja compiles one to a plain call.
"""

from collections import Counter
from collections.abc import Iterator

from jinja2 import Environment, TemplateError, meta, nodes
from jinja2.visitor import NodeTransformer

from parlour.web.drawing.memory import new_part

_NEVER_IN_A_PART = (nodes.Include, nodes.Import, nodes.FromImport, nodes.Block)
"""These run other code without passing through `parts.py`."""


def rewritten(tree: nodes.Template, environment: Environment) -> nodes.Template:
    # Under `extends` some output is dropped, and under `autoescape` some is not escaped.
    if tree.find((nodes.Extends, nodes.EvalContextModifier)):  # type: ignore[arg-type]
        return tree
    bound = Counter(_bound_in(tree))
    fixed = {name for each in tree.body for name in _fixed_by(each) if bound[name] == 1}
    modules = {each.target for each in tree.body if isinstance(each, nodes.Import)}
    left_alone = _left_alone(tree, {*bound, *environment.globals})
    body: list[nodes.Node] = []
    macros: set[str] = set()
    for statement in tree.body:
        body.append(statement)
        if isinstance(statement, nodes.Macro) and statement.name in fixed:
            is_watched = left_alone.isdisjoint(map(id, statement.find_all(nodes.Call)))
            outside = _read_from_outside(statement, environment) if is_watched else None
            # What is imported may be a list that changes. A call of it is checked as it is made.
            steady = macros | (fixed - _not_called(statement, modules))
            if outside is not None and outside & bound.keys() <= steady:
                body.append(_marking(statement, outside - bound.keys()))
            macros.add(statement.name)
    tree.body = body
    _Rewriter(left_alone).visit(tree)
    tree.set_environment(environment)
    return tree


def _bound_in(node: nodes.Node) -> Iterator[str]:
    """Yields a name each time that the file gives it a value, other than inside a macro."""
    for each in node.iter_child_nodes():
        if isinstance(each, nodes.Name) and each.ctx != "load":
            yield each.name
        yield from _defined_by(each)
        if not isinstance(each, nodes.Macro):
            yield from _bound_in(each)


def _defined_by(node: nodes.Node) -> list[str]:
    if isinstance(node, nodes.FromImport):
        return [each if isinstance(each, str) else each[1] for each in node.names]
    if isinstance(node, nodes.Import):
        return [node.target]
    return [node.name] if isinstance(node, nodes.Macro) else []


def _fixed_by(node: nodes.Node) -> list[str]:
    """Gives the names to which a statement gives the same meaning in every drawing."""
    is_an_import = isinstance(node, nodes.Import | nodes.FromImport)
    if is_an_import and (node.with_context or not isinstance(node.template, nodes.Const)):  # type: ignore[attr-defined]
        return []
    return _defined_by(node)


def _read_from_outside(macro: nodes.Macro, environment: Environment) -> set[str] | None:
    """Gives the names that a macro reads besides its own, or None if that cannot be known."""
    if macro.find(_NEVER_IN_A_PART):  # type: ignore[arg-type]
        return None
    alone = nodes.Template([macro], lineno=1)
    alone.set_environment(environment)
    try:
        undeclared = meta.find_undeclared_variables(alone)
    except TemplateError:
        return None  # It is reported when the whole file is compiled.
    # Jinja does not count globals as undeclared.
    own = {each.name for each in macro.args}
    named = {each.name for each in macro.find_all(nodes.Name)} - own
    return undeclared | (named & environment.globals.keys())


def _not_called(macro: nodes.Macro, modules: set[str]) -> set[str]:
    """Gives the names that a macro uses in any way but `name(...)` and `module.name(...)`."""
    called = set()
    for call in macro.find_all(nodes.Call):
        owner = call.node.node if isinstance(call.node, nodes.Getattr) else None
        is_a_module = isinstance(owner, nodes.Name) and owner.name in modules
        called.add(id(owner if is_a_module else call.node))
    uses = [*macro.find_all(nodes.Name), *macro.find_all(nodes.NSRef)]
    return {each.name for each in uses if id(each) not in called}  # type: ignore[attr-defined]


def _marking(macro: nodes.Macro, outside: set[str]) -> nodes.Node:
    values = _dict({name: nodes.Name(name, "load") for name in outside})
    marking = _filter(nodes.Name(macro.name, "load"), "_mark", nodes.Const(new_part()), values)
    return nodes.ExprStmt(marking).set_lineno(macro.lineno)


def _left_alone(tree: nodes.Template, known: set[str]) -> set[int]:
    """Gives the ids of the calls that Jinja must make itself.

    These have a body, or `*` or `**`, or are of a function that may want a loop's own variables.
    """
    calls = [each.call for each in tree.find_all(nodes.CallBlock)]
    calls += [each for each in tree.find_all(nodes.Call) if each.dyn_args or each.dyn_kwargs]
    for loop in (*tree.find_all(nodes.For), *tree.find_all(nodes.Block)):
        for call in loop.find_all(nodes.Call) if loop.find(nodes.Assign) else ():
            if isinstance(call.node, nodes.Name) and call.node.name not in known:
                calls.append(call)
    return set(map(id, calls))


def _filter(value: nodes.Expr, name: str, *args: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(value, name, list(args), [], None, None, lineno=value.lineno)


def _dict(items: dict[str, nodes.Expr]) -> nodes.Dict:
    return nodes.Dict([nodes.Pair(nodes.Const(key), value) for key, value in items.items()])


class _Rewriter(NodeTransformer):
    """This pass sends each call, and each value that is written out, through `parts.py`."""

    def __init__(self, left_alone: set[int]) -> None:
        self._left_alone = left_alone

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        self.generic_visit(node)
        if id(node) in self._left_alone:
            return node
        args: list[nodes.Expr] = [nodes.Tuple(node.args, "load")]
        if node.kwargs:
            args.append(_dict({each.key: each.value for each in node.kwargs}))
        if isinstance(callee := node.node, nodes.Getattr):
            return _filter(callee.node, "_call_method", nodes.Const(callee.attr), *args)
        return _filter(callee, "_call", *args)

    def visit_Output(self, node: nodes.Output) -> list[nodes.Node]:
        self.generic_visit(node)
        return [statement for each in node.nodes for statement in self._writing(each)]

    def _writing(self, value: nodes.Expr | None) -> list[nodes.Node]:
        """Gives the statements that write a value out."""
        if value is None:
            return []
        # Jinja passes a call the loop's variables only if it is not in a block of its own.
        is_jinjas = isinstance(value, nodes.Call) or value.find(nodes.Call)
        if is_jinjas or isinstance(value, nodes.TemplateData | nodes.Const):
            return [nodes.Output([value], lineno=value.lineno)]
        if isinstance(value, nodes.CondExpr):  # As an `if`, its constants are escaped only once.
            yes, no = self._writing(value.expr1), self._writing(value.expr2)
            return [nodes.If(value.test, yes, [], no, lineno=value.lineno)]
        # A filter block writes its filter's result as it is. `Output` would make a copy.
        return [nodes.FilterBlock([], _filter(value, "_escaped"), lineno=value.lineno)]
