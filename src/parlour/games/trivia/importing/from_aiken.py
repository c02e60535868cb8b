"""Reads the Aiken format: a question, its lettered options, and a line such as `ANSWER: B`."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from parlour import Text
from parlour.games.trivia.importing.drafts import Draft
from parlour.games.trivia.importing.keys import with_keys
from parlour.games.trivia.limits import LONGEST_QUESTION
from parlour.plugin.content import Doubt, Refusal, Upload, one_reading, tidy

NUMBERS = Doubt(
    "numbers",
    Text("A question starts with a number that is out of step with the others."),
    {
        "keep": Text("The number is part of the question"),
        "drop": Text("The number only counts the questions"),
    },
)
TITLE = Doubt(
    "first_row",
    Text("Its first line may be a title, or the start of the first question."),
    {
        "headings": Text("The first line is a title"),
        "data": Text("The first line is part of the question"),
    },
)

_ANSWER = re.compile(r"(?:correct |right )?(?:answer|ans) ?: ?(.*)", re.IGNORECASE)
_EXPLANATION = re.compile(r"(?:explanation|feedback|rationale) ?: ?(.*)", re.IGNORECASE)
_OPTION = re.compile(r"\(?([a-z]) ?[.)] ?(.+)", re.IGNORECASE)
_NUMBER = re.compile(r"(Q(?:uestion)? ?)?(\d{1,4})[.):]\s")
_LONGEST_GAP = 10
"""A numbered list may skip this many numbers, where questions were taken out of it."""
_YEARS_FROM = 1000


def is_aiken(text: str) -> bool:
    lines = [*map(tidy, text[:100_000].split("\n"))]
    return any(map(_ANSWER.fullmatch, lines)) and any(map(_OPTION.fullmatch, lines))


def read_aiken(upload: Upload) -> list[Draft | Refusal]:
    upload.facts["Layout"] = "Aiken"
    rows = [*_drafts(upload.text)]
    drafts = [each for each in rows if isinstance(each, Draft)]
    if drafts and drafts[0] is rows[0]:
        _settle_title(upload, drafts[0])
    _settle_numbers(upload, drafts)
    return with_keys(rows, upload, "letter")


def _drafts(text: str) -> Iterator[Draft | Refusal]:
    draft: Draft | None = None
    last: Draft | None = None
    after_gap = False
    for number, line in enumerate(map(tidy, text.split("\n")), 1):
        option, answer = _OPTION.fullmatch(line), _ANSWER.fullmatch(line)
        if not line:
            pass
        elif draft and answer:
            draft.keys = [answer[1]] if answer[1] else []
            yield draft if draft.options else _unfinished(draft)
            draft, last = None, draft
        elif last and not draft and (explanation := _EXPLANATION.fullmatch(line)):
            last.details["explanation"] = explanation[1]
        elif draft and option and ascii_lowercase.find(option[1].lower()) == len(draft.options):
            draft.options.append(option[2])
        elif draft and not draft.options and not after_gap and _runs_on(draft, line):
            if len(draft.question) <= 2 * LONGEST_QUESTION:  # It is refused long before that.
                draft.question += f"\n{line}"
        else:
            if draft:
                yield _unfinished(draft)
            draft = Draft(Text("Line {n}", n=number), line)
        after_gap = not line
    if draft:
        yield _unfinished(draft)


def _runs_on(draft: Draft, line: str) -> bool:
    """Whether a line goes on with the question. A numbered one does only as a year or an item."""
    found = _NUMBER.match(line)
    is_item = draft.question.endswith((":", "?")) or "\n" in draft.question
    return not found or is_item or int(found[2]) >= _YEARS_FROM


def _unfinished(draft: Draft) -> Refusal:
    if draft.options:
        return Refusal(draft.place, Text("it is not followed by a line such as ANSWER: B"))
    return Refusal(draft.place, Text("it is not followed by options, lettered from A"))


def _settle_title(upload: Upload, first: Draft) -> None:
    """Asks whether the first line is a title, where it has no blank line under it."""
    title, _, rest = first.question.partition("\n")
    if rest and not rest[0].islower() and not _NUMBER.match(title):
        readings = {"headings": [rest], "data": [first.question]}
        first.question = str(one_reading(upload, TITLE, readings, _shown)[1][0])


def _settle_numbers(upload: Upload, drafts: Sequence[Draft]) -> None:
    """Takes off the numbers that count the questions, and leaves one such as "1984."."""
    starts = [_NUMBER.match(draft.question) for draft in drafts]
    numbers = [int(found[2]) if found else -1 for found in starts]
    doubtful, count = [], 0
    for draft, found, following in zip(drafts, starts, [*numbers[1:], -1], strict=False):
        if found is None:
            continue
        number = int(found[2])
        follows_on = count > 0 and count <= number <= count + _LONGEST_GAP
        leads_on = number < _YEARS_FROM and following == number + 1
        if found[1] or number == 1 or follows_on or leads_on:
            draft.question, count = draft.question[found.end() :], number
        elif number < _YEARS_FROM:
            doubtful.append((draft, draft.question[found.end() :]))
    if doubtful:
        keep, drop = [draft.question for draft, _ in doubtful], [rest for _, rest in doubtful]
        _, texts = one_reading(upload, NUMBERS, {"keep": keep, "drop": drop}, _shown)
        for (draft, _), text in zip(doubtful, texts, strict=True):
            draft.question = str(text)


def _shown(question: str) -> dict[str, str]:
    return {"question": tidy(question)[:400]}
