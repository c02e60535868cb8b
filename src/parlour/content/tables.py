"""Finds the header and the rows of a table, as spreadsheets save one."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from parlour.content.rows import Refusal
from parlour.content.text_cleanup import tidy

HEADER_WITHIN = 50
LINES_IN_A_ROW = 20
DELIMITERS = ",;\t|"

Cells = list[str]
Score = Callable[[Cells], int]
"""How much a row looks like the header. 0 is not at all."""
Used = Callable[[Cells], Iterable[int]]
"""Which of a header's columns are read."""

_BROKEN_QUOTE = 'a quote is out of place; wrap the cell in " and double each " inside it'
_TOO_WIDE = "it has more cells than the header; put quotes round a cell with a comma in it"
_RULE = re.compile(r"(:?-{3,}:?)?")


class Unread(str):
    """A workbook's cell that cannot be read as it is shown. Its text says why."""


class Merged(str):
    """A workbook's cell that is merged. The rows that it spans hold the same object."""


class Row(NamedTuple):
    place: str
    cells: Cells
    """As many as the header has."""


class Table(NamedTuple):
    header: Cells
    rows: list[Row | Refusal]


def column_name(heading: str) -> str:
    """A heading without case, spacing or remarks: `answer3` for "Answer 3 (optional)"."""
    bare = re.sub(r"\([^()]*\)|\s[-–]\s+\D{3}.*", "", tidy(heading[:200]))
    return re.sub(r"[\W_]", "", bare.lower().replace("#", "no"))


def table_in_text(text: str, score: Score) -> Table | None:
    lines = [f"{line}\n" for line in text.split("\n")]
    best = max(DELIMITERS, key=lambda each: _header(_csv_rows(lines, each), score)[0])
    return table_in_rows(lambda: _csv_rows(lines, best), score)


def table_in_rows(
    rows: Callable[[], Iterable[Cells | None]],
    score: Score,
    sheet: str | None = None,
    used: Used | None = None,
) -> Table | None:
    """`sheet` is given for a workbook, where a cell beyond the header is a remark."""
    points, header_row, header = _header(rows(), score)
    if not points:
        return None
    width = max(at for at, cell in enumerate(header, 1) if tidy(cell))
    header = header[:width]
    names = [*map(column_name, header)]
    needed = sorted(used(header)) if used else range(width)
    found: list[Row | Refusal] = []
    for number, cells in islice(enumerate(rows(), 1), header_row, None):
        place = f"{sheet}, row {number}" if sheet else f"Row {number}"
        if cells and sheet is not None:
            if unread := [cells[at] for at in needed if isinstance(cells[at], Unread)]:
                found.append(Refusal(place, str(unread[0])))
                continue
            cells = [*map(_own_text, cells, header)]
        if cells is None:
            found.append(Refusal(place, _BROKEN_QUOTE))
        elif sheet is None and any(map(tidy, cells[width:])):
            found.append(Refusal(place, _TOO_WIDE))
        elif not _is_blank(cells[:width]):
            cells = (cells + [""] * width)[:width]
            if not all(column_name(cell) == name for cell, name in zip(cells, names, strict=True)):
                found.append(Row(place, cells))
    return Table(header, found)


def _own_text(cell: str, heading: str) -> str:
    """Nothing for a cell that is unread, or is only its heading merged down."""
    is_heading = isinstance(cell, Merged) and cell is heading
    return "" if is_heading or isinstance(cell, Unread) else str(cell)


def _is_blank(cells: Cells) -> bool:
    """A template's unused rows are numbered already, and Markdown rules a line under a header."""
    filled = [cell for cell in map(tidy, cells) if not _RULE.fullmatch(cell)]
    return not filled or (len(cells) > 1 and filled == [tidy(cells[0])] and filled[0].isdigit())


def _header(rows: Iterable[Cells | None], score: Score) -> tuple[int, int, Cells]:
    """The first of the likeliest rows: its score, its number and its cells."""
    first = enumerate(islice(rows, HEADER_WITHIN), 1)
    scored = [(score(cells), number, cells) for number, cells in first if cells and any(cells)]
    return max(scored, key=lambda each: each[0], default=(0, 0, []))


def _csv_rows(lines: Sequence[str], delimiter: str) -> Iterator[Cells | None]:
    """Gives None for a row with broken quotes, and keeps the rows that it would swallow."""
    at = 0
    while at < len(lines):
        ahead = lines[at : at + LINES_IN_A_ROW]
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield next(reader)
            at += reader.line_num
        except csv.Error:
            yield _padded_row(lines[at], delimiter)
            at += 1


def _padded_row(line: str, delimiter: str) -> Cells | None:
    """Forgives spaces after a closing quote."""
    line = re.sub(f'" +(?=[{delimiter}\n])', '"', line)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
