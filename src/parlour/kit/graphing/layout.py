"""Where control can go from each statement of a flow."""

import ast
from typing import NamedTuple

from parlour.flows.syntax import blocks


class Again(NamedTuple):
    """A `for` loop's head, come to from its own body."""

    loop: ast.For


Point = ast.stmt | Again | None
"""None is the end of the flow."""


class Destinations(NamedTuple):
    onward: Point
    on_break: Point = None
    on_continue: Point = None
    handlers: tuple[ast.stmt, ...] = ()


def lay_out(block: list[ast.stmt], outer: Destinations, into: dict[ast.stmt, Destinations]) -> None:
    for index, node in enumerate(block):
        exits = outer._replace(onward=block[index + 1] if block[index + 1 :] else outer.onward)
        into[node] = exits
        for inner in blocks(node):
            lay_out(inner, _inside(node, inner, exits), into)


def _inside(node: ast.stmt, block: list[ast.stmt], exits: Destinations) -> Destinations:
    if isinstance(node, ast.While | ast.For) and block is node.body:
        head = Again(node) if isinstance(node, ast.For) else node
        return exits._replace(onward=head, on_break=exits.onward, on_continue=head)
    if isinstance(node, ast.Try | ast.TryStar) and block is node.body:
        handlers = (*(each.body[0] for each in node.handlers), *exits.handlers)
        return exits._replace(onward=first(node.orelse, exits.onward), handlers=handlers)
    return exits


def first(block: list[ast.stmt], otherwise: Point) -> Point:
    return block[0] if block else otherwise
