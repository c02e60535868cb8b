"""What each heading of a sheet, or key of a JSON object, holds."""

import re
from collections.abc import Sequence
from functools import lru_cache

from parlour.plugin.content import Unreadable, column_name, tidy

HEADER = "difficulty,category,question,correct,wrong1,wrong2,wrong3"

_IN_WORDS = ("one", "two", "three", "four", "five", "six")
_NTH = rf"(\d+|[a-h]|{'|'.join(_IN_WORDS)})"
_ANSWER = "(answer|ans|option|opt|choice|alternative)"
_WRONG = f"((wrong|incorrect|false|fake|bad|other){_ANSWER}|wrong|incorrect|distract[oe]r|decoy)"
# For each part, the forms of its heading. A later form counts only if no column has an earlier.
_FORMS = {
    "question": ("question(text)?|text", "questions|questiontitle|prompt|q"),
    "correct": (
        "(correct|right)(answer)?|answer",
        f"((correct|right){_ANSWER}?|answer)s?(index|idx|number|no|letter|key|text)?|ans|solution",
    ),
    "wrong": (f"{_WRONG}s?{_NTH}?",),
    "option": (
        f"{_ANSWER}({_NTH}|s)|(possible|all)answers|answer(option|choice)s|option|choice",
        "[a-h]",
    ),
    "difficulty": ("difficulty|tier|level", "difficultylevel"),
    "category": ("category|topic|subject", "categoryname"),
    "source": ("source|credit",),
}
_REMARK = re.compile(r"\(| [-–] ")
_SEVERAL = ("wrong", "option")
_NEEDED = {
    "question": 'the question, such as "question"',
    "correct": 'the right answer, such as "correct"',
    "wrong": 'the other answers, such as "wrong1" or "option A"',
}
WHOLE = len(_NEEDED)
"""The score of a header that lacks nothing."""


@lru_cache(maxsize=64)
def parts_of(header: tuple[str, ...]) -> list[str]:
    """What each column holds. Those of no use are ''."""
    names = [*map(column_name, header)]
    parts = [""] * len(names)
    for rank in (0, 1):
        for part, forms in _FORMS.items():
            if rank < len(forms) and part not in parts:
                for at, name in enumerate(names):
                    if not parts[at] and re.fullmatch(forms[rank], name):
                        parts[at] = part
    # Beside "Answer", "Answer (explained)" is something else.
    plain = {part for part, cell in zip(parts, header, strict=True) if not _REMARK.search(cell)}
    for at, cell in enumerate(header):
        if parts[at] in plain and parts[at] not in _SEVERAL and _REMARK.search(cell):
            parts[at] = ""
    if "wrong" in parts:
        parts = ["" if part == "option" else part for part in parts]
    return parts


@lru_cache(maxsize=64)
def answer_columns(header: tuple[str, ...]) -> list[int | None]:
    """Where the answers are, in the order of their labels. None is an option that has no column."""
    places = [at for at, part in enumerate(parts_of(header)) if part in _SEVERAL]
    labels = [_label(column_name(header[at])) for at in places]
    by_label = {label: at for label, at in zip(labels, places, strict=True) if label is not None}
    if len(by_label) < max(len(places), 2):
        return [*places]
    return [by_label.get(label) for label in range(min(*by_label, 1), max(by_label) + 1)]


def _label(name: str) -> int | None:
    """2 for "option 2", "option B" and "wrong_two"."""
    found = re.fullmatch(f"(?:{_WRONG}s?|{_ANSWER})?(?P<nth>{_NTH})", name)
    if found is None:
        return None
    nth = found["nth"]
    if nth.isdecimal():
        return int(nth) if len(nth) < 3 else None
    return _IN_WORDS.index(nth) + 1 if nth in _IN_WORDS else ord(nth) - ord("a") + 1


def missing_from(parts: Sequence[str]) -> list[str]:
    present = {"wrong" if part == "option" else part for part in parts}
    return [words for part, words in _NEEDED.items() if part not in present]


def score(header: list[str]) -> int:
    parts = parts_of(tuple(header))
    return WHOLE - len(missing_from(parts))


def used(header: list[str]) -> list[int]:
    return [at for at, part in enumerate(parts_of(tuple(header))) if part]


def check(header: Sequence[str]) -> None:
    parts = parts_of(tuple(header))
    if missing := missing_from(parts):
        found = ", ".join(f'"{tidy(cell)[:40]}"' for cell in header[:20] if tidy(cell))
        raise Unreadable(f"It has no column for {', or for '.join(missing)}. It has {found}.")
    for part in parts:
        if part and part not in _SEVERAL and parts.count(part) > 1:
            raise Unreadable(f"It has two columns that mean {part!r}: {_named(header, part)}.")


def described(header: Sequence[str]) -> str:
    """For the report."""
    parts = dict.fromkeys([*filter(None, parts_of(tuple(header))), ""])
    named = {part or "ignored": _named(header, part) for part in parts}
    return "; ".join(f"{part} = {names}" for part, names in named.items() if names)


def _named(header: Sequence[str], wanted: str) -> str:
    pairs = zip(header, parts_of(tuple(header)), strict=True)
    names = [tidy(cell)[:60] for cell, part in pairs if part == wanted and tidy(cell)]
    return ", ".join(f'"{name}"' for name in names[:20])
