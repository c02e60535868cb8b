"""A map says which places lie next to which. The rules and the board both read it.

A place is a cell, a corner or an edge. Each is known by a name, which is plain text, so it can be a
field of a move or a key of a dict. [Maps](maps.md) shows how to use one.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import isfinite, sqrt
from textwrap import dedent
from typing import Literal, NamedTuple

from msgspec import Struct

__all__ = ["Map", "hexagons", "network", "squares"]

_Point = tuple[float, float]


class Map(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A `Map` is the shape of a board, without anything that stands on it. It never changes.

    Make one with `hexagons`, `squares` or `network`. It may be a constant or a part of the state,
    and the view hands it to the board. Each method raises `KeyError` for a place that it lacks.

    >>> field = squares('''
    ...     ..
    ...     .#
    ... ''')
    >>> field.cells, field.marks["B2"]
    (('A1', 'A2', 'B1', 'B2'), '#')
    >>> field.cells_of("A1 SE corner")
    ('A1', 'A2', 'B1', 'B2')
    """

    shape: Literal["hexagons", "squares", "network"]
    """Which function made it."""
    rows: tuple[str, ...] = ()
    """The lines of its picture."""
    points: tuple[tuple[str, float, float], ...] = ()
    """A network's places, each with its x and y."""
    links: tuple[tuple[str, str], ...] = ()
    """A network's links."""

    def __post_init__(self) -> None:
        _survey(self)  # A fault shows where the map is made, and not where it is first used.

    @property
    def cells(self) -> tuple[str, ...]:
        """The cells, row by row. `"B3"` is the third of the second row. A network has none."""
        return _survey(self).places["cell"]

    @property
    def corners(self) -> tuple[str, ...]:
        """The corners, such as `"B3 NE corner"`, or a network's places.

        A corner that several cells share has one name, which it takes from the first of them.
        """
        return _survey(self).places["corner"]

    @property
    def edges(self) -> tuple[str, ...]:
        """The edges, such as `"B3 E edge"`, or a network's links, such as `"York to Hull"`."""
        return _survey(self).places["edge"]

    @property
    def marks(self) -> dict[str, str]:
        """The character that stands for each cell in the picture."""
        return dict(_survey(self).marks)

    def cells_of(self, place: str) -> tuple[str, ...]:
        """Returns the cells that touch a corner or an edge, or that share an edge with a cell."""
        return _survey(self).near[place]["cell"]

    def corners_of(self, place: str) -> tuple[str, ...]:
        """Returns a cell's corners clockwise, an edge's ends, or those one edge from a corner."""
        return _survey(self).near[place]["corner"]

    def edges_of(self, place: str) -> tuple[str, ...]:
        """Returns a cell's edges clockwise, or the edges that meet a corner or another edge."""
        return _survey(self).near[place]["edge"]

    def edge_between(self, one: str, other: str) -> str | None:
        """Returns the edge that joins two corners or parts two cells, if there is one."""
        for edge in self.edges_of(other):
            pairs = (sorted(self.corners_of(edge)), sorted(self.cells_of(edge)))
            if edge in self.edges_of(one) and sorted((one, other)) in pairs:
                return edge
        return None

    def position(self, place: str) -> tuple[float, float]:
        """Returns the x and y of a place's middle. A cell is 1 wide, and y grows downwards."""
        return _survey(self).positions[place]


def hexagons(picture: str) -> Map:
    """Makes a map of hexagons from a picture, in which any character but a space is a cell.

    Cells have a space between them, and each row is set one character to the side of the last.

    >>> island = hexagons('''
    ...      f f
    ...     f ~ m
    ...      m m
    ... ''')
    >>> island.cells_of("A1")
    ('A2', 'B2', 'B1')
    >>> len(island.corners), len(island.edges)
    (24, 30)
    """
    return Map("hexagons", _lines_of(picture))


def squares(picture: str) -> Map:
    """Makes a map of squares from a picture. Each character is a cell, and a space is a gap.

    A gap is counted in the names of the cells, so those of one column have one number.
    """
    return Map("squares", _lines_of(picture))


def network(places: Mapping[str, tuple[float, float]], links: Iterable[tuple[str, str]]) -> Map:
    """Makes a map of named places, each at an x and a y on any scale, with links between them.

    The places are the map's corners, and the links are its edges. A link runs both ways.

    >>> north = network({"York": (0, 0), "Hull": (3, 2)}, [("York", "Hull")])
    >>> north.corners_of("Hull"), north.edge_between("Hull", "York")
    (('York',), 'York to Hull')
    """
    points = tuple((name, float(x), float(y)) for name, (x, y) in places.items())
    return Map("network", points=points, links=tuple((one, other) for one, other in links))


def _lines_of(picture: str) -> tuple[str, ...]:
    return tuple(line.rstrip() for line in dedent(picture).rstrip().lstrip("\n").splitlines())


class _Tiling(NamedTuple):
    """A cell's outline, in whole steps, so that two cells agree exactly on a shared corner."""

    corners: dict[str, tuple[int, int]]
    sides: tuple[str, ...]
    """Each runs from one of the corners to the next."""
    stride: tuple[int, int]
    """The steps from one character of the picture to the next, across and down."""
    step: _Point


_TILINGS = {
    "hexagons": _Tiling(
        {"N": (0, -2), "NE": (1, -1), "SE": (1, 1), "S": (0, 2), "SW": (-1, 1), "NW": (-1, -1)},
        ("NE", "E", "SE", "SW", "W", "NW"),
        (1, 3),
        (1 / 2, sqrt(3) / 6),
    ),
    "squares": _Tiling(
        {"NW": (-1, -1), "NE": (1, -1), "SE": (1, 1), "SW": (-1, 1)},
        ("N", "E", "S", "W"),
        (2, 2),
        (1 / 2, 1 / 2),
    ),
}
_KINDS = ("cell", "corner", "edge")


class _Survey:
    """A `_Survey` holds all that follows from a map, worked out once."""

    def __init__(self, of: Map) -> None:
        self.marks: dict[str, str] = {}
        self.positions: dict[str, _Point] = {}
        self._kinds: dict[str, str] = {}
        self._touching: dict[str, list[str]] = {}
        if of.shape == "network":
            self._link(of)
        else:
            self._tile(of.rows, of.shape == "hexagons", _TILINGS[of.shape])
        if not self.positions:
            raise ValueError("A map needs at least one place.")
        self.places = self._by_kind(self.positions)
        self.near = {x: self._by_kind(self._touching[x] + self._peers(x)) for x in self.positions}

    def _link(self, of: Map) -> None:
        for name, x, y in of.points:
            if not (isinstance(name, str) and isfinite(x) and isfinite(y)):
                raise ValueError(f"The place {name!r} needs text for a name, and a finite x and y.")
            self._add("corner", name, (x, y))
        places = {*self.positions}
        for one, other in of.links:
            if one == other or not {one, other} <= places:
                raise ValueError(f"The link {(one, other)} must join two of the map's places.")
            if f"{other} to {one}" in self.positions:
                raise ValueError(f"The map has {f'{other} to {one}'!r} twice.")
            self._add_edge(f"{one} to {other}", one, other)

    def _tile(self, rows: tuple[str, ...], is_hex: bool, tiling: _Tiling) -> None:
        drawn = [[(x, mark) for x, mark in enumerate(row) if not mark.isspace()] for row in rows]
        if is_hex and len({(x + y) % 2 for y, row in enumerate(drawn) for x, _ in row}) > 1:
            raise ValueError(
                "These hexagons do not fit together. Put a space between cells, "
                "and set each row one character to the side of the last."
            )
        corners: dict[tuple[int, int], str] = {}
        edges: dict[frozenset[str], str] = {}
        (across, down), (wide, high) = tiling.stride, tiling.step
        for row, cells in enumerate(drawn):
            for count, (column, mark) in enumerate(cells):
                cell = f"{_letters(row)}{(count if is_hex else column) + 1}"
                x, y = column * across, row * down
                self._add("cell", cell, (x * wide, y * high))
                self.marks[cell] = mark
                ring = []
                for way, (right, below) in tiling.corners.items():
                    if (at := (x + right, y + below)) not in corners:
                        corners[at] = f"{cell} {way} corner"
                        self._add("corner", corners[at], (at[0] * wide, at[1] * high))
                    ring.append(corners[at])
                    self._touch(cell, corners[at])
                for way, *ends in zip(tiling.sides, ring, ring[1:] + ring[:1], strict=True):
                    if (pair := frozenset(ends)) not in edges:
                        edges[pair] = f"{cell} {way} edge"
                        self._add_edge(edges[pair], *ends)
                    self._touch(cell, edges[pair])

    def _add(self, kind: str, name: str, position: _Point) -> None:
        if name in self.positions:
            raise ValueError(f"The map has {name!r} twice.")
        self.positions[name], self._kinds[name], self._touching[name] = position, kind, []

    def _add_edge(self, name: str, one: str, other: str) -> None:
        (x0, y0), (x1, y1) = self.positions[one], self.positions[other]
        self._add("edge", name, ((x0 + x1) / 2, (y0 + y1) / 2))
        self._touch(name, one)
        self._touch(name, other)

    def _touch(self, one: str, other: str) -> None:
        self._touching[one].append(other)
        self._touching[other].append(one)

    def _peers(self, place: str) -> list[str]:
        """Returns the places of the same kind that are one edge away, or for an edge one corner."""
        kinds, touching = self._kinds, self._touching
        by_way_of = "corner" if kinds[place] == "edge" else "edge"
        beyond = (x for way in touching[place] if kinds[way] == by_way_of for x in touching[way])
        return [each for each in beyond if kinds[each] == kinds[place] and each != place]

    def _by_kind(self, places: Iterable[str]) -> dict[str, tuple[str, ...]]:
        listed = [*places]
        return {kind: tuple(x for x in listed if self._kinds[x] == kind) for kind in _KINDS}


_survey = lru_cache(maxsize=64)(_Survey)


def _letters(row: int) -> str:
    """Rows run from A to Z, and then from AA."""
    return (_letters(row // 26 - 1) if row >= 26 else "") + chr(ord("A") + row % 26)
