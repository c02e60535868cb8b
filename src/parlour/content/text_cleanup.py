"""Cleans text that was typed, pasted or exported, without changing how it reads."""

import html
import re
import unicodedata
from collections.abc import Mapping
from difflib import SequenceMatcher

# Joiners shape words in Persian and Indic scripts, and emoji, so they stay unless ASCII is beside.
_STRAY_JOINERS = re.compile(r"(?<![^\0-\x7f])[\u200c\u200d]+|[\u200c\u200d]+(?![^\0-\x7f])")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# `html.unescape` alone also takes entities with no semicolon, and spoils "Q&notes".
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});")


def tidy(text: str) -> str:
    """Returns the text without stray spaces, and without characters that cannot be seen."""
    if not text.isprintable():
        kept = filter(_is_kept, _COLOUR_CODE.sub("", text))
        text = _STRAY_JOINERS.sub("", "".join(kept))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _is_kept(char: str) -> bool:
    hidden = unicodedata.category(char) in ("Cc", "Cf", "Cs")
    return not hidden or char.isspace() or char in "\u200c\u200d"


def line_of(cells: Mapping[str, str]) -> str:
    return " | ".join(filter(None, map(tidy, cells.values())))


def unescaped(text: str) -> str:
    """Returns the text with HTML entities, such as `&amp;`, turned into characters."""
    return _ENTITY.sub(lambda entity: _character(entity[0]), text)


def _character(entity: str) -> str:
    character = html.unescape(entity)
    return character if len(character) <= 2 else entity


def is_respelling(one: str, other: str) -> bool:
    """Returns whether two texts differ by a few letters at most, and in none of their numbers."""
    if abs(len(one) - len(other)) > 4 or re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    matcher = SequenceMatcher(None, one.casefold(), other.casefold(), autojunk=False)
    least = 1 - min(2 + len(one) // 5, 8) / max(len(one) + len(other), 1)
    return matcher.quick_ratio() >= least and matcher.ratio() >= least
