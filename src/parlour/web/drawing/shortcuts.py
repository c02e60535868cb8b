"""Compiles Jinja's commonest steps into quicker Python that draws the very same text."""

import re

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.visitor import NodeTransformer
from markupsafe import Markup, escape

_needs_escaping = re.compile("[&<>'\"]").search


def escaped(value: object) -> object:
    """Does as `escape` does, for text that will only be joined. What is safe is not copied."""
    if type(value) is Markup or (type(value) is str and not _needs_escaping(value)):
        return value
    return str(value) if type(value) is int else escape(value)


class _Branches(NodeTransformer):
    """This pass makes `{{ a if b }}` an `if`, so that its constants are escaped only once."""

    def visit_Output(self, node: nodes.Output) -> list[nodes.Node]:
        statements: list[nodes.Node] = []
        for each in node.nodes:
            if isinstance(each, nodes.CondExpr):
                yes, no = (self._output(value) for value in (each.expr1, each.expr2))
                statements.append(nodes.If(each.test, yes, [], no, lineno=each.lineno))
            elif statements and isinstance(last := statements[-1], nodes.Output):
                last.nodes.append(each)
            else:
                statements.append(nodes.Output([each], lineno=each.lineno))
        return statements

    def _output(self, value: nodes.Expr | None) -> list[nodes.Node]:
        return self.visit_Output(nodes.Output([value])) if value else []


class QuickCode(CodeGenerator):
    """This code generator applies the shortcuts as Jinja compiles a template."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        branched = _Branches().visit(node).set_environment(self.environment)
        super().visit_Template(branched, frame)
        self.writeline(f"from {__name__} import escaped as escape")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        """Looks up a dict's own item first, as the environment's `getattr` does, with no call."""
        name = repr(node.attr)
        self.write(f"(owner[{name}] if type(owner := ")
        self.visit(node.node, frame)
        self.write(f") is dict and {name} in owner else environment.getattr(owner, {name}))")
