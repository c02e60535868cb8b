"""Finds the punctuation that is part of a number: its sign, its point and a fraction's slash."""

import re
from collections.abc import Callable

_ONE_CHARACTER_FRACTION = re.compile("(?=[¼-¾⅐-⅟↉])")
# A comma is a decimal point in 3,14 and 0,125. It is not one in 1,000 or in the list 1,2,3.
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(0(?=,)|\d+(?!,\d{3}(?!\d))),(?=\d+(?![,.]?\d))")
_BARE_POINT = re.compile(r"(?<![\w.])\.(?=\d)")
_PART_OF_A_NUMBER = re.compile(
    r"""(
        ^-(?=\ ?[$£€¥]?\d) | (?<![\w-])-(?=[$£€¥]?\d)  # A sign, unlike the hyphen of Apollo-11.
      | (?<=\d)\.(?=\d)
      | (?<=\d)\ ?/(?=\ ?-?\d)
      | (?<=\d)[ -](?=\d+\ ?/\ ?\d)                    # The gap that tells 1 1/2 from 11/2.
    )""",
    re.VERBOSE,
)
_GAP = "+"


def with_fractions_apart(text: str) -> str:
    """Puts a space before a character such as ½, or 1½ would be spelt out as 11/2."""
    return _ONE_CHARACTER_FRACTION.sub(" ", text)


def around_numbers(text: str, strip: Callable[[str], str]) -> str:
    """Applies `strip` to all of the text except the punctuation that is part of a number."""
    text = " ".join(text.replace("٫", ".").split())
    text = _BARE_POINT.sub("0.", _DECIMAL_COMMA.sub(r"\1.", text))
    pieces, done = [], 0
    for found in _PART_OF_A_NUMBER.finditer(text):
        before = text[done : found.start()]
        is_gap = found[0] in " -" and before[-1:].isdigit()
        pieces += [strip(before), _GAP if is_gap else found[0].strip()]
        done = found.end()
    return "".join([*pieces, strip(text[done:])])
