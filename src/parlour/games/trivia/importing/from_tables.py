"""Reads a table of questions, from a CSV file or a workbook."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from parlour.games.trivia.importing import columns
from parlour.games.trivia.importing.drafts import Draft, draft_of, entries_of
from parlour.games.trivia.importing.rows import is_about_markup, quoted
from parlour.plugin.content import Entry, Refusal, Row, Table, Unreadable, Upload, unescaped

# The templates of Kahoot, Blooket and Quizizz all number their options, and have such a column.
_NUMBERED = re.compile(r"time limit|time in seconds|answer ?(#|number|no\b)", re.IGNORECASE)
_INDEXED = re.compile("index|idx", re.IGNORECASE)
_NO_HEADER = (
    f"No header was found in the first 50 rows. Headings must be in English: {columns.HEADER}"
)
_QUOTE_IT = 'put quotes (") round a cell with a comma in it'
_ENDED = re.compile(r"[?？؟]|[.:!…_][\"'”’)]?$")
_THOUSANDS = re.compile(r"\D{0,2}\d{1,3}\n0\d\d\b.*")


def read_tables(upload: Upload, tables: list[Table]) -> list[Entry | Refusal]:
    if not tables:
        raise Unreadable(_NO_HEADER)
    whole = [table for table in tables if columns.score(table.header) == columns.WHOLE]
    if whole and len(whole) < len(tables):
        upload.notes.append("A sheet that lacks a needed column was left out.")
    found: list[Entry | Refusal] = []
    for header, rows in whole or tables:
        columns.check(header)
        upload.facts.setdefault("Columns", columns.described(header))
        if not upload.is_workbook:
            rows = [*_checked_for_commas(header, rows, upload)]
        drafts = [row if isinstance(row, Refusal) else _draft(header, row) for row in rows]
        right = header[columns.parts_of(tuple(header)).index("correct")]
        usual = "index" if _INDEXED.search(right) else "number" * any(map(_NUMBERED.search, header))
        found += entries_of(drafts, upload, usual)
    return found


def _checked_for_commas(
    header: list[str], rows: list[Row | Refusal], upload: Upload
) -> Iterator[Row | Refusal]:
    """A row that a stray comma has split may still fit its header, if it had a cell to spare."""
    at = columns.parts_of(tuple(header)).index("question")
    doubts = []
    for row in rows:
        if isinstance(row, Row):
            question, *later = (cell.strip() for cell in row.cells[at:])
            asking = [cell for cell in later if cell.endswith("?") and " " in cell]
            if question and len(asking) == 1 and not _ENDED.search(question):
                if asking[0][0].islower():
                    cause = f"the question seems to run on into {quoted(asking[0])}"
                    yield Refusal(row.place, f"{cause}; {_QUOTE_IT}, or add a question mark")
                    continue
                doubts.append((row.place, f"{question}, {asking[0]}"))
            pairs = (pair for pair in pairwise(later) if _THOUSANDS.fullmatch("\n".join(pair)))
            doubts += [(row.place, ",".join(pair)) for pair in islice(pairs, 1)]
        yield row
    if doubts:
        place, text = doubts[0]
        upload.notes.append(
            f"Perhaps split at a comma: {len(doubts):,}. {place} has {quoted(text)} in two cells. "
            f"If it is one, {_QUOTE_IT}."
        )


def _draft(header: list[str], row: Row) -> Draft | Refusal:
    question = row.cells[columns.parts_of(tuple(header)).index("question")]
    cells = row.cells if is_about_markup(question) else [*map(unescaped, row.cells)]
    return draft_of(row.place, header, cells)
