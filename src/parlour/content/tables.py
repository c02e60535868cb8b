"""Finds the header and the rows of a table, as spreadsheets save one."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple, Self

from parlour.content.rows import Refusal
from parlour.content.text_cleanup import tidy
from parlour.engine import Text

HEADER_WITHIN = 50
LINES_IN_A_ROW = 20
MOST_COLUMNS = 60
DELIMITERS = "\t;,|"

Cells = list[str]
Score = Callable[[Cells], int]
"""How much a row looks like the header. 0 is not at all."""
Used = Callable[[Cells], Iterable[int]]
"""Which of a header's columns are read."""

_BROKEN_QUOTE = Text('a quote is out of place; wrap the cell in " and double each " inside it')
_TOO_WIDE = Text("it has more cells than the header; put quotes round a cell with a comma in it")
_RULE = re.compile(r"(:?-{3,}:?)?")
_QUOTED = re.compile(r'"[^"]*"')
_THOUSANDS = re.compile(r"\D{0,2}\d{1,3}\n0\d\d\b.*")


class Unread(str):
    """An `Unread` stands for a workbook's cell that cannot be read as shown. Its text says why."""

    words: str
    """The same text, as the `Text` that it was made from."""

    def __new__(cls, words: str) -> Self:
        cell = super().__new__(cls, words)
        cell.words = words
        return cell


class Merged(str):
    """A `Merged` is a workbook's merged cell. The rows that it spans hold the same object."""


class RunOn(str):
    """A `RunOn` is a CSV cell after a comma that may have been meant as text, as in `1,000`."""

    joint = ", "
    """What stood between it and the cell before."""


class _Thousands(RunOn):
    """This cell may be the rest of a number, as the 000 of 1,000 is."""

    joint = ","


class Row(NamedTuple):
    """A `Row` is one row of a table, below its header."""

    place: str
    """Where it is in the file, in words for the host."""
    cells: Cells
    """Its cells, which are as many as the header has."""


class Table(NamedTuple):
    """A `Table` is a CSV file, or one sheet of a workbook."""

    header: Cells
    """Its headings."""
    rows: list[Row | Refusal]
    """A `Row` or a `Refusal` for each row below them."""


def column_name(heading: str) -> str:
    """Returns a heading without its case, spacing or remarks.

    >>> column_name("Answer 3 (optional)")
    'answer3'
    """
    bare = re.sub(r"\([^()]*\)|\s[-–]\s+\D{3}.*", "", tidy(heading[:200]))
    return re.sub(r"[\W_]", "", bare.lower().replace("#", "no"))


def place_of(sheet: str, number: int) -> str:
    """Names a row as a spreadsheet numbers it. `sheet` is blank if the file has only one."""
    return Text("{sheet}, row {n}", sheet=sheet, n=number) if sheet else Text("Row {n}", n=number)


@dataclass
class Grid:
    """A `Grid` has the cells of a CSV file or a sheet, before their meaning is known."""

    rows: Sequence[Cells | None]
    """A row with broken quotes is None."""
    name: str = ""
    is_workbook: bool = False

    def place(self, at: int) -> str:
        return place_of(self.name, at + 1)

    def header(self, score: Score) -> tuple[int, int]:
        """Returns the score and the index of the first of the rows that look most like a header."""
        first = enumerate(self.rows[:HEADER_WITHIN])
        scored = [(score(row[:MOST_COLUMNS]), at) for at, row in first if row and any(row)]
        return max(scored, key=lambda each: each[0], default=(0, 0))

    def first_full_row(self) -> int:
        """Returns the index of the first row that is not blank, a comment or a title."""
        rows = [[*filter(tidy, row or ())] for row in self.rows[:HEADER_WITHIN]]
        filled = [0 if len(row) == 1 and row[0].startswith("#") else len(row) for row in rows]
        least = 2 if 2 * sum(count > 1 for count in filled) >= sum(map(bool, filled)) else 1
        return next((at for at, count in enumerate(filled) if count >= least), 0)

    def width(self, at: int) -> int:
        """Counts a row's columns, up to the last that is filled."""
        cells = enumerate((self.rows[at] or [])[:MOST_COLUMNS], 1)
        return max((number for number, cell in cells if tidy(cell)), default=0)

    def widest(self) -> int:
        """Counts the columns of the widest of the first rows, empty ones included."""
        widths = (len(row or ()) for row in self.rows[:HEADER_WITHIN])
        return min(max(widths, default=0), MOST_COLUMNS)

    def cells(self, at: int, width: int) -> Cells:
        return ((self.rows[at] or []) + [""] * width)[:width]

    def row(self, at: int, header: Cells, used: Iterable[int]) -> Row | Refusal | None:
        """Returns a row as wide as the header, or None if it is blank."""
        if (whole := self.rows[at]) is None:
            return Refusal(self.place(at), _BROKEN_QUOTE)
        cells = self.cells(at, len(header))
        if self.is_workbook:  # There, a cell beyond the header is only a remark.
            if unread := [x for each in used if isinstance(x := cells[each], Unread)]:
                return Refusal(self.place(at), unread[0].words)
            cells = [*map(_own_text, cells, header)]
        elif any(map(tidy, whole[len(header) :])):
            return Refusal(self.place(at), _TOO_WIDE)
        return None if _is_blank(cells) else Row(self.place(at), cells)

    def table(self, score: Score, used: Used | None = None) -> Table | None:
        """Returns the rows under the best header, less any that repeat it."""
        points, at = self.header(score)
        if not points:
            return None
        header = self.cells(at, self.width(at))
        names = [*map(column_name, header)]
        needed = sorted(used(header)) if used else range(len(header))
        rows = filter(None, (self.row(n, header, needed) for n in range(at + 1, len(self.rows))))

        def is_header(row: Row | Refusal) -> bool:
            pairs = zip(row.cells, names, strict=True) if isinstance(row, Row) else None
            return pairs is not None and all(column_name(cell) == name for cell, name in pairs)

        return Table(header, [row for row in rows if not is_header(row)])


def grid_in_text(text: str, score: Score) -> Grid:
    """Splits the text at the delimiter that gives the best header, or else the most even rows."""
    lines = [f"{line}\n" for line in text.split("\n")]

    def merit(delimiter: str) -> tuple[int, ...]:
        start = Grid([*islice(_csv_rows(lines, delimiter), HEADER_WITHIN)])
        widths = Counter(len(row) for row in start.rows if row and len(row) > 1)
        is_comma = delimiter == ","  # A lone column is quoted as for commas.
        width = max(widths, key=widths.__getitem__, default=0)
        return start.header(score)[0], widths.total(), widths[width], width, is_comma and not width

    return Grid([*_csv_rows(lines, max(DELIMITERS, key=merit))])


def _own_text(cell: str, heading: str) -> str:
    """Returns a cell's text, or "" if it is unread or is only its heading merged down."""
    is_heading = isinstance(cell, Merged) and cell is heading
    return "" if is_heading or isinstance(cell, Unread) else str(cell)


def _is_blank(cells: Cells) -> bool:
    """Whether a row is empty, but for a template's row number or a Markdown table's rule."""
    filled = [cell for cell in map(tidy, cells) if not _RULE.fullmatch(cell)]
    return not filled or (len(cells) > 1 and filled == [tidy(cells[0])] and filled[0].isdigit())


def _csv_rows(lines: Sequence[str], delimiter: str) -> Iterator[Cells | None]:
    """Returns None for a row with broken quotes, and keeps the rows that it would swallow."""
    at = 0
    while at < len(lines):
        ahead = lines[at : at + LINES_IN_A_ROW]
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            yield _padded_row(lines[at], delimiter)
            at += 1
        else:
            is_loose = delimiter == "," and len(cells) <= MOST_COLUMNS
            yield _marked(cells, "".join(ahead[: reader.line_num])) if is_loose else cells
            at += reader.line_num


def _marked(cells: Cells, source: str) -> Cells:
    """Marks the cells that follow a comma as in "Paris, France" or "1,000"."""
    if ", " not in source and ",0" not in source:
        return cells
    source = _QUOTED.sub('""', source)
    marked = cells[:1]
    for before, cell in pairwise(cells):
        if before and cell and f"{before}, {cell}" in source:
            cell = RunOn(cell)
        elif _THOUSANDS.fullmatch(f"{before}\n{cell}") and f"{before},{cell}" in source:
            cell = _Thousands(cell)
        marked.append(cell)
    return marked


def _padded_row(line: str, delimiter: str) -> Cells | None:
    """Forgives spaces after a closing quote."""
    line = re.sub(f'" +(?=[{delimiter}\n])', '"', line)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
