"""Rewrites a text character by character, without a Python call for each."""

from collections.abc import Callable
from functools import lru_cache

_MOST_REMEMBERED = 8192


def for_each_character(rule: Callable[[str], str]) -> Callable[[str], str]:
    """Turns a rule for one character into the same for a whole text."""

    class Table:
        @staticmethod
        @lru_cache(_MOST_REMEMBERED)
        def __getitem__(code: int) -> str:
            return rule(chr(code))

    table = Table()
    return lambda text: text.translate(table)
