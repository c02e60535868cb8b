"""A question as any layout gives it, and which of its options is the right one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

from parlour.games.trivia.importing.columns import answer_columns, parts_of
from parlour.games.trivia.importing.lists import answers_in
from parlour.games.trivia.importing.rows import question_entry, quoted, tier_named
from parlour.plugin.content import Entry, Refusal, Unfit, Upload, attempt, column_name, tidy

_LABEL = r"(?:(?:answer|option|choice)[ _]?)?\(?({})[.):]?"
_LETTERED = re.compile(r"\(?([A-Ha-h])[.)]\s+(.+)", re.DOTALL)
_SEVERAL = re.compile(r"[1-8a-h](\s*([,;&/ ]|and)\s*[1-8a-h])+", re.IGNORECASE)


@dataclass
class Draft:
    place: str
    question: str = ""
    correct: str = ""
    wrong: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    """With the right answer among them. Blanks stay, since they are counted."""
    difficulty: str = ""
    category: str = ""
    source: str = ""


def draft_of(
    place: str, header: Sequence[str], cells: Sequence[str | list[str]]
) -> Draft | Refusal:
    draft, parts = Draft(place), parts_of(tuple(header))
    for part, cell in zip(parts, cells, strict=True):
        if part and part not in ("wrong", "option"):
            if not isinstance(cell, str) and len(cell) > 1 and part == "correct":
                return Refusal(place, "it has more than one right answer")
            setattr(draft, part, cell if isinstance(cell, str) else ", ".join(cell))
    answers = draft.wrong if "wrong" in parts else draft.options
    places = answer_columns(tuple(header))
    for at in places:
        cell = "" if at is None else cells[at]
        if at is not None and isinstance(cell, str) and len(places) == 1:
            is_plural = column_name(header[at]).endswith("s")
            try:
                cell = answers_in(cell, draft.correct, is_plural=is_plural)
            except Unfit as error:
                return Refusal(place, str(error))
        answers += [cell] if isinstance(cell, str) else cell
    draft.wrong = [answer for answer in draft.wrong if tidy(answer)]
    return draft


def _by_text(correct: str, options: Sequence[str]) -> int | None:
    for form in (str, str.casefold, lambda text: _LETTERED.sub(r"\2", text).casefold()):
        if form(correct) in (forms := [*map(form, options)]):
            return forms.index(form(correct))
    return None


def _by_letter(correct: str, options: Sequence[str]) -> int | None:
    found = re.fullmatch(_LABEL.format("[a-h]"), correct.lower())
    return ascii_lowercase.index(found[1]) if found else None


def _by_index(correct: str, options: Sequence[str]) -> int | None:
    found = re.fullmatch(_LABEL.format(r"\d(?:\.0+)?"), correct.lower())
    return int(found[1][0]) if found else None


def _by_number(correct: str, options: Sequence[str]) -> int | None:
    index = _by_index(correct, options)
    return index - 1 if index else None


READINGS: dict[str, Callable[[str, Sequence[str]], int | None]] = {
    "text": _by_text,
    "letter": _by_letter,
    "number": _by_number,
    "index": _by_index,
}
_IN_WORDS = {
    "text": "its text",
    "letter": "its letter",
    "number": "its number, from 1",
    "index": "its index, from 0",
}


def entries_of(
    drafts: Sequence[Draft | Refusal], upload: Upload, usual: str = ""
) -> list[Entry | Refusal]:
    """`usual` is the reading that the layout suggests, if the rows fit others as well."""
    with_options = [each for each in drafts if isinstance(each, Draft) and each.options]
    for draft in with_options:
        draft.correct, draft.options = tidy(draft.correct), _unlettered(draft.options)
    chosen = upload.choices.get("answer_is")
    readings = [chosen] if chosen else _readings(with_options, usual)
    if with_options and readings:
        upload.facts["The right answer is given by"] = " or ".join(
            map(_IN_WORDS.__getitem__, readings)
        )
    tier = upload.choices.get("tier", "")
    others = [each for each in drafts if isinstance(each, Draft) and tidy(each.difficulty)]
    if tier and (others := [each for each in others if not tier_named(each.difficulty)]):
        example = f"{others[0].place} has {quoted(tidy(others[0].difficulty))}"
        upload.notes.append(
            f"Taken as {tier}, for an unknown difficulty: {len(others):,}. {example}."
        )
    return [
        each if isinstance(each, Refusal) else attempt(each.place, _entry, each, readings, tier)
        for each in drafts
    ]


def _unlettered(options: Sequence[str]) -> list[str]:
    """Without "A) ", "B) " and so on, if each has its own."""
    options = [*map(tidy, options)]
    found = [_LETTERED.fullmatch(option) for option in options if option]
    letters = "".join(each[1].lower() if each else "?" for each in found)
    is_lettered = len(found) > 1 and ascii_lowercase.startswith(letters)
    return [_LETTERED.sub(r"\2", option) for option in options] if is_lettered else options


def _option(draft: Draft, reading: str) -> int | None:
    at = READINGS[reading](draft.correct, draft.options)
    return at if at is not None and at < len(draft.options) and draft.options[at] else None


def _readings(drafts: Sequence[Draft], usual: str) -> list[str]:
    """A "2" may be an option's text, its number or its index. The whole file tells which."""
    fits = {
        reading: {at for at, draft in enumerate(drafts) if _option(draft, reading) is not None}
        for reading in READINGS
    }
    if usual != "index" and fits["index"] <= fits["number"]:
        del fits["index"]
    most = max(map(len, fits.values()))
    left = [
        reading
        for reading, rows in fits.items()
        if 2 * len(rows) >= most > 0 and not any(rows < others for others in fits.values())
    ]
    return [usual] if usual in left and usual != "index" else left


def _entry(draft: Draft, readings: Sequence[str], tier: str) -> Entry:
    right, wrong = draft.correct, draft.wrong
    if draft.options:
        at = _right_option(draft, readings)
        right = draft.options[at]
        wrong = [option for place, option in enumerate(draft.options) if option and place != at]
    difficulty = draft.difficulty if tier_named(draft.difficulty) or not tier else tier
    return question_entry(difficulty, draft.category, draft.question, right, wrong, draft.source)


def _right_option(draft: Draft, readings: Sequence[str]) -> int:
    found = {at: each for each in readings if (at := _option(draft, each)) is not None}
    given = quoted(draft.correct)
    if len(found) > 1:
        meanings = " or ".join(quoted(draft.options[at]) for at in found)
        flags = " or ".join(f"--answer-is {reading}" for reading in found.values())
        raise Unfit(f"the right answer {given} may mean {meanings}; pass {flags}")
    if not draft.correct:
        raise Unfit("the right answer is empty")
    if not found and _SEVERAL.fullmatch(draft.correct):
        raise Unfit(f"it has more than one right answer: {given}")
    if not found:
        raise Unfit(f"the right answer {given} is none of its options")
    return next(iter(found))
