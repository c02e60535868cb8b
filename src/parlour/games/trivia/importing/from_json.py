"""Reads JSON: Open Trivia DB's in any of its encodings, and objects with a sheet's headings."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote, unquote_plus

import msgspec

from parlour.games.trivia.bank import OPEN_TRIVIA_DB
from parlour.games.trivia.importing import columns
from parlour.games.trivia.importing.drafts import Draft, draft_of, entries_of
from parlour.games.trivia.importing.rows import TIERS, is_about_markup
from parlour.plugin.content import Entry, Refusal, Unreadable, Upload, unescaped

THE_TRIVIA_API = "The Trivia API"

_BASE64_TIERS = {base64.b64encode(tier.encode()).decode() for tier in TIERS}
_NOT_BLANK = re.compile(r"\S")


class _Result(msgspec.Struct):
    question: str
    correct_answer: str | bool
    incorrect_answers: list[str | bool]
    difficulty: str | None = None
    category: str | None = None
    source: str = OPEN_TRIVIA_DB.source


def read_json(upload: Upload) -> list[Entry | Refusal]:
    """Takes one reply of an API, several in a row or in a list, or a bare list of questions."""
    results = [result for document in _documents(upload.text) for result in _results(document)]
    if first := next((each for each in results if isinstance(each, dict)), None):
        upload.facts["Columns"] = columns.described([*_cells(first)])
    drafts = [_draft(f"Question {number}", result) for number, result in enumerate(results, 1)]
    return entries_of(drafts, upload, "index")


def read_results(results: list[object], first: int) -> list[Entry | Refusal]:
    """A batch from Open Trivia DB's API."""
    drafts = [_draft(f"Question {number}", each) for number, each in enumerate(results, first)]
    return entries_of(drafts, Upload("", b""))


def _documents(text: str) -> Iterator[object]:
    # An answer such as 1.50 must stay as it is written, so numbers are kept as text.
    decoder, end = json.JSONDecoder(parse_int=str, parse_float=str, strict=False), 0
    while start := _NOT_BLANK.search(text, end):
        try:
            document, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise Unreadable(f"The JSON is broken at {where}: {error.msg}.") from None
        except RecursionError:
            raise Unreadable("The JSON is nested too deeply to be a list of questions.") from None
        yield document


def _results(document: object) -> Iterator[object]:
    for part in document if isinstance(document, list) else [document]:
        is_question = isinstance(part, dict) and "question" in columns.parts_of(tuple(part))
        match part:
            case {"results": list(results)} | {"result": list(results)}:
                yield from results
            case {"questions": list(results)} | {"data": list(results)} | {"quiz": list(results)}:
                yield from results
            case _ if part is not document or is_question:
                yield part
            case _:
                raise Unreadable('This JSON has no "results" or "questions" list.')


def _draft(place: str, given: object) -> Draft | Refusal:
    if not isinstance(given, dict):
        return Refusal(place, "it is not an object with a question and its answers")
    try:
        return _from_open_trivia_db(place, msgspec.convert(given, _Result))
    except (msgspec.ValidationError, UnicodeError):
        pass
    try:
        cells = _cells(given)
        columns.check([*cells])
    except Unreadable as error:
        return Refusal(place, "it" + str(error).removeprefix("It").removesuffix("."))
    if "isNiche" in given:  # No other API sends this.
        category = _text(given.get("category")).replace("_", " ")
        cells |= {"source": THE_TRIVIA_API, "category": category[:1].upper() + category[1:]}
    return draft_of(place, [*cells], [*cells.values()])


def _cells(given: dict[str, object]) -> dict[str, str | list[str]]:
    """The object as a row of a table, with its keys for a header."""
    cells: dict[str, str | list[str]] = {}
    for name, value in given.items():
        if isinstance(value, dict) and not _text(value):  # Options by their letters.
            value = [value[letter] for letter in sorted(value)]
        if not isinstance(value, list):
            cells[name] = _text(value)
            continue
        cells[name] = [*map(_text, value)]
        if marked := [_text(each) for each in value if _is_marked_right(each)]:
            cells["correct"] = marked
    if not is_about_markup(str(cells)):
        for name, cell in cells.items():
            cells[name] = unescaped(cell) if isinstance(cell, str) else [*map(unescaped, cell)]
    return cells


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("text", value.get("answer", value.get("name")))
    return str(value) if isinstance(value, str | bool) else ""


def _is_marked_right(option: object) -> bool:
    marks = ("correct", "isCorrect", "is_correct")
    return isinstance(option, dict) and any(option.get(mark) is True for mark in marks)


def _from_open_trivia_db(place: str, result: _Result) -> Draft | Refusal:
    texts = [result.difficulty or "", result.category or "", result.question]
    texts += map(str, [result.correct_answer, *result.incorrect_answers])
    try:
        difficulty, category, question, right, *wrong = map(_decoder(result), texts)
    except ValueError:
        return Refusal(place, "its base64 is broken")
    return Draft(place, question, right, wrong, [], difficulty, category, result.source)


def _decoder(result: _Result) -> Callable[[str], str]:
    if result.difficulty in _BASE64_TIERS:
        return lambda text: base64.b64decode(text, validate=True).decode()
    if "%20" in result.question and " " not in result.question:
        return unquote
    if re.fullmatch(r"[\w.~%+-]+", result.question, re.ASCII) and result.question.count("+") > 1:
        return unquote_plus
    return unescaped
