"""Works out which options a file's keys name.

A "2" may be an option's text, number or index. It may also be the right answer itself, which
stands apart from options that are all wrong.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Literal

from parlour import Text
from parlour.games.trivia.importing.drafts import Draft
from parlour.games.trivia.importing.questions import quoted
from parlour.plugin.content import Doubt, Refusal, Upload, one_reading, tidy

ANSWER_IS = Doubt(
    "answer_is",
    Text("The file does not settle how it names the right answers."),
    {
        "text": Text("By its text"),
        "letter": Text("By its letter"),
        "number": Text("By its number, counting from 1"),
        "index": Text("By its number, counting from 0"),
        "apart": Text("By the answer itself, with only wrong options"),
    },
)

_LABEL = r"(?:(?:answer|option|choice)[ _]?)?\(?({})[.):]?"
_LETTER, _DIGITS = re.compile(_LABEL.format("[a-h]")), re.compile(_LABEL.format(r"\d\d?(?:\.0+)?"))
_LETTERED = re.compile(r"\(?([A-Ha-h])[.)]\s+(.+)", re.DOTALL)
_INITIAL = re.compile(r"[A-H]\. ")
_BETWEEN_LABELS = re.compile(r"(?:[,;&/|+ ]|\band\b)+")
_NUMERAL = re.compile(r"[\W\d]+")
_CAPITAL = re.compile("[A-Z]")
_QUANTITY = re.compile(r"\W*\d")
_LONGEST_KEY = 1000
_TRUTHS = {"1": "true", "0": "false", "t": "true", "f": "false"}


def _by_text(key: str, options: Sequence[str]) -> int | None:
    if key in options:
        return options.index(key)
    folded, key = [option.casefold() for option in options], key.casefold()
    if sorted(filter(None, folded)) == ["false", "true"]:
        key = _TRUTHS.get(key, key)
    if folded.count(key) == 1:
        return folded.index(key)
    return _by_both(key, options)


def _by_both(key: str, options: Sequence[str]) -> int | None:
    """Reads a key such as "B) Six", whose letter and text must agree."""
    if both := _LETTERED.fullmatch(key):
        at = ascii_lowercase.index(both[1].lower())
        if at < len(options) and options[at].casefold() == both[2].casefold():
            return at
    return None


def _by_letter(key: str, options: Sequence[str]) -> int | None:
    found = _LETTER.fullmatch(key.lower())
    return ascii_lowercase.index(found[1]) if found else _by_both(key, options)


def _by_index(key: str, options: Sequence[str]) -> int | None:
    found = _DIGITS.fullmatch(key.lower())
    return int(float(found[1])) if found else None


def _by_number(key: str, options: Sequence[str]) -> int | None:
    index = _by_index(key, options)
    return index - 1 if index else None


_READINGS: dict[str, Callable[[str, Sequence[str]], int | None]] = {
    "text": _by_text,
    "letter": _by_letter,
    "number": _by_number,
    "index": _by_index,
}


def with_keys(
    drafts: Sequence[Draft | Refusal], upload: Upload, stated: str = ""
) -> list[Draft | Refusal]:
    """Returns the drafts with their right options found. Raises `Ambiguous` if that is in doubt.

    `stated` is the reading that the file's format lays down, as Aiken does with letters.
    """
    keyed = {
        at: draft
        for at, draft in enumerate(drafts)
        if isinstance(draft, Draft) and draft.options and draft.keys
        if draft.kind != "typed" and not draft.right
    }
    if not keyed:
        return [*drafts]
    tidied = [replace(each, options=[*map(tidy, each.options)]) for each in keyed.values()]
    readings = {name: [_read(each, name) for each in tidied] for name in _READINGS}
    signs = [*map(_sign, tidied)]
    is_chosen = upload.choices.get(ANSWER_IS.choice) == "apart"
    if is_chosen or (stated in ("", "text") and _may_be_apart(signs, readings)):
        # The choice holds for every sheet of a workbook, and one of them may have labels.
        is_all_labels = "apart" not in signs
        readings["apart"] = [_apart(each, is_all_labels) for each in tidied]
    name, rows = one_reading(
        upload,
        ANSWER_IS,
        readings,
        _shown,
        stated=stated,
        may_mix=("text", "letter"),
        unproven="apart",
    )
    upload.facts["The right answer is given by"] = ANSWER_IS.meanings[name].removeprefix("By ")
    found = {at: _settled(keyed[at], row) for at, row in zip(keyed, rows, strict=True)}
    return [found.get(at, draft) for at, draft in enumerate(drafts)]


def without_letters(drafts: Sequence[Draft | Refusal]) -> None:
    """Takes "A) ", "B) " and so on off the options of each draft in which every option has its own.

    "A. Lincoln" and "B. Franklin" keep their initials, unless most of the file is written so.
    """
    with_options = [each for each in drafts if isinstance(each, Draft) and each.options]
    lettered = [each for each in with_options if not each.is_verbatim and _is_lettered(each)]
    for draft in lettered:
        options = [*map(tidy, draft.options)]
        if 2 * len(lettered) > len(with_options) or not any(map(_INITIAL.match, options)):
            draft.options = [_LETTERED.sub(r"\2", option) for option in options]


def _is_lettered(draft: Draft) -> bool:
    pairs = zip(ascii_lowercase, map(tidy, draft.options), strict=False)
    found = [(letter, _LETTERED.fullmatch(option)) for letter, option in pairs if option]
    return len(found) > 1 and all(each and each[1].lower() == letter for letter, each in found)


def _named(key: str, options: Sequence[str], reading: str) -> list[int]:
    """Returns the options that one cell names, which may be several, as in "1,3"."""
    if len(key := tidy(key)) > _LONGEST_KEY:
        return []
    if reading == "text":
        splits = [[*map(str.strip, key.split(each))] for each in "|;," if each in key]
    else:
        splits = [_BETWEEN_LABELS.split(key.strip("[]"))] if len(key) > 2 else []
    for pieces in ([key], *splits):
        places = [_READINGS[reading](piece, options) for piece in pieces]
        found = [at for at in places if at is not None and at < len(options) and options[at]]
        if len(found) == len(pieces):
            return found
    return []


def _read(draft: Draft, reading: str) -> Draft | Refusal:
    right: list[int] = []
    for key in draft.keys:
        if reading == draft.ruled_out or not (found := _named(key, draft.options, reading)):
            given = quoted(tidy(key))
            return Refusal(
                draft.place, Text("the right answer {key} is none of its options", key=given)
            )
        right += found
    is_one_for_each = len(right) == len([*filter(None, draft.options)])
    if reading == "index" and is_one_for_each and {*right} == {0, 1}:  # As in "0,1,0".
        return Refusal(
            draft.place, Text("its key may be a flag for each option; name the right ones")
        )
    return replace(draft, right=tuple(dict.fromkeys(right)))


def _sign(draft: Draft) -> Literal["among", "label", "apart"]:
    """Says whether a row's key is among its options, labels one, or may be an answer of its own.

    A "2" is a label beside Iron and Tin, but beside 3 and 4 it may be an answer like them.
    """
    if not draft.keys_as_answers or draft.ruled_out:
        return "label"
    key, options = tidy(draft.keys[0]), [*filter(None, draft.options)]
    if _named(key, draft.options, "text"):
        return "among"
    if _named(draft.details.get("second_key", ""), draft.options, "text"):
        return "label"
    if _NUMERAL.fullmatch(key):
        is_like_them = any(map(_QUANTITY.match, options))
    else:  # As with blood groups or vitamins.
        is_like_them = all(map(_CAPITAL.fullmatch, (key, *options)))
    names_one = any(_named(key, draft.options, reading) for reading in _READINGS)
    return "label" if names_one and not is_like_them else "apart"


def _may_be_apart(signs: Sequence[str], readings: Mapping[str, Sequence[Draft | Refusal]]) -> bool:
    """Whether the options may be only the wrong answers. A few rows may list the right one too."""
    if any(all(isinstance(row, Draft) for row in rows) for rows in readings.values()):
        return 2 * signs.count("apart") > len(signs) and "label" not in signs
    return 2 * signs.count("apart") >= len(signs)


def _apart(draft: Draft, is_all_labels: bool) -> Draft | Refusal:
    """Takes the key for the right answer itself, and every other option for a wrong one."""
    if isinstance(among := _read(draft, "text"), Draft):
        return among
    if is_all_labels or not draft.keys_as_answers:
        return Refusal(
            draft.place, Text("its key {key} only names an option", key=quoted(tidy(draft.keys[0])))
        )
    return replace(draft, keys=draft.keys_as_answers, wrong=draft.options, options=[])


def _settled(draft: Draft, read: Draft | Refusal) -> Draft | Refusal:
    """Applies to a draft what was found from its tidied copy."""
    if isinstance(read, Refusal):
        return read
    if read.options:
        return _checked(replace(draft, right=read.right))
    return replace(read, wrong=[*filter(tidy, draft.options)])


def _checked(draft: Draft) -> Draft | Refusal:
    """Refuses a row that has a second key, if no reading makes that agree with the first."""
    second, options = draft.details.get("second_key", ""), [*map(tidy, draft.options)]
    meanings = [{*_named(second, options, reading)} for reading in _READINGS] if second else []
    if any(meanings) and {*draft.right} not in meanings:
        keys = [quoted(tidy(draft.keys[0])), quoted(tidy(second))]
        return Refusal(draft.place, Text("its two keys disagree: {keys}", keys=keys))
    return draft


def _shown(draft: Draft) -> dict[str, str]:
    right = [draft.options[at] for at in draft.right] or map(tidy, draft.keys)
    others = enumerate(draft.options or draft.wrong)
    wrong = (each for at, each in others if each and at not in draft.right)
    return {
        "question": tidy(draft.question)[:400],
        Text("correct"): "; ".join(right)[:400],
        Text("wrong"): "; ".join(wrong)[:400],
    }
