"""Reads a file of any kind, and makes each phrase in it into an entry."""

import json
import re
from collections.abc import Iterator
from typing import Any

from parlour.games.hangman.bank import LONGEST, SHORTEST, Phrase
from parlour.games.hangman.importing import columns, lines
from parlour.games.hangman.scripts import fold
from parlour.plugin.content import (
    Entry,
    Refusal,
    Rows,
    Unfit,
    Unread,
    Unreadable,
    Upload,
    attempt,
    column_name,
    layout_of,
    read_sheets,
    tidy,
    unescaped,
)

_ANKI = re.compile(r"(#[\w ]+:.*\n)*#(separator|html):")
_ANKI_HTML = re.compile(r"(#[\w ]+:.*\n)*#html:true")
_MARKUP = re.compile(r"</[a-z]\w*>|<br\s*/?>|\[sound:|\{\{c\d+::", re.IGNORECASE)
_BREAK = re.compile(r"</?(?:br|div|p|li)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>|\[sound:[^\[\]]*\]", re.IGNORECASE)

Found = Iterator[tuple[str, str] | Refusal]
"""Each phrase with its place."""


def read(upload: Upload) -> Rows:
    is_html = False
    if upload.is_json:
        found = _from_json(upload)
    elif upload.is_workbook:
        found = _from_sheets(upload) if _has_a_table(upload) else _from_bare_sheets(upload)
    else:
        is_html = bool(_ANKI_HTML.match(upload.text))
        found = _from_sheets(upload) if _has_a_table(upload) else _from_text(upload)
    return [
        each if isinstance(each, Refusal) else attempt(each[0], _entry, each[1], upload, is_html)
        for each in found
    ]


def _is_anki(upload: Upload) -> bool:
    return not upload.is_workbook and _ANKI.match(upload.text) is not None


def _has_a_table(upload: Upload) -> bool:
    """Whether the file has columns to choose among, and is not just a list."""
    if "columns" in upload.choices or _is_anki(upload):
        return True
    if upload.is_workbook:
        rows = (cells for sheet in upload.sheets.values() for cells in sheet)
        return any(len([*filter(tidy, cells)]) > 1 for cells in rows)

    def score(cells: list[str]) -> int:
        """A line such as "Word, by word" is a header only in a sheet, or beside other headings."""
        is_wide = len([*filter(tidy, cells)]) > 1
        has_company = any(columns.BESIDE.fullmatch(column_name(cell)) for cell in cells)
        return bool(is_wide and columns.known(cells) and (has_company or lines.is_sheet(upload)))

    return bool(upload.tables(score)) or lines.has_columns(upload.text)


def _from_sheets(upload: Upload) -> Found:
    if _is_anki(upload):  # Its export has no row of headings.
        upload.choices.setdefault("first_row", "data")
    for sheet in read_sheets(upload, columns.SCHEME):
        at = sheet.layout["phrase"][0] or 0
        for row in sheet.rows:
            yield row if isinstance(row, Refusal) else (row.place, row.cells[at])


def _from_bare_sheets(upload: Upload) -> Found:
    """Reads sheets of one column. If some have a heading, the others are taken for notes."""
    lists = {
        name: {
            number: next(filter(tidy, cells))
            for number, cells in enumerate(rows, 1)
            if any(map(tidy, cells))
        }
        for name, rows in upload.sheets.items()
    }
    if len(lists) > 1 and any(columns.known([*each.values()][:2]) for each in lists.values()):
        yield from _from_sheets(upload)
        return
    for name, cells in lists.items():
        for number, cell in lines.under_any_heading(upload, cells).items():
            yield f"{name}, row {number}", cell


def _from_text(upload: Upload) -> Found:
    return ((f"Line {number}", line) for number, line in lines.read_text(upload).items())


def _from_json(upload: Upload) -> Found:
    try:
        listed = json.loads(upload.text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"The JSON is broken: {error}.") from None
    if isinstance(listed, dict):
        listed = _listed_in(listed)
    objects = [each for each in listed if isinstance(each, dict)]
    header = [*{name: None for each in objects[:100] for name in each}][:60]
    chosen = None
    if header and ("columns" in upload.choices or not any(map(_key_of, objects))):
        first = [[str(each.get(name, "")) for name in header] for each in objects[:3]]
        chosen = header[layout_of(upload, columns.SCHEME, header, first)["phrase"][0] or 0]
    for number, each in enumerate(listed, 1):
        text = each.get(chosen or _key_of(each)) if isinstance(each, dict) else each
        place = f"Item {number}"
        yield (place, text) if isinstance(text, str) else Refusal(place, "it has no phrase")


def _listed_in(wrapper: dict[str, Any]) -> list[object]:
    """Takes every list, as when they are by theme, but not one of hints or the like."""
    lists = {column_name(name): each for name, each in wrapper.items() if isinstance(each, list)}
    named = [name for name in lists if columns.PLAIN_HEADING.fullmatch(name)]
    others = [name for name in lists if not columns.BESIDE.fullmatch(name)]
    return [each for name in named or others or lists for each in lists[name]]


def _key_of(given: dict[str, Any]) -> str | None:
    layout = columns.known(names := [*given])
    return None if columns.fault(names, layout) else names[layout["phrase"][0] or 0]


def _entry(text: str, upload: Upload, is_html: bool) -> Entry:
    if isinstance(text, Unread):
        raise Unfit(text)
    upload.check_text(text)
    if is_html:
        shown = [line for each in _BREAK.split(text) if (line := tidy(_TAG.sub("", each)))]
        if len(shown) > 1:
            raise Unfit("its card has several lines, and any of them may be the phrase")
        text = "".join(shown)
    if _MARKUP.search(text) and _is_anki(upload):  # In any other list, it is the host's text.
        raise Unfit("it has markup in it, which would have to be guessed letter by letter")
    text = tidy(unescaped(text))
    # A Chinese or Korean character is a syllable, and counts as the two letters that it is wide.
    length = len(text) + sum("\u3040" <= char <= "\ud7a3" for char in text)
    if length < SHORTEST or len(text) > LONGEST:
        raise Unfit(f"it has {len(text):,} characters, and needs {SHORTEST} to {LONGEST}")
    if not fold(text):
        raise Unfit("it has no letter or digit to guess")
    phrase = Phrase(text)
    return Entry(phrase.tier, phrase.key, phrase)
