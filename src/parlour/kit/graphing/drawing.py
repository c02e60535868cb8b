"""Writes a state machine as Mermaid or as PlantUML."""

import re
from collections import Counter
from typing import Any, Literal

from parlour.engine import Game
from parlour.engine.tools import ongoing_waits
from parlour.kit.graphing.machine import EDGE, Node, machine_of

Notation = Literal["mermaid", "plantuml"]

_FRAMES = {
    "mermaid": (["stateDiagram-v2"], []),
    "plantuml": (["@startuml", "hide empty description"], ["@enduml"]),
}
# Anything else could be read as the notation's own syntax.
_SPECIAL = re.compile(r"[^\w ,.()/'+=!?-]|__|--|//")


def draw(game: Game[Any], notation: Notation = "mermaid") -> str:
    def text(words: str) -> str:
        entity = "#{};" if notation == "mermaid" else "&#{};"
        return _SPECIAL.sub(lambda found: "".join(entity.format(ord(c)) for c in found[0]), words)

    arrows = machine_of(game)
    nodes = [node for node in dict.fromkeys(n for pair in arrows for n in pair) if node != EDGE]
    namesakes = Counter(node.label for node in nodes)
    ids: dict[Node, str] = {EDGE: "[*]"}
    lines, ongoing = [], ongoing_waits(game)
    for node in nodes:
        stem = re.sub(r"[^A-Za-z0-9]+", "_", f"{node.flow or 'game'} {node.label}").strip("_")
        ids[node] = stem if stem and stem not in ids.values() else f"{stem}_{len(ids)}"
        label = node.label if namesakes[node.label] == 1 else f"{node.label} (in {node.flow})"
        label += " (ongoing)" * (node in ongoing)
        lines.append(f'state "{text(label)}" as {ids[node]}')
    for (source, target), labels in arrows.items():
        label = text(", ".join(filter(None, labels)))
        lines.append(f"{ids[source]} --> {ids[target]}{': ' if label else ''}{label}")
    head, foot = _FRAMES[notation]
    return "\n".join([*head, *(f"    {line}" for line in lines), *foot])
