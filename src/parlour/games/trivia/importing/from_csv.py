"""Reads a table of questions, as spreadsheets save it."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from parlour.games.trivia.importing.rows import question_entry
from parlour.plugin.commands import Entry, Refusal, Unfit, Unreadable, attempt, tidy, unescaped

HEADER = "difficulty,category,question,correct,wrong1,wrong2,wrong3"
HEADER_WITHIN = 50
LINES_IN_A_ROW = 20

_COLUMNS = {
    "difficulty": r"difficulty|tier|level",
    "category": r"category|topic|subject",
    "question": r"question(text)?|text",
    "correct": r"(correct|right)(answer)?|answer",
    "wrong": r"((wrong|incorrect)(answers?)?|distractor)(\d*|[a-f])",
    "source": r"source|credit",
}
_ABOUT_MARKUP = re.compile(r"\b(x?html\d?|xml|entity|entities)\b", re.IGNORECASE)


def read_csv(text: str, tier: str = "") -> list[Entry | Refusal]:
    lines = [f"{line}\n" for line in text.split("\n")]
    delimiter, header_row, columns = _find_header(lines)
    found: list[Entry | Refusal] = []
    for number, cells in islice(enumerate(_rows(lines, delimiter), 1), header_row, None):
        if cells is None:
            reason = 'a quote is out of place; wrap the cell in " and double each " inside it'
            found.append(Refusal(f"Row {number}", reason))
        elif any(map(tidy, cells)) and _columns(cells) != columns:
            found.append(attempt(f"Row {number}", _entry, columns, cells, tier))
    return found


def _find_header(lines: list[str]) -> tuple[str, int, list[str]]:
    for delimiter in ",;\t|":
        for number, cells in enumerate(islice(_rows(lines, delimiter), HEADER_WITHIN), 1):
            columns = _columns(cells or [])
            if {"question", "correct", "wrong"} <= set(columns):
                for name in _COLUMNS.keys() - {"wrong"}:
                    if columns.count(name) > 1:
                        raise Unreadable(f"Row {number} has two columns that mean {name!r}.")
                return delimiter, number, columns
    raise Unreadable(f"No header was found in the first {HEADER_WITHIN} rows. Write: {HEADER}")


def _rows(lines: list[str], delimiter: str) -> Iterator[list[str] | None]:
    """Gives None for a row with broken quotes, and keeps the rows that it would swallow."""
    at = 0
    while at < len(lines):
        ahead = lines[at : at + LINES_IN_A_ROW]
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield next(reader)
            at += reader.line_num
        except csv.Error:
            yield _padded_row(lines[at], delimiter)
            at += 1


def _padded_row(line: str, delimiter: str) -> list[str] | None:
    """Forgives spaces after a closing quote."""
    line = re.sub(f'" +(?=[{delimiter}\n])', '"', line)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None


def _columns(header: list[str]) -> list[str]:
    """What each column holds, up to the last that has a name. Those of no use are ''."""
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in header]
    while names and not tidy(header[len(names) - 1]):
        names.pop()
    return [
        next((column for column, forms in _COLUMNS.items() if re.fullmatch(forms, name)), "")
        for name in names
    ]


def _entry(columns: list[str], cells: list[str], tier: str) -> Entry:
    if any(map(tidy, cells[len(columns) :])):
        raise Unfit("it has more cells than the header; put quotes round a cell with a comma in it")
    question = dict(zip(columns, cells, strict=False)).get("question", "")
    # Text pasted from the web brings entities along, but a question about them means them.
    if not _ABOUT_MARKUP.search(question):
        cells = [unescaped(cell) for cell in cells]
    pairs = [(column, cell) for column, cell in zip(columns, cells, strict=False) if tidy(cell)]
    row = dict.fromkeys(_COLUMNS, "") | dict(pairs)
    wrong = [cell for column, cell in pairs if column == "wrong"]
    difficulty = row["difficulty"] or tier
    return question_entry(
        difficulty, row["category"], row["question"], row["correct"], wrong, row["source"]
    )
