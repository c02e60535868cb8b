"""Two made-up languages, which bracket and lengthen every message. One runs right to left.

A page in either shows at a glance which words were never marked, and what does not fit.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from parlour.engine import Game
from parlour.languages.catalogues import SITE, SITES_FOLDER, Catalogue
from parlour.languages.extracting import words_in
from parlour.languages.readers import Languages

LONG, MIRRORED = "el", "he"
"""They borrow the codes of real languages, whose dates and units have no Latin letters either."""

_KEPT = re.compile(r"(\{[^{}]*\}|%\(\w+\)s|%%|<[^<>]+>|&#?\w+;)")
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_ALPHABETS = {
    LONG: str.maketrans(_LETTERS + _LETTERS.upper(), "áƀçðéƒĝĥíĵķĺɱñóƥɋŕšţúʋŵχýž" * 2),
    MIRRORED: str.maketrans(_LETTERS + _LETTERS.upper(), "אבגדהוזחטיכלמנסעפצקרשתאבגד" * 2),
}


def made_up(message: str, language: str) -> str:
    """Each word gains a third of its length. No Latin letter is left, outside what must be kept."""

    def longer(word: re.Match[str]) -> str:
        return (word[0] + word[0][: len(word[0]) // 3]).translate(_ALPHABETS[language])

    parts = _KEPT.split(message)
    parts[::2] = [re.sub("[A-Za-z]+", longer, part) for part in parts[::2]]
    return f"⟦{''.join(parts)}⟧"


class _AnyMessage(Catalogue):
    """This catalogue has no file. It translates whatever it is asked for."""

    def __init__(self, language: str, scripts: Iterable[Path]) -> None:
        self._language, self.faults = language, []
        found = (each.message for path in scripts for each in words_in(path))
        self.for_scripts = [(x, None) if isinstance(x, str) else (x[0], x[1]) for x in found]

    def get(self, message: str, many: str | None, n: int, context: str | None) -> str | None:
        return made_up(message if many is None or n == 1 else many, self._language)


class MadeUpLanguages(Languages):
    """`MadeUpLanguages` gives the site and one game both made-up languages."""

    def __init__(self, game: Game[Any]) -> None:
        super().__init__([])
        self._game = game

    @cached_property
    def _any(self) -> dict[str, Catalogue]:
        scripts = [*SITES_FOLDER.with_name("web").glob("static/**/*.js")]
        scripts += self._game.board.parent.glob("*.js") if self._game.board else []
        return {language: _AnyMessage(language, scripts) for language in _ALPHABETS}

    def catalogues(self, name: str | None, language: str) -> list[Catalogue]:
        return [self._any[language]] if name in (SITE, self._game.name) else []
