"""Rewrites a text character by character, without a Python call for each."""

from collections.abc import Callable

_MOST_REMEMBERED = 8192


class _Table(dict[int, str]):
    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[code] = written = self._rule(chr(code))
        return written


def for_each_character(rule: Callable[[str], str]) -> Callable[[str], str]:
    """Turns a rule for one character into the same for a whole text."""
    table = _Table(rule)
    return lambda text: text.translate(table)
