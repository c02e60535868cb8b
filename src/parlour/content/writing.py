"""Writes an `.xlsx` workbook in which text stays text."""

import re
from collections.abc import Iterable, Mapping
from io import BytesIO

# XML cannot hold these characters, so a workbook spells them as in _x000D_. Text that only looks
# like such a spelling is broken up by an invisible joiner, which `tidy` takes out again.
_SPELT_OUT = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_LIKE_A_SPELLING = re.compile(r"(?<=_x)(?=[0-9A-Fa-f]{4}_)|(?<=x)(?=005F_)")
_NARROWEST, _WIDEST = 8, 60


def workbook(sheets: Mapping[str, Iterable[Iterable[object]]]) -> bytes:
    """Returns the bytes of a workbook, from the rows of each sheet by its name.

    A string becomes a text cell, so that "007", "1/2" and "=1+1" are neither retyped nor run.
    A number stays a number, and None is an empty cell. Each sheet's first row is its header.
    """
    import openpyxl  # It is slow to import.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, bold = openpyxl.Workbook(write_only=True), Font(bold=True)
    for name, given in sheets.items():
        sheet, rows = book.create_sheet(name), [[*row] for row in given]
        sheet.freeze_panes = "A2"
        for at in range(max(map(len, rows), default=0)):
            longest = max(len(str(row[at] or "")) for row in rows if at < len(row))
            width = min(max(longest + 2, _NARROWEST), _WIDEST)
            sheet.column_dimensions[get_column_letter(at + 1)].width = width
        for number, row in enumerate(rows):
            cells = [WriteOnlyCell(sheet) for _ in row]
            for cell, value in zip(cells, row, strict=True):
                if isinstance(value, int | float | None):
                    cell.value = value
                else:
                    text = _LIKE_A_SPELLING.sub("\N{WORD JOINER}", str(value))
                    text = _SPELT_OUT.sub(lambda char: f"_x{ord(char[0]):04X}_", text)
                    cell.value = text or None
                    cell.data_type, cell.number_format = "s", "@"
                if number == 0:
                    cell.font = bold
            sheet.append(cells)
    book.save(file := BytesIO())
    return file.getvalue()
