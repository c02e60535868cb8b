"""People's names: which will do, and which cannot be told apart."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from parlour.engine import Text, look_up
from parlour.hall.errors import Invalid

LONGEST_NAME = 40
ERASED_NAME = "Former player"

_ERASED = re.compile(rf"{ERASED_NAME}((?: \d+)?)")
_JOINERS = "\u200c\u200d"
_BLANKS = re.compile("[\u115f\u1160\u2800\u3164\uffa0\U0001d159]")
"""Letters and symbols that are drawn as a space."""
_UNSEEN = re.compile("[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
"""Marks that are not drawn at all."""


def clean_name(text: str) -> str:
    """Returns a name as one line of visible text. Refuses it unless it has 1 to 40 characters.

    Joiners stay, since emoji and some scripts are spelt with them.

    >>> clean_name("  Ada   Lovelace ")
    'Ada Lovelace'
    """
    visible = "".join(
        each
        for each in " ".join(_BLANKS.sub(" ", unicodedata.normalize("NFC", text)).split())
        if unicodedata.category(each) not in ("Cc", "Cf", "Cs") or each in _JOINERS
    )
    name = " ".join(visible.split()).strip(" " + _JOINERS)
    if len(name) > LONGEST_NAME or not name_key(name):
        raise Invalid("bad_name", Text("A name has 1 to {n} visible characters.", n=LONGEST_NAME))
    return name


def as_read(name: str) -> str:
    """Gives a stored name for the present reader. Only an erased player's is translated."""
    if not name.startswith(ERASED_NAME) or not (erased := _ERASED.fullmatch(name)):
        return name
    return look_up("Former player") + erased[1]


def name_key(name: str) -> str:
    """Returns a key that ignores a name's case, width, spacing and unseen characters."""
    drawn = _UNSEEN.sub("", _BLANKS.sub(" ", name))
    drawn = "".join(each for each in drawn if unicodedata.category(each) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", drawn).casefold().split())


def told_apart(name: str, others: Iterable[str]) -> str:
    """`name`, with a number after it if it looks like one of `others`."""
    taken = {*map(name_key, others)}
    numbered = (name if n == 1 else f"{name} {n}" for n in count(1))
    return next(each for each in numbered if name_key(each) not in taken)
