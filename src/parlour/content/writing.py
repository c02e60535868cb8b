"""Writes an `.xlsx` workbook in which text stays text."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from typing import TYPE_CHECKING

from parlour.hall.meter.visits import in_slices

if TYPE_CHECKING:
    from openpyxl import Workbook

Sheets = Mapping[str, Iterable[Iterable[object]]]

# XML cannot hold these characters, so a workbook spells them as in _x000D_. Text that only looks
# like such a spelling is broken up by an invisible joiner, which `tidy` takes out again.
_SPELT_OUT = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_LIKE_A_SPELLING = re.compile(r"(?<=_x)(?=[0-9A-Fa-f]{4}_)|(?<=x)(?=005F_)")
_NARROWEST, _WIDEST = 8, 60


def workbook(sheets: Sheets) -> bytes:
    """Returns the bytes of a workbook, from the rows of each sheet by its name.

    A string becomes a text cell, so that "007", "1/2" and "=1+1" are neither retyped nor run.
    A number stays a number, and None is an empty cell. Each sheet's first row is its header.
    """
    book = _new_book()
    for _ in _filling(book, sheets):
        pass
    return _saved(book)


async def workbook_in_slices(sheets: Sheets) -> bytes:
    """Does as `workbook` does, and gives way to a server's other work."""
    book = await asyncio.to_thread(_new_book)
    try:
        async for _ in in_slices(_filling(book, sheets)):
            pass
    finally:  # Even if the caller has gone, since only saving removes the library's own files.
        data = await asyncio.to_thread(_saved, book)
    return data


def _new_book() -> "Workbook":
    import openpyxl  # It is slow to import.

    return openpyxl.Workbook(write_only=True)


def _filling(book: "Workbook", sheets: Sheets) -> Iterator[None]:
    """Puts the rows in the book, and yields after each piece of that work."""
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    bold = Font(bold=True)
    for name, given in sheets.items():
        sheet, rows, longest = book.create_sheet(name), [], Counter[int]()
        sheet.freeze_panes = "A2"
        for each in given:
            rows.append(row := [*each])
            for at, value in enumerate(row):
                longest[at] = max(longest[at], len(str(value or "")))
            yield
        for at, length in longest.items():
            width = min(max(length + 2, _NARROWEST), _WIDEST)
            sheet.column_dimensions[get_column_letter(at + 1)].width = width
        for number, row in enumerate(rows):
            cells = []
            for value in row:
                cells.append(cell := WriteOnlyCell(sheet))
                if isinstance(value, int | float | None):
                    cell.value = value
                else:
                    text = _LIKE_A_SPELLING.sub("\N{WORD JOINER}", str(value))
                    text = _SPELT_OUT.sub(lambda char: f"_x{ord(char[0]):04X}_", text)
                    cell.value = text or None
                    cell.data_type, cell.number_format = "s", "@"
                if number == 0:
                    cell.font = bold
                yield
            sheet.append(cells)


def _saved(book: "Workbook") -> bytes:
    book.save(file := BytesIO())
    return file.getvalue()
