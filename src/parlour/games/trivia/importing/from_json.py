"""Reads JSON: Open Trivia DB's in any of its encodings, and objects with a sheet's headings."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from parlour import Text
from parlour.games.trivia.importing import columns
from parlour.games.trivia.importing.drafts import Draft, draft_of
from parlour.games.trivia.importing.for_the_bank import entries_of
from parlour.games.trivia.importing.json_rows import MOST_KEYS, Cells, JsonRow, json_row, plain
from parlour.games.trivia.importing.keys import with_keys, without_letters
from parlour.games.trivia.importing.questions import questions_of
from parlour.plugin.content import Entry, Layout, Refusal, Unreadable, Upload, layout_of

_NOT_BLANK = re.compile(r"\S")
_WRAPPERS = ("results", "result", "questions", "data", "quiz")
_DEEPEST_WRAPPER = 5


def read_json(upload: Upload) -> list[Draft | Refusal]:
    """Takes one reply of an API, several in a row or in a list, or a bare list of questions."""
    results = []
    for document in _documents(upload.text):
        for result in _results(document):
            results.append(result)
            upload.check_rows(len(results))
    rows = _objects(results, 1)
    objects = [each for _, each in rows if isinstance(each, JsonRow)]
    header = [*{name: None for each in objects for name in each.cells}][:MOST_KEYS]
    layout = None
    # Objects may differ in their keys, so each goes by its own unless the host has chosen.
    whole = next((each for each in objects if not _fault(each.cells)), None)
    if whole and "columns" not in upload.choices:
        layout_of(upload, columns.SCHEME, [*whole.cells], [[*map(plain, whole.cells.values())]])
        upload.picker = upload.picker if [*whole.cells] == header else None
    elif objects:
        first = [[plain(each.cells.get(name, "")) for name in header] for each in objects[:3]]
        layout = layout_of(upload, columns.SCHEME, header, first)
    return _drafts(rows, upload, header, layout)


def read_results(results: list[object], first: int) -> list[Entry | Refusal]:
    """Returns the entries for one batch from Open Trivia DB's API."""
    upload = Upload("", b"", "utf-8")
    drafts = _drafts(_objects(results, first), upload, [], None)
    return entries_of(questions_of(drafts, upload), upload)


def _documents(text: str) -> Iterator[object]:
    # An answer such as 1.50 must stay as it is written, so numbers are kept as text.
    decoder, end = json.JSONDecoder(parse_int=str, parse_float=str, strict=False), 0
    while start := _NOT_BLANK.search(text, end):
        try:
            document, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            found = {"line": error.lineno, "column": error.colno, "why": error.msg}
            problem = Text("The JSON is broken at line {line}, column {column}: {why}.", **found)
            raise Unreadable(problem) from None
        except RecursionError:
            raise Unreadable(
                Text("The JSON is nested too deeply to be a list of questions.")
            ) from None
        yield document


def _results(document: object) -> Iterator[object]:
    for part in document if isinstance(document, list) else [document]:
        if not isinstance(part, dict):
            yield part
        elif named := [part[name] for name in _WRAPPERS if _is_list_of_objects(part.get(name))]:
            yield from (each for results in named for each in results)
        elif "question" in columns.known(tuple(part)[:MOST_KEYS]):
            yield part
        elif lists := [*_lists_in(part, _DEEPEST_WRAPPER)]:
            asking = [each for each in lists if any(map(_is_question, each))]
            if asking or (part is document and len(lists) == 1):
                yield from (each for results in asking or lists for each in results)
            elif part is document:
                raise Unreadable(
                    Text("This JSON has several lists, and none of them is of questions.")
                )
            else:
                yield part
        elif not any(part.get(name) == [] for name in _WRAPPERS):
            if part is document and len(part) < 2:
                raise Unreadable(Text('This JSON has no "results" or other list of questions.'))
            yield part


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def _is_question(value: object) -> bool:
    """Whether an object is a question, and not an option such as {"text": "Six"}."""
    if not isinstance(value, dict):
        return False
    layout = columns.known(tuple(value)[:MOST_KEYS])
    return "question" in layout and ("text" not in value or columns.has_choices(layout))


def _lists_in(wrapper: dict[str, Any], depth: int) -> Iterator[list[object]]:
    for value in wrapper.values():
        if _is_list_of_objects(value):
            yield value
        elif isinstance(value, dict) and depth:
            yield from _lists_in(value, depth - 1)


def _objects(results: Sequence[object], first: int) -> list[tuple[str, JsonRow | str]]:
    """Returns each result's place, with its object or the reason why it has none."""
    rows: list[tuple[str, JsonRow | str]] = []
    for number, given in enumerate(results, first):
        found: JsonRow | str = Text("it is not an object with a question and its answers")
        if isinstance(given, dict):
            try:
                found = json_row(given) if len(given) <= MOST_KEYS else Text("it has too many keys")
            except ValueError:
                found = Text("its base64 is broken")
        rows.append((Text("Question {n}", n=number), found))
    return rows


def _fault(cells: Cells) -> str:
    return columns.fault([*cells], columns.known(tuple(cells)), of_a_row=True)


def _drafts(
    rows: Sequence[tuple[str, JsonRow | str]],
    upload: Upload,
    header: list[str],
    layout: Layout | None,
) -> list[Draft | Refusal]:
    drafts: list[Draft | Refusal] = []
    for place, given in rows:
        if isinstance(given, str):
            drafts.append(Refusal(place, given))
        elif layout is None and (fault := _fault(given.cells)):
            drafts.append(Refusal(place, fault))
        else:
            names = header if layout else [*given.cells]
            cells = [given.cells.get(name, "") for name in names]
            drafts.append(
                draft := draft_of(place, names, layout or columns.known((*names,)), cells)
            )
            if isinstance(draft, Draft):
                draft.ruled_out = given.ruled_out
                draft.right = given.marked if draft.options and layout is None else ()
    made = [each for each in drafts if isinstance(each, Draft)]
    if any(each.wrong or each.options for each in made):
        for draft in made:  # Among questions with options, one with none has lost them.
            draft.stands_alone = False
    without_letters(drafts)
    return with_keys(drafts, upload)
