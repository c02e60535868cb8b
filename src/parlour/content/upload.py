"""A file that a host has given, as a game's reader sees it."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from parlour.content.rows import Unfit, Unreadable
from parlour.content.tables import Grid, Score, Table, Used, grid_in_text, place_of
from parlour.content.text_cleanup import tidy
from parlour.textfiles import decode_text

LARGEST_FILE = 20_000_000
MOST_ROWS_IN_A_WORKBOOK = 100_000
MOST_CELLS_IN_A_WORKBOOK = 1_500_000

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_JSON = re.compile(r'\s*(\{|\[\s*[\[\]{"]|(//|#).*\n *(\{|\[\s*[\[\]{"])|/\*)')
_XML = re.compile(r"\s*<(\?xml|!doctype|html\b|quiz\b)", re.IGNORECASE)
_ROWS_NAMED = 10


class Column(NamedTuple):
    """A `Column` is one column of a file, as the picker shows it."""

    part: str
    """What it is taken to hold, or '' for nothing."""
    cells: list[str]
    """Its first cells, with the heading among them if there is one."""


class Picker(NamedTuple):
    """A `Picker` has what a page needs in order to ask which column is which."""

    parts: Mapping[str, str]
    """The label of each part that a column may hold, by its name."""
    columns: list[Column]
    example: str


class Upload:
    """An `Upload` is a host's file, with the choices that they have made about how to read it."""

    def __init__(
        self,
        name: str,
        data: bytes,
        encoding: str | None = None,
        choices: Mapping[str, str | None] | None = None,
    ) -> None:
        if len(data) > LARGEST_FILE:
            raise Unreadable(f"It is over {LARGEST_FILE // 10**6} MB. Split it.")
        self.name = tidy(name)[:200]
        """The file's name."""
        self.choices = {name: str(value) for name, value in (choices or {}).items() if value}
        """What the host has said about the file, by the name of each choice."""
        self.facts: dict[str, str] = {}
        """How the file was read, by label, for the report."""
        self.notes: list[str] = []
        """Sentences for the report, on what the host should look at."""
        self.picker: Picker | None = None
        """The columns as they were taken, once a table has been read."""
        self.pictured: set[str] = set()
        """The places of a workbook's rows on which a picture lies, once its sheets are read."""
        self.most_cells = MOST_CELLS_IN_A_WORKBOOK
        """The most cells that a workbook may have. Set it before reading a stranger's file."""
        self.most_rows: int | None = None
        """The most rows that the file may have. Set this too for a stranger's file."""
        self.is_workbook = data.startswith(b"PK\3\4")
        """Whether the file is a workbook, which has `sheets` and no `text`."""
        self._data, self._encoding = data, encoding

    @cached_property
    def text(self) -> str:
        """The file's text. It raises `Unreadable` if the file has none."""
        if self.is_workbook or self._data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")):
            raise Unreadable(
                "It is an office document or an archive. Save it as CSV or plain text."
            )
        try:
            text, encoding = decode_text(self._data, self._encoding)
        except ValueError as error:
            raise Unreadable(str(error)) from None
        self.facts["Encoding"] = encoding.replace("cp125", "windows-125")
        if not self._encoding and encoding.startswith("cp"):
            self.notes.append(
                "The encoding is a guess. If the text reads wrongly, pass --encoding NAME."
            )
        text = _FENCE.sub("", text)  # Its line stays, blank, so that rows keep their numbers.
        if not text.strip():
            raise Unreadable("It is empty.")
        return text

    @property
    def is_json(self) -> bool:
        """Whether the text starts as JSON does, or with a comment, whatever the file is called."""
        return not self.is_workbook and _JSON.match(self.text) is not None

    def tables(self, score: Score, used: Used | None = None) -> list[Table]:
        """Returns a `Table` for a CSV file, or for each sheet of a workbook.

        Its header is the row for which `score(cells)` is highest, and above 0. A row is refused for
        an `Unread` cell in a column that `used(header)` lists, or by default in any.
        """
        tables = []
        for grid in self.grids(score):
            if table := grid.table(score, used):
                tables.append(table)
            elif grid.name:
                self.notes.append(f'The sheet "{grid.name}" has no header, and was left out.')
        return tables

    def grids(self, score: Score) -> list[Grid]:
        """Returns the cells of each sheet or of a CSV file. `score` helps to find a delimiter."""
        if self.is_workbook:
            several = len(self.sheets) > 1
            return [Grid(rows, name * several, True) for name, rows in self.sheets.items()]
        if _XML.match(self.text):
            raise Unreadable("It is XML or HTML, which is not read. Save it as CSV or plain text.")
        self.check_rows(self.text.count("\n"))
        return [grid_in_text(self.text, score)]

    @cached_property
    def sheets(self) -> dict[str, list[list[str]]]:
        """A workbook's rows, by the name of each sheet that has any.

        A row that is hidden or wholly struck out is left empty, and is named in `notes`.
        """
        from parlour.content.workbooks import sheets_in  # openpyxl is slow to import.

        found = sheets_in(self._data, self.most_rows or MOST_ROWS_IN_A_WORKBOOK, self.most_cells)
        self.facts["Encoding"] = "an .xlsx workbook"
        sheets = {tidy(name): sheet for name, sheet in found.items() if sheet.rows}
        for name, sheet in sheets.items():
            label = name * (len(sheets) > 1)
            self.pictured |= {place_of(label, number) for number in sheet.pictured}
            for why, numbers in sheet.skipped.items():
                places = "; ".join(place_of(label, number) for number in numbers[:_ROWS_NAMED])
                more = "; and more" * (len(numbers) > _ROWS_NAMED)
                self.notes.append(f"Skipped for being {why}: {len(numbers):,}. {places}{more}.")
        return {name: sheet.rows for name, sheet in sheets.items()}

    def check_rows(self, count: int) -> None:
        """Raises `Unreadable` if `count` is over `most_rows`. Call it in a reader of your own."""
        if self.most_rows is not None and count > self.most_rows:
            raise Unreadable(f"It has over {self.most_rows:,} rows. Split it.")

    def check_text(self, *texts: str) -> None:
        """Raises `Unfit` if a row's text is garbled, unless the host has named the encoding."""
        foreign = [text for text in texts if not text.isascii()]
        if self._encoding or not foreign:
            return
        from ftfy.badness import is_bad  # It is slow to import, and most commands read no file.

        for text in foreign:
            if "\N{REPLACEMENT CHARACTER}" in text or is_bad(text):
                raise Unfit(
                    f'"{tidy(text)[:40]}" looks garbled; mend it, save the file as UTF-8, or pass '
                    "--encoding NAME"
                )
