"""A file that a host has given, as a game's reader sees it."""

import re
from collections.abc import Mapping
from functools import cached_property

from parlour.content.rows import Unreadable
from parlour.content.tables import Score, Table, Used, table_in_rows, table_in_text
from parlour.content.text_cleanup import tidy
from parlour.textfiles import decode

LARGEST_FILE = 20_000_000
MOST_ROWS_IN_A_WORKBOOK = 100_000

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_JSON = re.compile(r'\s*(\{|\[\s*[\[\]{"]|(//|#).*\n *(\{|\[\s*[\[\]{"])|/\*)')


class Upload:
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
        self.choices = {name: str(value) for name, value in (choices or {}).items() if value}
        """What the host chose, of the game's `choices`."""
        self.facts: dict[str, str] = {}
        """How the file was read, by label, for the report."""
        self.notes: list[str] = []
        """Sentences for the report, on what the host should look at."""
        self.is_workbook = data.startswith(b"PK\3\4")
        self._data, self._encoding = data, encoding

    @cached_property
    def text(self) -> str:
        if self.is_workbook or self._data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")):
            raise Unreadable(
                "It is an office document or an archive. Save it as CSV or plain text."
            )
        try:
            text, encoding = decode(self._data, self._encoding)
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
        """By its start, whatever it is called. A comment counts, to be named as the fault."""
        return not self.is_workbook and _JSON.match(self.text) is not None

    def tables(self, score: Score, used: Used | None = None) -> list[Table]:
        """The table of a CSV file, or of each sheet, under the row that scores best as a header.

        A row is refused if a cell that is `used`, by default any, cannot be read as it is shown.
        """
        if not self.is_workbook:
            return [table] if (table := table_in_text(self.text, score)) else []
        tables = []
        for name, rows in self.sheets.items():
            if table := table_in_rows(rows.copy, score, name * (len(self.sheets) > 1), used):
                tables.append(table)
            elif len(self.sheets) > 1:
                self.notes.append(f'The sheet "{name}" has no header, and was left out.')
        return tables

    @cached_property
    def sheets(self) -> dict[str, list[list[str]]]:
        """A workbook's rows, by the name of each sheet that has any."""
        from parlour.content.workbooks import sheets_in  # openpyxl is slow to import.

        sheets = sheets_in(self._data, MOST_ROWS_IN_A_WORKBOOK)
        self.facts["Encoding"] = "an .xlsx workbook"
        return {tidy(name): rows for name, rows in sheets.items() if rows}
