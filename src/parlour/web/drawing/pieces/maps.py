"""Lays a `parlour.maps.Map` out in SVG's units, and finds what stands or may be done on it."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import dist, floor
from statistics import median
from typing import Any

import msgspec
from jinja2.runtime import Macro
from markupsafe import Markup, escape
from msgspec import Struct

from parlour.engine import READER, Text, say
from parlour.maps import Map
from parlour.web.drawing.pieces.options import Piece
from parlour.web.drawing.pieces.values import colour_of, defined, refuse

_UNIT = 100
"""The width of a cell, and the usual distance from a network's place to the nearest other."""
_BUTTON = 0.15
"""The share of a map's width that a button takes on a phone."""
_HEX_ROW = 3**0.5 / 2
_COMPASS = (
    Text("N"),
    Text("NE"),
    Text("E"),
    Text("SE"),
    Text("S"),
    Text("SW"),
    Text("W"),
    Text("NW"),
)


class Place(Struct, frozen=True):
    """A `Place` is where one cell, corner or edge is drawn."""

    name: str
    kind: str
    x: float
    y: float
    outline: str
    """A cell's corners or an edge's ends, measured from its middle."""
    order: int
    """Its number in reading order. The arrow keys follow it, and ids are made from it."""
    beside: tuple[int, ...]
    """The numbers of the places by which a screen reader describes it."""


class Plan(Struct, frozen=True):
    """A `Plan` is all of a map's drawing that no move can change."""

    shape: str
    box: str
    places: dict[str, Place]
    """Cells come first and corners last, so that each lies on top of the one before."""
    marks: dict[str, str]
    has_room: bool
    """Whether its lower corners are empty, so that the buttons for zooming may stand there."""


class Shown(Struct):
    """A `Shown` is one place, with all that the board has put there."""

    place: Place
    label: str
    colour: str | None
    tokens: list[Any]
    drawn: Markup
    is_selected: bool
    buttons: list[Markup]


def plan_of(given: Any) -> Plan:
    """Reads a map as a view holds it."""
    try:
        return _plan(msgspec.convert(defined(given), Map))
    except msgspec.ValidationError:
        refuse("map() draws a Map from parlour.maps. Put one in the view, and give it that.")


def shown_on(
    plan: Plan,
    piece: Piece,
    colours: Mapping[str, Any],
    tokens: Mapping[str, Any],
    labels: Mapping[str, Any] | Callable[[str], Any],
    moves: Mapping[str, Any],
    block: Macro | None,
) -> list[Shown]:
    """Returns the places that are to be drawn. Among cells, a bare corner or edge is left out."""
    named = [*tokens, *piece.selected, *(() if callable(labels) else labels)]
    # One character is a mark, which this picture may happen to lack.
    for name in named + [each for each in colours if len(str(each)) > 1]:
        if not isinstance(name, str) or name not in plan.places:
            refuse(f"This map has no place {name!r}. It has such as {next(iter(plan.places))!r}.")
    label_of, selected = labels if callable(labels) else labels.get, {*piece.selected}
    shown = []
    for name, place in plan.places.items():
        colour = colours.get(name, colours.get(plan.marks.get(name, "")))
        held = tokens.get(name)
        held = [x for x in (held if isinstance(held, list | tuple) else [held]) if x is not None]
        drawn = _as_svg(piece.block(block, name).strip()) if block else Markup()
        buttons = piece.legal_buttons(moves, name)
        is_bare = colour is None and not (held or drawn or buttons or name in selected)
        if place.kind == "cell" or plan.shape == "network" or not is_bare:
            label = escape(label_of(name) or "").striptags() or _spoken(place, plan)
            colour = None if colour is None else colour_of(colour)
            shown.append(Shown(place, label, colour, held, drawn, name in selected, buttons))
    return shown


def _spoken(place: Place, plan: Plan) -> str:
    """Translates a name that `parlour.maps` made up, such as "A2 SE corner"."""
    if not READER.get().translates:
        return place.name
    if plan.shape == "network":
        start, _, end = place.name.partition(" to ")
        is_made_up = place.kind == "edge" and {start, end} <= plan.places.keys()
        return say(Text("{start} to {end}", start=start, end=end)) if is_made_up else place.name
    match place.name.split():
        case [cell, side, "corner" | "edge"] if side in _COMPASS:
            where = {"cell": cell, "side": _COMPASS[_COMPASS.index(side)]}
            if place.kind == "corner":
                return say(Text("{cell} {side} corner", **where))
            return say(Text("{cell} {side} edge", **where))
    return place.name


def _as_svg(drawn: Markup) -> Markup:
    if 'class="parlour-piece' in drawn:
        refuse("A map's block draws SVG or bare text, and no other piece. Use its `tokens`.")
    return drawn if "<" in drawn or not drawn else Markup("<text>{}</text>").format(drawn)


@lru_cache(maxsize=64)
def _plan(of: Map) -> Plan:
    kinds = {"cell": of.cells, "edge": of.edges, "corner": of.corners}
    scale = _UNIT / (1 if of.cells else _spacing(of))
    at = {name: of.position(name) for names in kinds.values() for name in names}
    row = _HEX_ROW if of.shape == "hexagons" else _UNIT / scale / 2
    in_order = sorted(at, key=lambda name: (floor(at[name][1] / row + 0.01), at[name]))
    order = {name: number for number, name in enumerate(in_order)}

    def place(name: str, kind: str) -> Place:
        x, y = at[name]
        ends = [] if kind == "corner" else [at[each] for each in of.corners_of(name)]
        outline = " ".join(f"{(a - x) * scale:.1f},{(b - y) * scale:.1f}" for a, b in ends)
        beside = () if kind == "cell" else of.cells_of(name) or of.corners_of(name)
        numbers = tuple(order[each] for each in beside)
        x, y = round(x * scale, 1), round(y * scale, 1)
        return Place(name, kind, x, y, outline, order[name], numbers)

    places = {name: place(name, kind) for kind, names in kinds.items() for name in names}
    # A network's names hang below their places, and reach about 5 to each side for each letter.
    margin = 18 if of.cells else max(45, 5 * max(map(len, of.corners)))
    xs, ys = [each.x for each in places.values()], [each.y for each in places.values()]
    size = (max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin)
    box = " ".join(f"{each:.0f}" for each in (min(xs) - margin, min(ys) - margin, *size))
    button = size[0] * _BUTTON - margin
    lowest = [each.x for each in places.values() if each.y > max(ys) - button]
    has_room = all(min(xs) + button < x < max(xs) - button for x in lowest) and button > 0
    return Plan(of.shape, box, places, of.marks, has_room)


def _spacing(of: Map) -> float:
    """Returns the usual distance from a place to the nearest other, on the author's scale."""
    points = {of.position(name) for name in of.corners}
    return median(min((dist(x, y) for y in points if y != x), default=1) for x in points)
