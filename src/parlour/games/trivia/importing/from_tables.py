"""Reads a table of questions, from a CSV file or a workbook."""

import re
from collections.abc import Sequence

from parlour import Text
from parlour.games.trivia.importing import columns
from parlour.games.trivia.importing.drafts import Draft, draft_of
from parlour.games.trivia.importing.keys import with_keys, without_letters
from parlour.games.trivia.importing.questions import is_about_markup
from parlour.plugin.content import (
    Doubt,
    Refusal,
    Row,
    RunOn,
    Sheet,
    Upload,
    one_reading,
    tidy,
    unescaped,
)

COMMAS = Doubt(
    "commas",
    Text("A cell may run on into the next, past a comma that has no quotes round it."),
    {
        "separate": Text("Every comma starts a new cell"),
        "join": Text("Those commas are part of the text"),
    },
)

_ENDED = re.compile(r"[?？؟]\W*$")


def read_tables(upload: Upload, sheets: Sequence[Sheet]) -> list[Draft | Refusal]:
    found: list[Draft | Refusal] = []
    for sheet in sheets:
        drafts = [row if isinstance(row, Refusal) else _draft(sheet, row) for row in sheet.rows]
        # Where the header has a space after its commas, that is only how the file is typed.
        if not any(isinstance(cell, RunOn) for cell in sheet.header):
            _settle_commas(upload, sheet, drafts)
        without_letters(drafts)
        found += with_keys(drafts, upload, columns.stated_reading(sheet.header, sheet.layout))
    return found


def _draft(sheet: Sheet, row: Row) -> Draft | Refusal:
    question = row.cells[sheet.layout["question"][0] or 0]
    is_literal = columns.is_own(sheet.header) or is_about_markup(question)
    cells = row.cells if is_literal else [*map(unescaped, row.cells)]
    return draft_of(row.place, sheet.header, sheet.layout, cells)


def _settle_commas(upload: Upload, sheet: Sheet, drafts: list[Draft | Refusal]) -> None:
    """Asks about rows that a stray comma may have split, but that still fit their header."""
    joined: dict[int, Draft | Refusal] = {}
    for at, row in enumerate(sheet.rows):
        if isinstance(row, Row) and (cells := _joined(row.cells)) != row.cells:
            draft = _draft(sheet, Row(row.place, cells))
            if isinstance(draft, Draft) and draft.keys and (draft.wrong or draft.options):
                joined[at] = draft
    if joined:
        readings = {"separate": [drafts[at] for at in joined], "join": [*joined.values()]}
        for at, draft in zip(joined, one_reading(upload, COMMAS, readings, _shown)[1], strict=True):
            drafts[at] = draft


def _joined(cells: list[str]) -> list[str]:
    joined: list[str] = []
    for cell in cells:
        if isinstance(cell, RunOn) and not _ENDED.search(joined[-1][-10:]):
            joined[-1] += cell.joint + cell
        else:
            joined.append(cell)
    return joined + [""] * (len(cells) - len(joined))


def _shown(draft: Draft) -> dict[str, str]:
    parts: dict[str, list[str]] = {
        Text("correct"): draft.keys,
        Text("wrong"): draft.wrong,
        Text("options"): draft.options,
    }
    cells = {part: "; ".join(filter(None, texts)) for part, texts in parts.items()}
    cells = {"question": draft.question, **cells, **draft.details}
    return {part: tidy(text)[:400] for part, text in cells.items()}
