"""Reads and writes a list with one phrase on each line."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from parlour import Text
from parlour.games.hangman.bank import SHORTEST
from parlour.games.hangman.importing.columns import BESIDE, LOOSE_HEADING, PLAIN_HEADING
from parlour.plugin.content import Doubt, Entry, Unreadable, Upload, column_name, one_reading, tidy

TITLE = Doubt(
    "first_row",
    "Its first line may be a title, or a phrase.",
    {"headings": "The first line is a title", "data": "The first line is a phrase"},
)
PAIRS = Doubt(
    "lines",
    "Its lines seem to have two parts, such as a term and its meaning.",
    {
        "first": "The first part is the phrase",
        "second": "The second part is the phrase",
        "whole": "The whole line is the phrase",
    },
)

_BULLET = re.compile(r"(\d{1,5}[.)]|[-*•]) ")
_COMMENT = re.compile(r"#(?!\d)")
_BROKEN_CELL = re.compile(r'^"(?:[^"\n]|"")*+(?:\n(?:[^"\n]|"")*+){1,3}"$', re.MULTILINE)
# No sentence has the first kind in it, while a few have the second.
_DIVIDER = re.compile(r"(?<=\S)\s*(\t|/{2,}|:{2,}|;{2,}|\|+|[-=]+>|→| =+ )\s*(?=\S)")
_PAUSE = re.compile(r"(?<=\S)(\s[-–—/]+\s|:\s|;\s|\s\((?=[^()]+\)$))(?=\S)")
_OTHER_COLUMN = 'Its one column is "{}". It needs one that is headed "phrase".'
_HEADER_WITHIN = 5

Lines = dict[int, str]
"""The lines that are not blank, by their numbers."""


def write(entries: Sequence[Entry]) -> str:
    """Returns a line for each phrase, in quotes if it could be taken for anything else."""
    texts = [entry.item.text for entry in entries]
    names = [*map(column_name, texts[:_HEADER_WITHIN])]
    forms = (PLAIN_HEADING, LOOSE_HEADING, BESIDE)
    is_heading = any(form.fullmatch(name) for name in names for form in forms)
    return "phrase\n" * is_heading + "".join(
        '"' + text.replace('"', '""') + '"\n' if _needs_quotes(text) else f"{text}\n"
        for text in texts
    )


def _needs_quotes(text: str) -> bool:
    is_divided = _DIVIDER.search(text) or _PAUSE.search(text)
    return bool(re.search(r'^["#\[{`/<]|[,;|]\S|[,;|]$', text) or _BULLET.match(text) or is_divided)


def is_sheet(upload: Upload) -> bool:
    return upload.is_workbook or upload.name.lower().endswith((".csv", ".tsv"))


def read_text(upload: Upload) -> Lines:
    text = re.sub(r"\Asep=.$", "", upload.text, flags=re.MULTILINE)
    numbered = enumerate(_BROKEN_CELL.sub(_on_one_line, text).split("\n"), 1)
    lines = {number: line.strip() for number, line in numbered if tidy(line).strip(",;")}
    if comments := [number for number, line in lines.items() if _COMMENT.match(tidy(line))]:
        upload.notes.append(
            Text(
                "Skipped as comments, for starting with #: {n:,}. The first is line "
                "{line}. To keep one, put it in quotes.",
                n=len(comments),
                line=comments[0],
            )
        )
        for number in comments:
            del lines[number]
    if all(line.endswith((",", ";")) for line in lines.values()):  # Empty columns of a sheet.
        lines = {number: line.rstrip(",; ") for number, line in lines.items()}
    if all(line.startswith((",", ";")) for line in lines.values()):
        lines = {number: line.lstrip(",; ") for number, line in lines.items()}
    lines = under_any_heading(upload, lines)
    if len(lines) > 1 and all(_BULLET.match(tidy(line)) for line in lines.values()):
        lines = {number: line.split(None, 1)[-1] for number, line in lines.items()}
    return {number: _unquoted(line) for number, line in _parts(upload, lines).items()}


def under_any_heading(upload: Upload, lines: Lines) -> Lines:
    """Drops a heading, and asks about a first line that may be a title."""
    if not lines:
        return lines
    for number in [*lines][: _HEADER_WITHIN if is_sheet(upload) else 2]:
        if PLAIN_HEADING.fullmatch(column_name(lines[number])):
            upload.facts["Columns"] = f'phrase = "{tidy(lines[number])}"'
            if above := sum(each < number for each in lines):
                upload.notes.append(
                    Text(
                        "Skipped for being above the heading, on line {line}: {n}.",
                        line=number,
                        n=above,
                    )
                )
            return {later: line for later, line in lines.items() if later > number}
    first, *later = lines
    name = column_name(lines[first])
    if BESIDE.fullmatch(name) and is_sheet(upload) and not upload.choices.get(TITLE.choice):
        raise Unreadable(_OTHER_COLUMN.format(tidy(lines[first])))
    if not later:
        return lines
    rest = {number: lines[number] for number in later}
    if LOOSE_HEADING.fullmatch(name) and is_sheet(upload) and TITLE.choice not in upload.choices:
        return rest
    # A title stands apart, where the phrases under it do not. Or it alone has no bullet.
    gaps = [after - before > 1 for before, after in zip(lines, later, strict=False)]
    stands_apart = len(later) > 1 and gaps[0] and not any(gaps[1:])
    stands_apart = stands_apart and len(lines[first]) >= SHORTEST  # Or it is refused anyway.
    is_listed = [bool(_BULLET.match(tidy(line))) for line in lines.values()]
    heads_a_list = len(later) > 1 and all(is_listed[1:]) and not is_listed[0]
    is_heading = LOOSE_HEADING.fullmatch(name) or lines[first].endswith(":")
    if not (stands_apart or heads_a_list or is_heading or TITLE.choice in upload.choices):
        return lines
    readings = {"headings": [lines[later[0]]], "data": [lines[first]]}
    return rest if one_reading(upload, TITLE, readings, _shown)[0] == "headings" else lines


def _parts(upload: Upload, lines: Lines) -> Lines:
    """Asks which part is the phrase, if most lines are divided in the same way."""
    bare = {number: line[:1000] for number, line in lines.items() if _unquoted(line) == line}
    for form, fewest in ((_DIVIDER, 1), (_PAUSE, 2)):
        found = {number: mark for number, line in bare.items() if (mark := form.search(line))}
        for divider, count in Counter(mark[1] for mark in found.values()).most_common(1):
            if count >= fewest and (2 * count > len(lines) or (form is _DIVIDER and count > 1)):
                divided = {number: mark for number, mark in found.items() if mark[1] == divider}
                readings = {
                    "first": [mark.string[: mark.start()] for mark in divided.values()],
                    "second": [*map(_second_part, divided.values())],
                    "whole": [lines[number] for number in divided],
                }
                _, parts = one_reading(upload, PAIRS, readings, _shown)
                return lines | dict(zip(divided, map(str, parts), strict=True))
    return lines


def _second_part(mark: re.Match[str]) -> str:
    rest = mark.string[mark.end() :]
    return rest.removesuffix(")") if mark[1].endswith("(") else rest.partition(mark[1])[0]


def _shown(phrase: str) -> dict[str, str]:
    return {"phrase": tidy(phrase)[:200]}


def _on_one_line(cell: re.Match[str]) -> str:
    """Joins a cell's lines. The breaks go after it, so that later lines keep their numbers."""
    return cell[0].replace("\n", " ") + "\n" * cell[0].count("\n")


def has_columns(text: str) -> bool:
    """Whether most lines have cells. A comma in a sentence has a space after it, and is not one."""
    lines = [line for line in text.split("\n", 400)[:400] if tidy(line).strip(",;")]
    lines = [line for line in lines if not _COMMENT.match(tidy(line))]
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
    """Takes off the quotes that a spreadsheet puts round a phrase with a comma."""
    inside = line[1:-1]
    is_quoted = line[:1] == line[-1:] == '"' and '"' not in inside.replace('""', "")
    return inside.replace('""', '"') if is_quoted else line
