"""What each heading of a sheet, or key of a JSON object, holds."""

import re
from collections.abc import Sequence
from functools import lru_cache

from parlour import Text
from parlour.games.trivia.importing.other_languages import heading_in_english, is_a_question
from parlour.games.trivia.importing.wording import MISSING_OR_TWICE
from parlour.plugin.content import Layout, Scheme, column_name, tidy

HEADER = "difficulty,category,question,correct,wrong1,wrong2,wrong3"

PARTS = {
    "question": Text("The question"),
    "correct": Text("The right answer"),
    "also": Text("Another right answer"),
    "options": Text("An option, right or wrong"),
    "wrong": Text("A wrong answer"),
    "difficulty": Text("The difficulty"),
    "category": Text("The category"),
    "explanation": Text("The explanation"),
    "seconds": Text("The time, in seconds"),
    "points": Text("The points"),
    "picture": Text("The picture"),
    "picture_description": Text("The picture's description"),
    "type": Text("The kind of question"),
    "keep_order": Text("Whether to keep the order"),
    "source": Text("The source"),
    "attachment": Text("Code, sound or a passage"),
}

_IN_WORDS = ("one", "two", "three", "four", "five", "six")
_NTH = rf"(\d+|[a-h]|{'|'.join(_IN_WORDS)})"
_ANSWER = "(answer|ans|option|opt|choice|alternative)"
_WRONG = f"((wrong|incorrect|false|fake|bad|other){_ANSWER}|wrong|incorrect|distract[oe]r|decoy)"
_LINK = "(url|uri|link|file|filename|name|path|src)?"
_PICTURE = "(picture|image|img|photo|figure|diagram)"
_KEY = f"((correct|right){_ANSWER}?|answer)s?(index|idx|number|no|letter|key|text)?|ans"
# For each part, the forms of its heading. A later form counts only if no column has an earlier.
_FORMS = {
    "question": ("question(text)?|text", "questions|questiontitle|prompt|q"),
    "correct": ("(correct|right)(answer)?|answer", _KEY, "solution"),
    "wrong": (f"{_WRONG}s?{_NTH}?",),
    "options": (
        f"{_ANSWER}({_NTH}|s)|(possible|all)answers|answer(option|choice)s|option|choice",
        "[a-h]",
    ),
    "difficulty": ("difficulty|tier|level", "difficultylevel"),
    "category": ("category|topic|subject", "categoryname"),
    "source": ("source|credit",),
    "explanation": ("(answer)?explanation", "feedback|rationale"),
    "seconds": ("timelimit|timeinseconds|timelimitseconds|seconds", "time|timer|duration"),
    "points": ("points|weight",),
    "picture": (f"(question)?{_PICTURE}s?{_LINK}",),
    "picture_description": (f"{_PICTURE}(description|alt|alttext)|alt(text)?",),
    "type": ("questiontype", "type", "kind"),
    "keep_order": ("keeps?order",),
    "attachment": (
        f"(code|codesnippet|snippet|passage|(question)?(media|audio|sound|video|attachment)){_LINK}"
        f"|({_ANSWER}{_NTH}|[a-h]){_PICTURE}{_LINK}|{_PICTURE}{_NTH}",
    ),
    "also": (r"(correct|right)(answer)?[2-6]|alsocorrect\d?|(accepted|alternate)answers?\d?",),
    "second_key": (_KEY,),
}
_REMARK = re.compile(r"\(| [-–] ")
_OTHER_UNIT = re.compile(r"\b(min(ute)?s?|ms|milli\w+|hours?)\b", re.IGNORECASE)
_SEVERAL = ("wrong", "options", "attachment", "also", "second_key")
_ONLY_ONE = ("question", "difficulty", "category", "source")
_LIKE_LABELS = re.compile(r"(\W|\b(\w|and|option|answer|choice)\b)*")
_HARMLESS = re.compile("id|no|(question)?(no|number|id)|notes?|comments?|tags?|hint|")

# The templates of Kahoot, Blooket and Quizizz, and our own, all number their options from 1.
_TEMPLATES = re.compile(
    r"(question|questionno,questiontext),answer1,answer2,answer3,answer4,timelimit,correctanswers"
    r"|questiontext,questiontype(,option\d){4,5},correctanswer,timeinseconds"
)
OWN_START = ("question", "type", "correct (option numbers)")
"""The first headings of the sheet that a quiz set is written as."""


@lru_cache(maxsize=64)
def is_in_another_language(header: tuple[str, ...]) -> bool:
    """The question's heading decides, so "Antwort" is unknown in a sheet that has "Question"."""
    names, english = [*map(column_name, header)], "|".join(_FORMS["question"])
    return any(map(is_a_question, names)) and not any(re.fullmatch(english, x) for x in names)


@lru_cache(maxsize=64)
def known(header: tuple[str, ...]) -> Layout:
    """Returns the columns of each part, as far as the headings are ones that we know."""
    names = [*map(column_name, header)]
    if is_in_another_language(header):
        names = [*map(heading_in_english, names)]
    parts = [""] * len(names)
    ranked = [(rank, part) for rank in range(3) for part in _FORMS if part != "second_key"]
    for rank, part in [*ranked, (0, "second_key")]:
        if rank < len(_FORMS[part]) and part not in parts:
            for at, name in enumerate(names):
                if not parts[at] and re.fullmatch(_FORMS[part][rank], name):
                    parts[at] = part
    # Beside "Answer", "Answer (explained)" is something else.
    plain = {part for part, cell in zip(parts, header, strict=True) if not _REMARK.search(cell)}
    layout: dict[str, list[int]] = {}
    for at, (part, cell) in enumerate(zip(parts, header, strict=True)):
        is_remark = part in plain and part not in _SEVERAL and _REMARK.search(cell)
        if part and not is_remark and not (part == "seconds" and _OTHER_UNIT.search(cell)):
            layout.setdefault(part, []).append(at)
    if "wrong" in layout:
        layout.pop("options", None)
    if len(keys := layout.get("correct", ())) > 1:  # Either of them may be the key.
        layout["rival_keys"] = [*keys]
        del layout["correct"]
    return {
        part: in_order([names[at] for at in places], places) if part in _SEVERAL[:2] else places
        for part, places in layout.items()
    }


def in_order(labels: Sequence[str], places: Sequence[int]) -> list[int | None]:
    """Sorts answers' places by their labels. None stands for a label that is missing."""
    numbers = map(_label, labels)
    by_label = {label: at for label, at in zip(numbers, places, strict=True) if label is not None}
    if len(by_label) < max(len(places), 2):
        return [*places]
    return [by_label.get(label) for label in range(min(*by_label, 1), max(by_label) + 1)]


def _label(name: str) -> int | None:
    """Returns the number in a heading: 2 for "option 2", "option B" and "wrong_two"."""
    found = re.fullmatch(f"(?:{_WRONG}s?|{_ANSWER})?(?P<nth>{_NTH})", name)
    if found is None:
        return None
    nth = found["nth"]
    if nth.isdecimal():
        return int(nth) if len(nth) < 3 else None
    return _IN_WORDS.index(nth) + 1 if nth in _IN_WORDS else ord(nth) - ord("a") + 1


def has_choices(layout: Layout) -> bool:
    return "wrong" in layout or "options" in layout


def fault(header: Sequence[str], layout: Layout, *, of_a_row: bool = False) -> str:
    """Says why these columns are not enough to read questions by, or gives ''."""
    return (found := _fault(header, layout)) and MISSING_OR_TWICE[found][of_a_row]


def _fault(header: Sequence[str], layout: Layout) -> str:
    if "question" not in layout:
        return "no question"
    if "correct" not in layout:
        return "two correct" if "rival_keys" in layout else "no correct"
    for part in _ONLY_ONE:
        if len(layout.get(part, ())) > 1:
            return f"two {part}"
    used = {at for places in layout.values() for at in places}
    unknown = (column_name(cell) for at, cell in enumerate(header) if at not in used)
    if not has_choices(layout) and not all(map(_HARMLESS.fullmatch, unknown)):
        return "no others"
    return ""


def is_own(header: Sequence[str]) -> bool:
    return tuple(header[: len(OWN_START)]) == OWN_START


def stated_reading(header: Sequence[str], layout: Layout) -> str:
    """Returns the way of naming the right option that a header lays down, or ''."""
    names = ",".join(filter(None, (column_name(cell.replace("(s)", "s")) for cell in header)))
    key = column_name(header[layout["correct"][0] or 0])
    if is_own(header) or _TEMPLATES.match(names):
        return "number"
    return next((each for each in ("letter", "text") if key.endswith(each)), "")


def _is_data(rows: Sequence[list[str]], layout: Layout) -> bool | None:
    """Tells a first row that is a question from one of headings in a language we do not know."""

    def cells(row: list[str], *parts: str) -> list[str]:
        places = (at for part in parts for at in layout.get(part, ()) if at is not None)
        return [tidy(row[at]).casefold() for at in places]

    question, answers = cells(rows[0], "question")[0], cells(rows[0], "options", "wrong")
    if re.search("[?？؟]", question):
        return True
    stems = {re.sub(r"(\d|\b[a-h])$", "", each) for each in answers}
    are_numbered = len(answers) > 1 and len(stems) == 1  # As "opción 1" and "opción 2" are.
    if "options" in layout:
        # Headings that are taken for a question do no harm here: their key names no option.
        key = cells(rows[0], "correct")[0]
        has_a_key = any(each in answers for each in (key, *re.split(r" ?[|;,] ?", key)))
        return has_a_key or not are_numbered or _LIKE_LABELS.fullmatch(key) is not None
    are_headings = are_numbered and re.search(r"[^\W\d]", "".join(stems))
    if len(question.split()) > 4:
        return None if are_headings else True
    return False if are_headings and len(question.split()) == 1 else None


SCHEME = Scheme(
    parts=PARTS,
    known=known,
    fault=fault,
    example="question=1,options=2+3+4,correct=5 (or wrong= in place of options=)",
    is_data=_is_data,
    rivals=("options", "wrong"),
)
