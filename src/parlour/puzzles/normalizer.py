"""Turns what was typed into the form in which answers are compared."""

import re
import unicodedata
from typing import Annotated

from msgspec import Meta, Struct

from parlour.puzzles.accents import without_accents
from parlour.puzzles.characters import for_each_character
from parlour.puzzles.numbers import around_numbers, with_fractions_apart

# Characters that show nothing, though Unicode files them as letters, marks or symbols.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0000-\U000e0fff]"
)

# What keyboards disagree about. A phone types ’ for ', and nobody means anything by it.
_ONE_SPELLING = {
    **dict.fromkeys("‘’‚‛´ʹʻʼʽʾʿ׳", "'"),
    **dict.fromkeys("“”„‟״", '"'),
    **dict.fromkeys("‐‑‒–—−", "-"),
    "\u2044": "/",
    "\u0640": "",  # Arabic's stretching stroke
    # Persian, Urdu and Arabic keyboards.
    "ہ": "ه",
    "ۃ": "ة",
    "ک": "ك",
    "ی": "ي",
    # Malayalam's two encodings of a final consonant.
    "ൺ": "ണ്",
    "ൻ": "ന്",
    "ർ": "ര്",
    "ൽ": "ല്",
    "ൾ": "ള്",
    # A voicing mark typed after its kana.
    "\u309b": "\u3099",
    "\u309c": "\u309a",
}

_IOTA_SUBSCRIPT = "\u0345"

# Control characters are gone by then, so two of them can flag what goes and what is a mark.
_DROPPED, _MARK = "\0", "\1"
_STRAY_MARKS = re.compile(rf"(?<![^{_DROPPED}\s])(?:{_MARK}.)+")


class Normalizer(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What counts when a guess is compared. Capitals and invisible characters never do."""

    keep_accents: Annotated[bool, Meta(description="Whether é differs from e.")] = False
    keep_punctuation: Annotated[
        bool, Meta(description="Whether punctuation, symbols and emoji count.")
    ] = False
    keep_spaces: Annotated[bool, Meta(description="Whether spaces between words count.")] = False
    keep_numbers: Annotated[
        bool, Meta(description="Whether a number's sign, decimal point and slash count.")
    ] = False

    def __call__(self, text: str) -> str:
        text = unicodedata.normalize("NFC", _visible(text))
        if self.keep_numbers:
            text = with_fractions_apart(text)
        # Spellings are merged here and below: compatibility forms split some, and give others.
        text = unicodedata.normalize("NFKD", _one_spelling(text))
        if not self.keep_accents:
            text = text.replace(_IOTA_SUBSCRIPT, "")  # Folding would make a whole letter of it.
        # The capital of Turkish i keeps its dot when folded, which would make it another letter.
        text = unicodedata.normalize("NFKC", text.casefold().replace("i\u0307", "i"))
        text = text.replace("եւ", "եվ")  # Armenian և folds to the first, but its capitals are ԵՎ.
        text = _one_spelling(text)
        if not self.keep_accents:
            text = without_accents(text)
        if not self.keep_punctuation:
            strip = _without_punctuation
            text = around_numbers(text, strip) if self.keep_numbers else strip(text)
        return unicodedata.normalize("NFC", (" " if self.keep_spaces else "").join(text.split()))


@for_each_character
def _visible(character: str) -> str:
    if character in "\t\n\v\f\r\x85":
        return " "
    is_control = unicodedata.category(character) in ("Cc", "Cf")
    return "" if is_control or _INVISIBLE.match(character) else character


@for_each_character
def _one_spelling(character: str) -> str:
    return _ONE_SPELLING.get(character, str(unicodedata.decimal(character, character)))


@for_each_character
def _flagged(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Mn", "Mc"):
        return _MARK + character
    # By range too, so that an emoji newer than this Python's tables is still a symbol.
    is_emoji = "\U0001f000" <= character <= "\U0001faff"
    return _DROPPED if category[0] in "PS" or category in ("Me", "Co") or is_emoji else character


def _without_punctuation(text: str) -> str:
    """Drops punctuation and symbols, and any combining mark that has lost its letter."""
    text = _flagged(text)
    if _MARK in text:
        text = _STRAY_MARKS.sub("", text).replace(_MARK, "")
    return text.replace(_DROPPED, "")
