"""Which statements run before each wait and which after, to tell when one crosses over.

A match saved at the wait would run such a statement twice, or never, and no load could notice.
"""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from parlour.engine import Game
from parlour.engine.tools import registry_of
from parlour.flows.syntax import Wait, blocks
from parlour.kit.graphing.calls import AnyFlow, callees


class OutlinedWait(Struct, tag="wait", omit_defaults=True):
    name: str
    calls: list[str] = []


class Nested(Struct, tag="nested"):
    blocks: "list[list[str | OutlinedWait | Nested]]"


Outline = list[str | OutlinedWait | Nested]


def outline_of(game: Game[Any], flow: AnyFlow, block: list[ast.stmt]) -> Outline:
    outline: Outline = []
    for node in block:
        if isinstance(node, Wait):
            calls = [registry_of(game).name_of(each) for each in callees(game, flow, node)]
            outline.append(OutlinedWait(node.name, calls))
        elif inner := [each for each in blocks(node) if each]:
            parts = [outline_of(game, flow, each) for each in inner]
            if isinstance(node, ast.Try | ast.TryStar):
                # Its blocks run one after another, where those of an `if` exclude one another.
                body, *rest = parts
                outline += [item for part in (body, *reversed(rest)) for item in part]
            elif any(parts):
                outline.append(Nested(parts))
        elif _has_an_effect(node):
            outline.append(ast.unparse(node))
    return outline


def _has_an_effect(node: ast.stmt) -> bool:
    jumps = ast.Pass | ast.Break | ast.Continue | ast.Return | ast.Raise | ast.Assert
    is_idle = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant | ast.Name)
    ours = any(isinstance(each, ast.Name) and "$" in each.id for each in ast.walk(node))
    return not (isinstance(node, jumps) or is_idle or ours)


def crossings(
    old: Mapping[str, Outline], new: Mapping[str, Outline], flow: str, wait: str
) -> Iterator[tuple[str, str]]:
    """Each statement that changed sides, and the side that it is on now."""
    (old_before, old_after), (before, after) = (_sides(each, flow, wait) for each in (old, new))
    yield from ((text, "after") for text in (old_before - before) & (after - old_after))
    yield from ((text, "before") for text in (old_after - after) & (before - old_before))


def _sides(flows: Mapping[str, Outline], flow: str, wait: str) -> list[Counter[str]]:
    sides: tuple[Outline, Outline] = ([], [])
    places = [(flow, wait)]
    for name, inner in places:
        for side, part in zip(sides, _split(flows[name], inner) or ([], []), strict=True):
            side += part
        places += [
            (caller, item.name)
            for caller, outline in flows.items()
            for item in flatten(outline)
            if isinstance(item, OutlinedWait) and name in item.calls
            if (caller, item.name) not in places
        ]
    return [_statements(flows, side) for side in sides]


def _split(outline: Outline, wait: str) -> tuple[Outline, Outline] | None:
    for index, item in enumerate(outline):
        before, after = outline[:index], outline[index + 1 :]
        if isinstance(item, OutlinedWait) and item.name == wait:
            return before, after
        for block in item.blocks if isinstance(item, Nested) else ():
            if inner := _split(block, wait):
                return before + inner[0], inner[1] + after
    return None


def _statements(flows: Mapping[str, Outline], outline: Outline) -> Counter[str]:
    """With those of the flows that it calls, each flow counted once."""
    items, entered = list(flatten(outline)), set()
    for item in items:
        for callee in item.calls if isinstance(item, OutlinedWait) else ():
            if callee not in entered:
                entered.add(callee)
                items += flatten(flows.get(callee, []))
    return Counter(item for item in items if isinstance(item, str))


def flatten(outline: Outline) -> Iterator[str | OutlinedWait]:
    for item in outline:
        if isinstance(item, Nested):
            yield from (inner for block in item.blocks for inner in flatten(block))
        else:
            yield item
