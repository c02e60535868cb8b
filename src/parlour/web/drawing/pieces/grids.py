"""Lays a grid's cells out in rows."""

from collections.abc import Mapping
from itertools import count, pairwise
from typing import Any

from msgspec import Struct

from parlour.web.drawing.pieces.values import colour_of, count_of, list_of, refuse


class Cell(Struct):
    """A `Cell` is one square or hexagon of a grid."""

    value: Any
    index: int
    colour: str | None


class GridRow(Struct):
    """A `GridRow` is one row of cells, with its indents."""

    cells: list[Cell]
    before: int
    after: int
    """The room on each side of the cells, in halves of a cell."""


def lay_out(
    cells: Any, columns: int | None, colours: Mapping[Any, Any], is_hex: bool, slanted: bool
) -> list[GridRow]:
    rows = _rows_of(list_of(cells, "A grid's cells"), columns)
    lengths = [*map(len, rows)]
    indents = _hex_indents(lengths, slanted) if is_hex else [0] * len(rows)
    ends = [indent + 2 * length for indent, length in zip(indents, lengths, strict=True)]
    indexes = count()

    def cell(value: Any) -> Cell:
        is_coloured = isinstance(value, str | int) and value in colours
        return Cell(value, next(indexes), colour_of(colours[value]) if is_coloured else None)

    return [
        GridRow([*map(cell, row)], indent, max(ends) - end)
        for row, indent, end in zip(rows, indents, ends, strict=True)
    ]


def _rows_of(cells: list[Any], columns: int | None) -> list[list[Any]]:
    if columns is not None:
        if not count_of(columns, "columns"):
            refuse("A grid needs at least one column.")
        return [cells[start : start + columns] for start in range(0, len(cells), columns)]
    # A row may be text, as "X.O" is. But ["X", "", "O"] is cells, and not three rows.
    are_texts = all(isinstance(row, str) and len(row) == len(cells[0]) > 1 for row in cells)
    if not are_texts and not all(isinstance(row, list | tuple) for row in cells):
        refuse("A grid takes a list of rows, or a list of cells and the number of `columns`.")
    return [[*row] for row in cells]


def _hex_indents(lengths: list[int], slanted: bool) -> list[int]:
    if slanted:
        return [*range(len(lengths))]
    if len({*lengths}) <= 1:
        return [row % 2 for row in range(len(lengths))]
    if any((one - other) % 2 == 0 for one, other in pairwise(lengths)):
        refuse(
            f"Rows of {lengths} hexagons do not fit together. "
            "Make them all one length, or each one longer or shorter than the last."
        )
    return [max(lengths) - length for length in lengths]
