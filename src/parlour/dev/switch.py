"""The language in which the workbench draws each seat's board and the big screen."""

from typing import Any

from parlour.engine import ORIGINAL, Game, Reader
from parlour.languages.made_up import LONG, MIRRORED, MadeUpLanguages
from parlour.languages.readers import Languages, Translated, locale_of

_MADE_UP = {"long": ("Made up: long", LONG), "rtl": ("Made up: right to left", MIRRORED)}


class LanguageSwitch:
    """A switch knows the game's languages, and which of them is chosen."""

    def __init__(self) -> None:
        self.chosen = ""
        self.titles = {"": "Original words"}
        self._readers: dict[str, Reader] = {}

    @property
    def reader(self) -> Reader:
        return self._readers.get(self.chosen, ORIGINAL)

    def read(self, game: Game[Any]) -> None:
        """Finds the catalogues afresh, so that an edit shows."""
        real, made_up = Languages([game]), MadeUpLanguages(game)
        self.titles, self._readers = {"": self.titles[""]}, {}
        for code in real.offered:
            self.titles[code] = getattr(locale_of(code), "english_name", None) or code
            self._readers[code] = Translated(real, code, game.name)
        for name, (title, code) in _MADE_UP.items():
            self.titles[name], self._readers[name] = title, Translated(made_up, code, game.name)

    def choose(self, name: str) -> None:
        if name not in self.titles:
            raise ValueError("the game has no such language")
        self.chosen = name
