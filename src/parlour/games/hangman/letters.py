"""The first rule for letters, which knows the accents of the Latin script alone.

Older matches replay by it, and stored phrases are keyed by its `fold`, so it must not change.
`scripts.py` builds today's rule on it.
"""

import re
import string
import unicodedata
from functools import lru_cache

KEYS = string.ascii_lowercase + string.digits

# Latin letters that Unicode does not describe as a plain letter with something added.
_SPELLED_OUT = {"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "ı": "i", "ŋ": "ng", "ə": "e", "ĸ": "k"}
_DECORATED = re.compile(r"LATIN SMALL LETTER ([A-Z]) (?:WITH |BAR)")


def composed(text: str) -> str:
    """Joins each accent to its letter, however the text was typed, so that they share a tile."""
    return unicodedata.normalize("NFC", text)


def is_letter(char: str) -> bool:
    """Whether this is one letter or digit, of any script."""
    # Unicode counts the apostrophe-like modifiers, as in Hawaiʻi, among its letters.
    return len(char) == 1 and (char.isalpha() or char.isdigit()) and not "ʰ" <= char <= "˿"


def fold(text: str) -> str:
    """Returns the letters and digits alone, without case or the accents of Latin letters."""
    return "".join(_plain(char) for char in composed(text) if is_letter(char))


@lru_cache(maxsize=1024)
def key_for(char: str) -> str:
    """Returns the key that turns a character over: `e` for `É`, and none for a comma."""
    return fold(char)[:1]


def keys_at(phrase: str) -> tuple[str, ...]:
    """Returns, for each character, the key that turns it over."""
    return tuple(map(key_for, phrase))


def _plain(letter: str) -> str:
    base = unicodedata.normalize("NFKD", letter).casefold()
    latin = "".join(_ascii(char) for char in base)
    return latin or composed(letter.casefold())


def _ascii(char: str) -> str:
    if char in KEYS:
        return char
    decorated = _DECORATED.match(unicodedata.name(char, ""))
    return decorated[1].lower() if decorated else _SPELLED_OUT.get(char, "")
