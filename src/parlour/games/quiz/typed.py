"""This module judges a typed answer.

Capitals, accents, spaces and the punctuation of words are forgiven. Every sign in a number or a
formula counts. Where the two cannot be told apart, it is safer to count the sign.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from parlour.puzzles import Normalizer

_FOLD = Normalizer(keep_punctuation=True, keep_spaces=True)
_POWER = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹ⁿ]+((?:[⁺⁻][⁰¹²³⁴-⁹ⁿ]+)*)")
_BEFORE_A_FRACTION = re.compile("(?=[¼-¾⅐-⅟↉])")

_THOUSANDS = re.compile(r"(?<![\d,.(\[])[1-9]\d{0,2}([, ])\d{3}(?:\1\d{3})*(?!,?\d)")
_DECIMAL_COMMA = re.compile(r"(?<![\d,.(\[])(0(?=,)|\d+(?!,\d{3}(?!\d))),(?=\d+(?![,.]?\d))")
_BARE_POINT = re.compile(r"(?<![\w.])\.(?=\d)")
_FULL_STOP = re.compile(r"(?<![\d.])\.(?!\d)|(?<=\d)\.(?! ?[\d.])")
# This keeps 2, 3 apart from 23, and 1 1/2 or 1-1/2 apart from 11/2.
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)(?: ?, ?| |-(?=\d+/\d+$))(?=\d)")
_UNIT = re.compile(r"(?<=\d)[%°$£€¥₹](?!\d)|(?<!\d)[$£€¥₹](?=\d)")

# These two patterns are matched against a text's shape, which `_shape_of` describes.
_PUNCTUATION = re.compile(r"[ ,-]+")
_TERM = re.compile(r"[aW0]*")


def is_right(typed: str, accepted: Iterable[str]) -> bool:
    """This says whether the typed text is one of the accepted answers."""
    readings = _readings(typed)
    return any(readings & _ways_to_give(answer) for answer in accepted)


@lru_cache(maxsize=256)  # A whole room is judged against the same few answers.
def _ways_to_give(answer: str) -> frozenset[str]:
    """A player may leave out a number's %, ° or currency sign, or put a plus before it."""
    forms = _readings(answer)
    forms |= {_UNIT.sub("", form) for form in forms}
    return frozenset(forms | {"+" + form for form in forms if form[0].isdigit()})


def _readings(text: str) -> set[str]:
    """This gives the forms in which a text is compared. 2,3 has two: a list, and a decimal."""
    # Folding alone would turn 2³ into 23, and 1½ into 11/2.
    text = _POWER.sub(lambda power: f"^({power[0]})" if power[1] else f"^{power[0]}", text)
    text = _FOLD(_BEFORE_A_FRACTION.sub(" ", text)).replace("٫", ".").replace("٬", ",")
    as_list = _BARE_POINT.sub("0.", text)
    as_number = _THOUSANDS.sub(lambda number: number[0].replace(number[1], ""), as_list)
    as_number = _DECIMAL_COMMA.sub(r"\1.", as_number)
    return {_what_counts(each) for each in {as_list, as_number}} - {""}


def _what_counts(text: str) -> str:
    if any(map(str.isalnum, text)):
        text = _without_word_punctuation(_FULL_STOP.sub(" ", text).strip())
    return _BETWEEN_NUMBERS.sub(",", " ".join(text.split())).replace(" ", "")


def _without_word_punctuation(text: str) -> str:
    text = re.sub(r"\bi'(?=[md]\b)", "i", text)  # I'm and I'd are words, though f'g is not.
    shape = "".join(map(_shape_of, text))
    if "=" in shape:
        return text
    kept = list(text)
    for found in _PUNCTUATION.finditer(shape):
        start, end = found.span()
        before, after = _word_length(shape[:start][::-1]), _word_length(shape[end:])
        if _belongs_to_a_word(found[0], before, after, is_first=start == 0):
            kept[start:end] = " " * (end - start)
    return "".join(kept)


def _belongs_to_a_word(marks: str, before: int, after: int, is_first: bool) -> bool:
    """This decides for a run of punctuation, from the lengths of the words on each side of it."""
    if "-" not in marks:
        return max(before, after) > 1
    if min(before, after) > 1:
        return True
    # The dash is a minus in "-sin x", "about -5" and "xy-1", but a hyphen in "X-ray".
    return not is_first and not marks.endswith((" -", ",-")) and max(before, after) > 2


def _word_length(shape: str) -> int:
    """This measures the word that a shape starts with. A term with a digit, as 2ab, is no word."""
    term = _TERM.findall(shape)[0]
    if "W" in term:
        return len(term) + 2  # In scripts with no capitals, one character can be a whole word.
    return 0 if "0" in term else len(term)


def _shape_of(character: str) -> str:
    """This gives one character that stands for a whole class of them.

    They are `a` for a letter that has a capital, `W` for any other letter, `0` for a digit, `=`
    for an operator, `#` for another sign that always counts, and `,` for punctuation. A space
    and a dash stand for themselves.
    """
    category = unicodedata.category(character)
    if character in " -":
        return character
    if category == "Sm" or character in "/*^":
        return "="
    if character in "#%‰&@\\":
        return "#"
    if category == "Ll":
        return "a"
    if character in "`®":
        return ","
    return {"L": "W", "M": "W", "N": "0", "P": ","}.get(category[0], "#")
