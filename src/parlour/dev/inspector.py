"""What only an author may see of a match: its stacks, their locals and the true state."""

import linecache
from functools import lru_cache
from pathlib import Path
from textwrap import dedent
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from parlour.engine.tools import Position, run_of
from parlour.flows.cursors import Cursor
from parlour.flows.runtime import UNBOUND, Frame, WaitSite, value_in
from parlour.flows.syntax import waits_in
from parlour.flows.tree import Tree
from parlour.kit.checking.differences import called

_LONGEST = 5000


class Level(Struct):
    flow: str
    wait: str
    place: str
    source: str
    locals: dict[str, str]


class Stack(Struct):
    title: str
    levels: list[Level]
    """The flows that are under way, innermost first."""


def pretty(value: object) -> str:
    text = repr(value)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def parts_of(value: object) -> dict[str, str]:
    """The fields of a state or of a view."""
    fields = asdict(value) if isinstance(value, Struct) else value
    named = fields if isinstance(fields, dict) else {"value": value}
    return {str(name): pretty(each) for name, each in named.items()}


def stacks_of(position: Position) -> list[Stack]:
    tree = run_of(position.match).tree
    stacks = []
    for path, strand in sorted(tree.strands.items()):
        words = [f"The branch of seat {path[-1]}" if path else "The flow"]
        request = strand.request
        if request.kind == "fork":
            words.append("waits for its branches")
        else:
            words.append(f"waits for {', '.join(map(called, request.seats)) or 'a condition'}")
            if request.deadline is not None:
                words.append(f"({(request.deadline - position.now).total_seconds():.1f} s left)")
            elif request.paused_with is not None:
                words.append(f"(paused with {request.paused_with.total_seconds():.1f} s left)")
            words += ["in secret"] * request.secret
        levels = [_level(tree, frame) for frame in reversed(strand.stack)]
        levels[0].locals.update((f"from seat {n}", pretty(x)) for n, x in strand.held.items())
        stacks.append(Stack(" ".join(words), levels))
    return stacks


def _level(tree: Tree, frame: Frame) -> Level:
    site = frame.site
    file = site.flow.native.__code__.co_filename
    values: dict[str, Any] = dict(zip(site.slots, map(value_in, tree.values(frame)), strict=True))
    return Level(
        site.flow.name,
        site.name,
        f"{Path(file).name}:{site.line}",
        _source_of(site),
        {
            name: _place_in(value) if isinstance(value, Cursor) else pretty(value)
            for name, value in values.items()
            if value is not tree.root and value is not UNBOUND
        },
    )


@lru_cache(maxsize=256)
def _source_of(site: WaitSite) -> str:
    """Kept, since the match stays on these rules while an edit to their file does not load."""
    wait = next(each for each in waits_in(site.flow.body) if each.name == site.name)
    lines = linecache.getlines(site.flow.native.__code__.co_filename)
    return dedent("".join(lines[site.line - 1 : wait.end_lineno])).rstrip()


def _place_in(cursor: Cursor) -> str:
    items, index = getattr(cursor, "items", None), getattr(cursor, "index", 0)
    if items is not None and getattr(cursor, "step", 1) == 1:
        return f"round {index} of {len(items)}"
    return "under way"
