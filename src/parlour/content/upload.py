"""A file that a host has given, as a game's reader sees it."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from parlour.content.rows import Unfit, Unreadable, words_of
from parlour.content.tables import Grid, Score, Table, Used, grid_in_text, place_of
from parlour.content.text_cleanup import tidy
from parlour.engine import Text
from parlour.textfiles import decode_text

LARGEST_FILE = 20_000_000
MOST_ROWS_IN_A_WORKBOOK = 100_000
MOST_CELLS_IN_A_WORKBOOK = 1_500_000

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_JSON = re.compile(r'\s*(\{|\[\s*[\[\]{"]|(//|#).*\n *(\{|\[\s*[\[\]{"])|/\*)')
_XML = re.compile(r"\s*<(\?xml|!doctype|html\b|quiz\b)", re.IGNORECASE)
_ROWS_NAMED = 10
_FLAG = "pass --encoding NAME"
"""This advice is for a terminal. `Sent.worded` puts a page's own in its place."""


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
            raise Unreadable(Text("It is over {n} MB. Split it.", n=LARGEST_FILE // 10**6))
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
                Text("It is an office document or an archive. Save it as CSV or plain text.")
            )
        try:
            text, encoding = decode_text(self._data, self._encoding)
        except ValueError as error:
            raise Unreadable(words_of(error)) from None
        self.facts["Encoding"] = encoding.replace("cp125", "windows-125")
        if not self._encoding and encoding.startswith("cp"):
            self.notes.append(
                Text("The encoding is a guess. If the text reads wrongly, {advice}.", advice=_FLAG)
            )
        text = _FENCE.sub("", text)  # Its line stays, blank, so that rows keep their numbers.
        if not text.strip():
            raise Unreadable(Text("It is empty."))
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
                self.notes.append(
                    Text('The sheet "{sheet}" has no header, and was left out.', sheet=grid.name)
                )
        return tables

    def grids(self, score: Score) -> list[Grid]:
        """Returns the cells of each sheet or of a CSV file. `score` helps to find a delimiter."""
        if self.is_workbook:
            several = len(self.sheets) > 1
            return [Grid(rows, name * several, True) for name, rows in self.sheets.items()]
        if _XML.match(self.text):
            raise Unreadable(
                Text("It is XML or HTML, which is not read. Save it as CSV or plain text.")
            )
        self.check_rows(self.text.count("\n"))
        return [grid_in_text(self.text, score)]

    @cached_property
    def sheets(self) -> dict[str, list[list[str]]]:
        """A workbook's rows, by the name of each sheet that has any.

        A row that is hidden or wholly struck out is left empty, and is named in `notes`.
        """
        from parlour.content.workbooks import sheets_in  # openpyxl is slow to import.

        found = sheets_in(self._data, self.most_rows or MOST_ROWS_IN_A_WORKBOOK, self.most_cells)
        self.facts["Encoding"] = Text("an .xlsx workbook")
        sheets = {tidy(name): sheet for name, sheet in found.items() if sheet.rows}
        for name, sheet in sheets.items():
            label = name * (len(sheets) > 1)
            self.pictured |= {place_of(label, number) for number in sheet.pictured}
            self.notes += [_skipped(label, *each) for each in sheet.skipped.items()]
        return {name: sheet.rows for name, sheet in sheets.items()}

    def check_rows(self, count: int) -> None:
        """Raises `Unreadable` if `count` is over `most_rows`. Call it in a reader of your own."""
        if self.most_rows is not None and count > self.most_rows:
            raise Unreadable(Text("It has over {n:,} rows. Split it.", n=self.most_rows))

    def check_text(self, *texts: str) -> None:
        """Raises `Unfit` if a row's text is garbled, unless the host has named the encoding."""
        foreign = [text for text in texts if not text.isascii()]
        if self._encoding or not foreign:
            return
        from ftfy.badness import is_bad  # It is slow to import, and most commands read no file.

        for text in foreign:
            if "\N{REPLACEMENT CHARACTER}" in text or is_bad(text):
                raise Unfit(
                    Text(
                        '"{text}" looks garbled; mend it, save the file as UTF-8, or {advice}',
                        text=tidy(text)[:40],
                        advice=_FLAG,
                    )
                )


def _skipped(sheet: str, why: str, numbers: list[int]) -> Text:
    places = [place_of(sheet, number) for number in numbers[:_ROWS_NAMED]]
    rows = Text.joined([*places, Text("and more")] if numbers[_ROWS_NAMED:] else places, "; ")
    if why == "hidden":
        return Text("Skipped for being hidden: {n:,}. {rows}.", n=len(numbers), rows=rows)
    return Text("Skipped for being struck out: {n:,}. {rows}.", n=len(numbers), rows=rows)
