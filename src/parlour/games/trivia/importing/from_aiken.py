"""Reads the Aiken format: a question, its lettered options, and a line such as `ANSWER: B`."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from parlour.games.trivia.importing.drafts import Draft, entries_of
from parlour.plugin.content import Entry, Refusal, Upload, tidy

_ANSWER = re.compile(r"(?:correct |right )?(?:answer|ans) ?: ?(.*)", re.IGNORECASE)
_OPTION = re.compile(r"\(?([a-z]) ?[.)] ?(.+)", re.IGNORECASE)
_NUMBER = re.compile(r"(?:Q(?:uestion)? ?)?\d{1,4}[.):] ")


def is_aiken(text: str) -> bool:
    lines = [*map(tidy, text[:100_000].split("\n"))]
    return any(map(_ANSWER.fullmatch, lines)) and any(map(_OPTION.fullmatch, lines))


def read_aiken(upload: Upload) -> list[Entry | Refusal]:
    upload.facts["Layout"] = "Aiken"
    return entries_of([*_drafts(upload.text)], upload, "letter")


def _drafts(text: str) -> Iterator[Draft | Refusal]:
    draft: Draft | None = None
    after_gap = False
    for number, line in enumerate(map(tidy, text.split("\n")), 1):
        option, answer = _OPTION.fullmatch(line), _ANSWER.fullmatch(line)
        if not line:
            pass
        elif draft and answer:
            draft.correct = answer[1]
            yield draft if draft.options else _unfinished(draft)
            draft = None
        elif draft and option and ascii_lowercase.find(option[1].lower()) == len(draft.options):
            draft.options.append(option[2])
        elif draft and not draft.options and not after_gap and not _NUMBER.match(line):
            draft.question += f" {line}"
        else:
            if draft:
                yield _unfinished(draft)
            draft = Draft(
                f"Line {number}", _NUMBER.sub("", line, 1) if _NUMBER.match(line) else line
            )
        after_gap = not line
    if draft:
        yield _unfinished(draft)


def _unfinished(draft: Draft) -> Refusal:
    lacking = "a line such as ANSWER: B" if draft.options else "options, lettered from A"
    return Refusal(draft.place, f"it is not followed by {lacking}")
