"""Makes one question's JSON object into a row of cells, under the object's keys as a header."""

import base64
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote, unquote_plus

from parlour.games.trivia.bank import OPEN_TRIVIA_DB
from parlour.games.trivia.importing import columns
from parlour.games.trivia.importing.for_the_bank import TIERS
from parlour.games.trivia.importing.questions import is_about_markup
from parlour.plugin.content import column_name, unescaped

THE_TRIVIA_API = "The Trivia API"
MOST_KEYS = 60
_BASE64_TIERS = [base64.b64encode(tier.encode()).decode() for tier in TIERS]
_WORDS_WITH_PLUSES = re.compile(r"(?=.*[A-Za-z]{2}\+)[\w.~%+-]+", re.ASCII)
_MARKS = ("correct", "iscorrect", "right", "isright")

Cells = dict[str, str | list[str]]


class JsonRow(NamedTuple):
    """A `JsonRow` is one question's object, as a row whose header is the object's keys."""

    cells: Cells
    marked: tuple[int, ...]
    """The options that are each marked as right. Such marks outrank a key beside them."""
    ruled_out: str


def json_row(given: dict[str, Any]) -> JsonRow:
    cells: Cells = {}
    marked: list[int] = []
    ruled_out = ""
    layout = columns.known(tuple(given))
    parts = {at: part for part, places in layout.items() for at in places}
    for at, (name, value) in enumerate(given.items()):
        part = parts.get(at, "")
        if part in ("picture", "attachment") and isinstance(value, dict | list):
            cells[name] = _file_in(value)
            continue
        if isinstance(value, dict) and _is_marks(value):
            marked = [at for at, mark in enumerate(_listed(value)) if _is_true(mark)]
            continue
        if isinstance(value, dict) and not _text(value):  # These are options by their labels.
            ruled_out = "number" if "0" in value else "index" if "1" in value else ruled_out
            value = _listed(value)
        cells[name] = [*map(_text, value)] if isinstance(value, list) else _text(value)
        if part in ("question", "options", "wrong", "correct"):
            for each in value if isinstance(value, list) else [value]:
                cells |= _files_of(each, is_question=part == "question")
        if isinstance(value, list) and any(map(_is_marked_right, value)):
            marked = [at for at, option in enumerate(value) if _is_marked_right(option)]
    cells = _decoded(cells, given)
    if marked:
        cells = _with_marks_as_key(cells, marked)
    return JsonRow(cells, tuple(marked), ruled_out)


def _with_marks_as_key(cells: Cells, marked: Sequence[int]) -> Cells:
    layout, values = columns.known(tuple(cells)), [*cells.values()]
    keys = {at for part in ("correct", "rival_keys", "second_key") for at in layout.get(part, ())}
    options = next((values[at] for at in layout.get("options", ()) if at is not None), [])
    right = [options[at] for at in marked if isinstance(options, list) and at < len(options)]
    rest = {name: cell for at, (name, cell) in enumerate(cells.items()) if at not in keys}
    return rest | {"correct": right if len(right) == len(marked) and all(right) else []}


def _decoded(cells: Cells, given: dict[str, Any]) -> Cells:
    """Takes the encoding off an API's text, and credits the API."""
    decode: Callable[[str], str] = str if is_about_markup(str(cells)) else unescaped
    credit: Cells = {}
    if {"question", "correct_answer", "incorrect_answers"} <= given.keys():
        decode = _open_trivia_decoder(cells)
        credit = {"source": cells.pop("source", OPEN_TRIVIA_DB.source)}
        cells.pop("type", None)  # Its answers say as much.
    elif "isNiche" in given:  # No other API sends this.
        category = _text(given.get("category")).replace("_", " ")
        credit = {"source": THE_TRIVIA_API, "category": category[:1].upper() + category[1:]}
    return {
        name: decode(cell) if isinstance(cell, str) else [*map(decode, cell)]
        for name, cell in cells.items()
    } | credit


def _open_trivia_decoder(cells: Cells) -> Callable[[str], str]:
    question = plain(cells.get("question", ""))
    if cells.get("difficulty") in _BASE64_TIERS:
        return lambda text: base64.b64decode(text, validate=True).decode()
    if "%20" in question and " " not in question:
        return unquote
    if _WORDS_WITH_PLUSES.fullmatch(question) and question.count("+") > 1:
        return unquote_plus
    return unescaped


def _listed(by_label: dict[str, Any]) -> list[object]:
    """Puts options such as {"A": ..., "C": ...} in their labels' places."""
    labels = [column_name(name).removesuffix("correct") for name in by_label]
    values = [*by_label.values()]
    return [
        None if at is None else values[at] for at in columns.in_order(labels, range(len(values)))
    ]


def plain(cell: str | list[str]) -> str:
    return cell if isinstance(cell, str) else "; ".join(cell)


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("text", value.get("answer", value.get("name")))
    return str(value) if isinstance(value, str | bool) else ""


def _file_in(value: dict[str, Any] | list[Any]) -> str:
    """Returns the name in a value such as {"url": "knot.jpg"}, or failing that all of the value."""
    named = [value.get(each) for each in ("url", "src", "file")] if isinstance(value, dict) else []
    filled = [*filter(None, value.values() if isinstance(value, dict) else value)]
    return _text(next(filter(None, named), "")) or ", ".join(_text(each) or "…" for each in filled)


def _files_of(value: object, *, is_question: bool) -> Cells:
    """Finds a picture or the like inside the object of a question's text, or of an option."""
    if not isinstance(value, dict):
        return {}
    layout, values = columns.known(tuple(value)[:MOST_KEYS]), [*value.values()]
    return {
        part if is_question else "attachment": text
        for part in ("picture", "attachment")
        for at in layout.get(part, ())
        if at is not None and (text := _file_in([values[at]]))
    }


def _is_true(mark: object) -> bool:
    return _text(mark).lower() in ("true", "1")


def _is_marks(value: dict[str, Any]) -> bool:
    """Whether this is like {"answer_a_correct": "false", "answer_b_correct": "true"}."""
    return len(value) > 1 and all(column_name(name).endswith("correct") for name in value)


def _is_marked_right(option: object) -> bool:
    marks = option.items() if isinstance(option, dict) else ()
    return any(column_name(name) in _MARKS and _is_true(mark) for name, mark in marks)
