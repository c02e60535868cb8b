"""Reads Open Trivia DB's JSON, in any of the encodings that its API offers."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote, unquote_plus

import msgspec

from parlour.games.trivia.bank import OPEN_TRIVIA_DB
from parlour.games.trivia.importing.rows import TIERS, question_entry
from parlour.plugin.commands import Entry, Refusal, Unfit, Unreadable, attempt, unescaped

_BASE64_TIERS = {base64.b64encode(tier.encode()).decode() for tier in TIERS}
_NOT_BLANK = re.compile(r"\S")


class _Result(msgspec.Struct):
    question: str
    correct_answer: str | bool
    incorrect_answers: list[str | bool]
    difficulty: str | None = None
    category: str | None = None
    source: str = OPEN_TRIVIA_DB.source


def is_json(text: str) -> bool:
    """By its start, whatever the file is called. A comment counts, to be named as the fault."""
    return re.match(r'\s*(\{|\[\s*[\[\]{"]|(//|#).*\n *[\[{]|/\*)', text) is not None


def read_json(text: str, tier: str = "") -> list[Entry | Refusal]:
    """Takes one reply of the API, several in a row or in a list, or a bare list of questions."""
    results = [result for document in _documents(text) for result in _results(document)]
    return [
        read_result(f"Question {number}", result, tier) for number, result in enumerate(results, 1)
    ]


def read_result(place: str, result: object, tier: str = "") -> Entry | Refusal:
    return attempt(place, _entry, result, tier)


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
        match part:
            case {"results": list(results)} | {"result": list(results)}:
                yield from results
            case _ if part is not document or (isinstance(part, dict) and "question" in part):
                yield part
            case _:
                raise Unreadable('This JSON has no "results" list, as Open Trivia DB\'s has.')


def _entry(given: object, tier: str) -> Entry:
    try:
        result = msgspec.convert(given, _Result)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Unfit(f"it is not in Open Trivia DB's form ({error})") from None
    decode = _decoder(result)
    try:
        texts = [result.difficulty or "", result.category or "", result.question]
        texts += map(str, [result.correct_answer, *result.incorrect_answers])
        difficulty, category, question, right, *wrong = map(decode, texts)
    except ValueError:
        raise Unfit("its base64 is broken") from None
    return question_entry(difficulty or tier, category, question, right, wrong, result.source)


def _decoder(result: _Result) -> Callable[[str], str]:
    if result.difficulty in _BASE64_TIERS:
        return lambda text: base64.b64decode(text, validate=True).decode()
    if "%20" in result.question and " " not in result.question:
        return unquote
    if re.fullmatch(r"[\w.~%+-]+", result.question, re.ASCII) and result.question.count("+") > 1:
        return unquote_plus
    return unescaped
