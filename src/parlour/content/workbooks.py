"""Reads the sheets of an `.xlsx` workbook, with each cell as the sheet shows it."""

import re
import unicodedata
import warnings
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZipFile

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.escape import unescape

from parlour.content.cell_formats import shown
from parlour.content.rows import Unfit, Unreadable, words_of
from parlour.content.tables import MOST_COLUMNS, Cells, Merged, Unread
from parlour.content.workbook_marks import Marks, marks_in
from parlour.engine import Text

_NOT_A_WORKBOOK = Text(
    "It is not an .xlsx workbook that can be read. Save it as CSV or plain text."
)
_ORDINAL = re.compile(r"\s*(st|nd|rd|th)\s*")
_SMALL = {
    "superscript": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ",
    "subscript": "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ",
}
_SMALL_FORMS = {
    place: {unicodedata.normalize("NFKC", char): char for char in chars + " ®°"} | {"™": "™"}
    for place, chars in _SMALL.items()
}
# openpyxl's copy of the accounting format lacks its semicolons.
_MENDED_FORMATS = {BUILTIN_FORMATS[44]: '"$"#,##0.00;"$"(#,##0.00);"$"-'}


class Worksheet(NamedTuple):
    """A `Worksheet` is one sheet of a workbook, as text. Rows are counted from 1."""

    rows: list[Cells]
    """A row that is blank or skipped has no cells."""
    skipped: dict[str, list[int]]
    """The numbers of the rows that were skipped, by the reason."""
    pictured: set[int]


def sheets_in(data: bytes, most_rows: int, most_cells: int) -> dict[str, Worksheet]:
    """Returns each sheet that is not hidden, by its name."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            marks = marks_in(archive, most_cells)
        with warnings.catch_warnings(action="ignore"):  # Of styles and the like, which we skip.
            book = openpyxl.load_workbook(
                BytesIO(data), data_only=True, keep_links=False, rich_text=True
            )
        sheets, left = {}, most_rows
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                filled = marks[sheet.title].filled
                if (left := left - max((row for row, _ in filled), default=0)) < 0:
                    raise Unreadable(Text("It has over {n:,} rows. Split it.", n=most_rows))
                sheets[sheet.title] = _read(sheet, marks[sheet.title])
        return sheets
    except Unreadable:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise Unreadable(_NOT_A_WORKBOOK) from None


def _read(sheet: Any, marks: Marks) -> Worksheet:
    found: dict[int, Cells] = {}
    standing = set()
    for row, column in marks.filled:
        if column <= MOST_COLUMNS and (text := _text(cell := sheet.cell(row, column), marks)):
            found.setdefault(row, [""] * MOST_COLUMNS)[column - 1] = text
            if text.strip() and not (isinstance(text, Unread) and _is_struck_out(cell)):
                standing.add(row)
    rows = [found.get(number, []) for number in range(1, max(found, default=0) + 1)]
    _spread(rows, sheet.merged_cells.ranges)
    skipped: dict[str, list[int]] = {}
    for number in sorted(found):
        is_hidden = number in sheet.row_dimensions and sheet.row_dimensions[number].hidden
        if (is_hidden or number not in standing) and any(map(str.strip, found[number])):
            skipped.setdefault("hidden" if is_hidden else "struck out", []).append(number)
            rows[number - 1] = []
    return Worksheet(rows, skipped, marks.pictured)


def _is_struck_out(cell: Any) -> bool:
    runs = cell.value if isinstance(cell.value, CellRichText) else [cell.value]
    fonts = (getattr(run, "font", cell.font) for run in runs if str(run).strip())
    return all(font.strike for font in fonts)


def _spread(rows: list[Cells], merges: Any) -> None:
    """Copies a cell that is merged downwards into each row that it spans."""
    for merge in merges:
        at, beside = merge.min_col - 1, rows[merge.min_row - 1 : merge.max_row]
        if at < MOST_COLUMNS and beside and beside[0]:
            top = beside[0][at]
            top = top if isinstance(top, Unread) else Merged(top)
            for cells in filter(None, beside):
                cells[at] = top


def _text(cell: Any, marks: Marks) -> str:
    at = cell.coordinate
    try:
        if (cell.row, cell.column) in marks.unsaved:
            raise Unfit(
                Text(
                    "cell {cell} has a formula with no saved value; open the file in a "
                    "spreadsheet, and save it",
                    cell=at,
                )
            )
        if cell.data_type == "e":
            raise Unfit(Text("cell {cell} has the error {error}", cell=at, error=cell.value))
        if cell.value is None:
            return ""
        if isinstance(cell.value, CellRichText):
            return "".join(_run(run, cell.font, at) for run in cell.value)
        if cell.data_type == "n" and (cell.row, cell.column) in marks.local:
            raise Unfit(
                Text(
                    "cell {cell} has a format that differs from country to country; "
                    "type it as text",
                    cell=at,
                )
            )
        form = _MENDED_FORMATS.get(cell.number_format, cell.number_format)
        return _run(shown(cell.value, form, at), cell.font, at)
    except Unfit as error:
        return Unread(words_of(error))


def _run(run: str | TextBlock, cells_font: Any, at: str) -> str:
    """Returns a stretch of text in one font. Raised and lowered characters stay so, as in 10³."""
    text, font = unescape(str(run)), run.font if isinstance(run, TextBlock) else cells_font
    if font.strike and text.strip():
        raise Unfit(Text("cell {cell} has words that are struck out; delete them", cell=at))
    forms = _SMALL_FORMS.get(font.vertAlign or "")
    if forms is None or _ORDINAL.fullmatch(text):
        return text
    try:
        return "".join(forms[char] for char in re.sub("[-–]", "−", text))
    except KeyError:
        values = {"cell": at, "text": text[:20]}
        raise Unfit(
            Text('cell {cell} has "{text}" in superscript, which plain text cannot show', **values)
            if font.vertAlign == "superscript"
            else Text(
                'cell {cell} has "{text}" in subscript, which plain text cannot show', **values
            )
        ) from None
