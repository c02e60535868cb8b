"""Turns a `Drawing` into SVG paths. Only checked numbers reach the page."""

from functools import lru_cache
from typing import Any

import msgspec
from markupsafe import Markup

from parlour.engine import MOST_POINTS, MOST_STROKES, Drawing, Stroke, Text, as_json
from parlour.web.drawing.pieces.values import defined, refuse

PAD = {
    "colours": ("Black", "Red", "Yellow", "Green", "Blue", "Purple", "Brown", "White"),
    "widths": (Text("Thin"), Text("Medium"), Text("Thick")),
    "most_strokes": MOST_STROKES,
    "most_points": MOST_POINTS,
}
"""What a pad offers, in the order by which a `Stroke` counts, and how much it holds."""


def paths_of(drawing: Any) -> Markup:
    """Returns a path for each stroke of a drawing in its JSON form, and nothing for `none`."""
    return Markup() if defined(drawing) is None else _paths_in(as_json(drawing))


@lru_cache(maxsize=64)  # Every page of a table shows the same drawings, at every step.
def _paths_in(text: bytes) -> Markup:
    try:
        drawing = msgspec.json.decode(text, type=Drawing)
    except msgspec.ValidationError as error:
        refuse(f"That is not a Drawing: {error}.")
    return Markup("\n".join(map(_path, drawing.strokes)))


def _path(stroke: Stroke) -> str:
    # The line of no length at its end is what shows a stroke of one point, as a dot.
    points = " ".join(map(str, stroke.points))
    pen = f'data-parlour-ink="{stroke.colour}" data-parlour-nib="{stroke.width}"'
    return f'<path {pen} d="M{points}h0"/>'
