"""Reads a table of questions, from a CSV file or a workbook."""

import re

from parlour.games.trivia.importing import columns
from parlour.games.trivia.importing.drafts import Draft, draft_of, entries_of
from parlour.games.trivia.importing.rows import is_about_markup
from parlour.plugin.content import Entry, Refusal, Row, Table, Unreadable, Upload, unescaped

# The templates of Kahoot, Blooket and Quizizz all number their options, and have such a column.
_NUMBERED = re.compile(r"time limit|time in seconds|answer ?(#|number|no\b)", re.IGNORECASE)
_INDEXED = re.compile("index|idx", re.IGNORECASE)


def read_tables(upload: Upload, tables: list[Table]) -> list[Entry | Refusal]:
    if not tables:
        raise Unreadable(f"No header was found in the first 50 rows. Write: {columns.HEADER}")
    whole = [table for table in tables if columns.score(table.header) == columns.WHOLE]
    if whole and len(whole) < len(tables):
        upload.notes.append("A sheet that lacks a needed column was left out.")
    found: list[Entry | Refusal] = []
    for header, rows in whole or tables:
        columns.check(header)
        upload.facts.setdefault("Columns", columns.described(header))
        drafts = [row if isinstance(row, Refusal) else _draft(header, row) for row in rows]
        right = header[columns.parts_of(tuple(header)).index("correct")]
        usual = "index" if _INDEXED.search(right) else "number" * any(map(_NUMBERED.search, header))
        found += entries_of(drafts, upload, usual)
    return found


def _draft(header: list[str], row: Row) -> Draft | Refusal:
    question = row.cells[columns.parts_of(tuple(header)).index("question")]
    cells = row.cells if is_about_markup(question) else [*map(unescaped, row.cells)]
    return draft_of(row.place, header, cells)
