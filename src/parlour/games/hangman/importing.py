"""Reads phrases from lines of text, a column of a sheet, or a JSON list."""

import csv
import json
import re
from collections.abc import Sequence

from parlour.games.hangman.bank import LONGEST, SHORTEST, Phrase
from parlour.games.hangman.scripts import fold
from parlour.plugin.content import (
    Entry,
    Refusal,
    Rows,
    Table,
    Unfit,
    Unread,
    Unreadable,
    Upload,
    attempt,
    column_name,
    tidy,
    unescaped,
)

_HEADINGS = (
    re.compile("(hangman|secret|hidden)?(phrases?|words?)|wordorphrase|phrasetext"),
    re.compile("(text|puzzle|answer|solution|idiom|saying|proverb|sentence|quote|term)s?"),
)
_BESIDE = re.compile("category|topic|theme|hint|clue|meaning|difficulty|level|tier|source|id|no")
_BULLET = re.compile(r"(\d{1,5}[.)]|[-*•]) ")
_COMMENT = re.compile(r"#(?!\d)")
_BROKEN_CELL = re.compile(r'^"(?:[^"\n]|"")*+(?:\n(?:[^"\n]|"")*+){1,3}"$', re.MULTILINE)
_NO_HEADER = 'It has several columns, and none is headed "phrase". Add a header row, in English.'
_OTHER_COLUMN = 'Its one column is "{}". It needs one that is headed "phrase".'

Lines = list[tuple[str, str] | Refusal]


def read(upload: Upload) -> Rows:
    if upload.is_json:
        lines = _from_json(upload.text)
    else:
        # A line such as "Word, by word" is a header only in a sheet, or beside other headings.
        tables = upload.tables(
            lambda cells: _score(cells, _is_sheet(upload)), lambda header: [_column(header) or 0]
        )
        if upload.is_workbook and not tables:
            lines = _from_bare_sheets(upload)
        elif upload.is_workbook or (tables and len(tables[0].header) > 1):
            lines = [line for table in tables for line in _from_table(table, upload)]
        else:
            lines = _from_text(upload)
    return [
        each if isinstance(each, Refusal) else attempt(each[0], _entry, each[1]) for each in lines
    ]


def write(entries: Sequence[Entry]) -> str:
    """A line each, in quotes if it could be taken for anything but a phrase."""
    texts = [entry.item.text for entry in entries]
    is_heading = any(_HEADINGS[0].fullmatch(column_name(text)) for text in texts[:5])
    return "phrase\n" * is_heading + "".join(
        '"' + text.replace('"', '""') + '"\n' if _needs_quotes(text) else f"{text}\n"
        for text in texts
    )


def _needs_quotes(text: str) -> bool:
    return bool(re.search(r'^["#\[{`/]|[,;|]\S|[,;|]$', text) or _BULLET.match(text))


def _is_sheet(upload: Upload) -> bool:
    return upload.is_workbook or upload.name.lower().endswith((".csv", ".tsv"))


def _column(header: Sequence[str]) -> int | None:
    names = [*map(column_name, header)]
    found = (at for form in _HEADINGS for at, name in enumerate(names) if form.fullmatch(name))
    return next(found, None)


def _score(cells: list[str], is_sheet: bool) -> int:
    if (at := _column(cells)) is None:
        return 0
    beside = sum(bool(_BESIDE.fullmatch(column_name(cell))) for cell in cells)
    is_plain = bool(_HEADINGS[0].fullmatch(column_name(cells[at])))
    return beside + is_plain if beside or is_sheet else 0


def _from_table(table: Table, upload: Upload) -> Lines:
    at = _column(table.header) or 0
    names = [f'"{tidy(cell)[:60]}"' for cell in table.header]
    ignored = ", ".join(name for place, name in enumerate(names) if place != at and name != '""')
    upload.facts["Columns"] = f"phrase = {names[at]}" + f"; ignored = {ignored}" * bool(ignored)
    return [row if isinstance(row, Refusal) else (row.place, row.cells[at]) for row in table.rows]


def _from_bare_sheets(upload: Upload) -> Lines:
    upload.notes.clear()  # No sheet is left out, after all.
    lines: Lines = []
    for name, rows in upload.sheets.items():
        filled = [(n, [*filter(tidy, cells)]) for n, cells in enumerate(rows, 1)]
        if any(len(cells) > 1 for _, cells in filled):
            raise Unreadable(_NO_HEADER)
        first = next((cells[0] for _, cells in filled if cells), "")
        if _BESIDE.fullmatch(column_name(first)):
            raise Unreadable(_OTHER_COLUMN.format(tidy(first)))
        lines += [(f"{name}, row {number}", cells[0]) for number, cells in filled if cells]
    return lines


def _from_text(upload: Upload) -> Lines:
    text = re.sub(r"\Asep=.$", "", upload.text, flags=re.MULTILINE)
    numbered = enumerate(_BROKEN_CELL.sub(_on_one_line, text).split("\n"), 1)
    raw = {n: line for n, line in numbered if tidy(line).strip(",;")}
    if comments := [number for number, line in raw.items() if _COMMENT.match(tidy(line))]:
        upload.notes.append(
            f"Skipped as comments, for starting with #: {len(comments):,}. The first is line "
            f"{comments[0]}. To keep one, put it in quotes."
        )
        for number in comments:
            del raw[number]
    if _has_columns([*raw.values()]):
        raise Unreadable(_NO_HEADER)
    lines = {number: tidy(line) for number, line in raw.items()}
    if all(line.endswith((",", ";")) for line in lines.values()):  # Empty columns of a sheet.
        lines = {number: line.rstrip(",; ") for number, line in lines.items()}
    if lines and _BESIDE.fullmatch(column_name(first := lines[min(lines)])) and _is_sheet(upload):
        raise Unreadable(_OTHER_COLUMN.format(first))
    for number in [*lines][: 5 if _is_sheet(upload) else 1]:
        if _HEADINGS[0].fullmatch(column_name(lines[number])):
            upload.facts["Columns"] = f'phrase = "{lines[number]}"'
            lines = {later: line for later, line in lines.items() if later > number}
            break
    first_line, *later = [*lines] or [0]
    if len(later) > 1 and later[0] > first_line + 1 and later[-1] - later[0] < len(later):
        upload.notes.append(
            f"Line {first_line} stands apart. If it is a title, put # and a space first."
        )
    if len(lines) > 1 and all(map(_BULLET.match, lines.values())):
        lines = {number: line.partition(" ")[2] for number, line in lines.items()}
    return [(f"Line {number}", _unquoted(line)) for number, line in lines.items()]


def _on_one_line(cell: re.Match[str]) -> str:
    """The breaks go after it, so that later lines keep their numbers."""
    return cell[0].replace("\n", " ") + "\n" * cell[0].count("\n")


def _has_columns(lines: Sequence[str]) -> bool:
    """Whether most lines have cells. A comma in a sentence has a space after it, and is not one."""
    for delimiter in ",;\t|":
        try:
            rows = [next(csv.reader([line.strip()], delimiter=delimiter)) for line in lines[:200]]
        except csv.Error:
            continue
        split = sum(any(re.match(r"(?!\d{3}\b)\S", cell) for cell in row[1:]) for row in rows)
        if split > 1 and split > 0.8 * len(rows):
            return True
    return False


def _unquoted(line: str) -> str:
    """As a spreadsheet saves a phrase with a comma."""
    inside = line[1:-1]
    is_quoted = line[:1] == line[-1:] == '"' and '"' not in inside.replace('""', "")
    return inside.replace('""', '"') if is_quoted else line


def _from_json(text: str) -> Lines:
    try:
        listed = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"The JSON is broken: {error}.") from None
    if isinstance(listed, dict):
        listed = [each for value in listed.values() if isinstance(value, list) for each in value]
    lines: Lines = []
    for number, each in enumerate(listed, 1):
        if isinstance(each, dict) and (at := _column([*each])) is not None:
            each = [*each.values()][at]
        place = f"Item {number}"
        lines.append((place, each) if isinstance(each, str) else Refusal(place, "it has no phrase"))
    return lines


def _entry(text: str) -> Entry:
    if isinstance(text, Unread):
        raise Unfit(text)
    text = tidy(unescaped(text))
    # A Chinese or Korean character is a syllable, and counts as the two letters that it is wide.
    length = len(text) + sum("\u3040" <= char <= "\ud7a3" for char in text)
    if length < SHORTEST or len(text) > LONGEST:
        raise Unfit(f"it has {len(text):,} characters, and needs {SHORTEST} to {LONGEST}")
    if not fold(text):
        raise Unfit("it has no letter or digit to guess")
    phrase = Phrase(text)
    return Entry(phrase.tier, phrase.key, phrase)
