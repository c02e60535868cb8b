"""Reads the sheets of an `.xlsx` workbook, with each cell as the sheet shows it."""

import re
import unicodedata
import warnings
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from parlour.content.cell_formats import shown
from parlour.content.rows import Unfit, Unreadable
from parlour.content.tables import Cells, Merged, Unread

LARGEST_UNPACKED = 50_000_000
MOST_COLUMNS = 60
MOST_SHEETS = 100

_NOT_A_WORKBOOK = "It is not an .xlsx workbook that can be read. Save it as CSV or plain text."
_NO_VALUE = "has a formula with no saved value; open the file in a spreadsheet, and save it"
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


class _Parser(WorkSheetParser):
    """A read-only sheet hides merges, rich text and formulas, and any other is read unbounded."""

    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        is_formula = element.find(FORMULA_TAG) is not None
        if is_formula and cell["value"] is None and element.get("t") != "str":
            cell["data_type"] = "f"
        return cell


def sheets_in(data: bytes, most_rows: int) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, by its name."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
                raise Unreadable(f"It unpacks to over {LARGEST_UNPACKED // 10**6} MB. Split it.")
        with warnings.catch_warnings(action="ignore"):  # Of styles and the like, which we skip.
            return _read(data, most_rows)
    except Unreadable:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise Unreadable(_NOT_A_WORKBOOK) from None


def _read(data: bytes, most_rows: int) -> dict[str, list[Cells]]:
    book = openpyxl.load_workbook(BytesIO(data), read_only=True, keep_links=False, rich_text=True)
    if len(book.worksheets) > MOST_SHEETS:
        raise Unreadable(f"It has over {MOST_SHEETS} sheets. Split it.")
    sheets: dict[str, list[Cells]] = {}
    left = most_rows
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            if (rows := _rows(sheet, left)) is None:
                raise Unreadable(f"It has over {most_rows:,} rows. Split it.")
            sheets[sheet.title] = rows
            left -= len(rows)
    return sheets


def _rows(sheet: Any, most: int) -> list[Cells] | None:
    """None if there are more than `most`."""
    rows: list[Cells] = []
    with sheet._get_source() as source:
        book = sheet.parent
        dates = book.epoch, book._date_formats, book._timedelta_formats
        parser: Any = _Parser(source, sheet._shared_strings, True, *dates, rich_text=True)
        for number, found in parser.parse():
            cells = [""] * MOST_COLUMNS
            for cell in found:
                if cell["column"] <= MOST_COLUMNS:
                    cells[cell["column"] - 1] = _text(ReadOnlyCell(sheet, **cell))
            if any(cells):
                if number > most:
                    return None
                rows += [[] for _ in range(number - len(rows))]
                rows[number - 1] = cells
    _spread(rows, parser.merged_cells.mergeCell if parser.merged_cells else ())
    return rows


def _spread(rows: list[Cells], merges: Any) -> None:
    """A cell that is merged down belongs to each row that it is beside."""
    room = len(rows) * MOST_COLUMNS
    for merge in merges:
        at, beside = merge.min_col - 1, rows[merge.min_row - 1 : merge.max_row]
        if at < MOST_COLUMNS and beside and beside[0]:
            if (room := room - len(beside)) < 0:  # Only merges that overlap come to so many.
                raise Unreadable(_NOT_A_WORKBOOK)
            top = beside[0][at]
            top = top if isinstance(top, Unread) else Merged(top)
            for cells in filter(None, beside):
                cells[at] = top


def _text(cell: Any) -> str:
    try:
        if cell.data_type == "f":
            raise Unfit(_NO_VALUE)
        if cell.data_type == "e":
            raise Unfit(f"has the error {cell.value}")
        if cell.value is None:
            return ""
        if isinstance(cell.value, CellRichText):
            return "".join(_run(run, cell.font) for run in cell.value)
        form = _MENDED_FORMATS.get(cell.number_format, cell.number_format)
        return _run(shown(cell.value, form), cell.font)
    except Unfit as error:
        return Unread(f"cell {get_column_letter(cell.column)}{cell.row} {error}")


def _run(run: str | TextBlock, cells_font: Any) -> str:
    """Text in one font. A raised or lowered character becomes Unicode's own, as in 10³."""
    text, font = str(run), run.font if isinstance(run, TextBlock) else cells_font
    if font.strike and not cells_font.strike:
        raise Unfit("has words that are struck out; delete them")
    forms = _SMALL_FORMS.get(font.vertAlign or "")
    if forms is None or _ORDINAL.fullmatch(text):
        return text
    try:
        return "".join(forms[char] for char in re.sub("[-–]", "−", text))
    except KeyError:
        place = font.vertAlign
        raise Unfit(f'has "{text[:20]}" in {place}, which plain text cannot show') from None
