"""The languages that a site has, and a reader for each."""

import logging
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parlour.engine import ORIGINAL, Game, Reader, rules_file
from parlour.languages.catalogues import (
    SITE,
    SITES_FOLDER,
    BadCatalogue,
    Catalogue,
    files_in,
    language_code,
)

if TYPE_CHECKING:
    from babel import Locale

log = logging.getLogger("parlour")

ENGLISH = "en"
"""The site's own words are English, so it always has that."""
_LONGEST_HEADER = 300
_new_key = count(1).__next__


def locale_folder(game: Game[Any]) -> Path:
    return rules_file(game).with_name("locale")


class Languages:
    """`Languages` knows which catalogues there are, and reads each when it is first needed."""

    def __init__(
        self, games: Iterable[Game[Any]], default: str | None = None, hosts_own: Path | None = None
    ) -> None:
        folders = {SITE: SITES_FOLDER} | {game.name: locale_folder(game) for game in games}
        self._files = {
            name: [files_in(hosts_own, name) if hosts_own else {}, files_in(folder)]
            for name, folder in folders.items()
        }
        found = {code for layers in self._files.values() for layer in layers for code in layer}
        self.offered = sorted({ENGLISH, *found})
        self._readers = {code: Translated(self, code, None) for code in self.offered}
        self._catalogues: dict[Path, Catalogue | None] = {}
        self.default: Reader = (default and self.named(default)) or ORIGINAL
        self.for_header = lru_cache(256)(self._for_header)

    def named(self, language: str | None) -> Reader | None:
        """Gives the reader of a language, or else of one that differs only in its place."""
        if not (code := language and language_code(language)):
            return None
        base = code.partition("_")[0]
        alike = [x for x in self.offered if x.partition("_")[0] == base]
        nearest = [x for x in (code, code.rpartition("_")[0], base, *alike) if x in self._readers]
        return self._readers[nearest[0]] if nearest else None

    def reader(self, chosen: str | None, accept_language: str | None) -> Reader:
        """Gives someone their own choice, else their browser's, else the site's."""
        own = self.named(chosen) if chosen else None
        return own or self.for_header((accept_language or "")[:_LONGEST_HEADER])

    def _for_header(self, header: str) -> Reader:
        wishes = []
        for wish in header.split(","):
            language, _, weight = wish.partition(";")
            try:
                wishes.append((float(weight.strip().removeprefix("q=") or 1), language))
            except ValueError:
                continue
        wishes.sort(key=lambda wish: -wish[0])
        found = (self.named(language) for weight, language in wishes if weight > 0)
        return next(filter(None, found), self.default)

    def catalogues(self, name: str | None, language: str) -> list[Catalogue]:
        """Gives those of a game or of the site, in the order in which they are looked in."""
        codes = dict.fromkeys([language, language.partition("_")[0]])
        layers = self._files.get(name or "", ())
        paths = [(layer[code], code) for code in codes for layer in layers if code in layer]
        return [*filter(None, (self._read(*each) for each in paths))]

    def _read(self, path: Path, language: str) -> Catalogue | None:
        if path not in self._catalogues:
            try:
                self._catalogues[path] = catalogue = Catalogue(path, language)
                faults = catalogue.faults
            except BadCatalogue as error:
                self._catalogues[path], faults = None, [str(error)]
            for fault in faults:
                log.warning("%s The original is shown instead.", fault)
        return self._catalogues[path]


@lru_cache(64)
def locale_of(language: str) -> "Locale | None":
    """Gives Babel's knowledge of a language, if it has any."""
    from babel import Locale, UnknownLocaleError

    for code in (language, language.partition("_")[0]):
        try:
            return Locale.parse(code)
        except (UnknownLocaleError, ValueError):
            continue
    return None


class Translated(Reader):
    """This reader gets one language, from the site's catalogues and perhaps from one game's."""

    language: str

    def __init__(self, languages: Languages, language: str, game: str | None) -> None:
        self._languages, self.language, self._game = languages, language, game
        self.key = _new_key()
        self._within: dict[str | None, Reader] = {game: self}

    def within(self, game: str | None) -> Reader:
        if (found := self._within.get(game)) is None:
            found = self._within[game] = Translated(self._languages, self.language, game)
            found._within = self._within
        return found

    @cached_property
    def _games_first(self) -> list[Catalogue]:
        return [x for name in (self._game, SITE) for x in self._catalogues_of(name)]

    @cached_property
    def _sites_first(self) -> list[Catalogue]:
        return [x for name in (SITE, self._game) for x in self._catalogues_of(name)]

    def _catalogues_of(self, name: str | None) -> list[Catalogue]:
        return self._languages.catalogues(name, self.language)

    @cached_property
    def _locale(self) -> "Locale | None":
        return None if self.language == ENGLISH else locale_of(self.language)

    @cached_property
    def translates(self) -> bool:  # type: ignore[override]
        return bool(self._locale or self._games_first)

    @cached_property
    def is_right_to_left(self) -> bool:  # type: ignore[override]
        return bool(self._locale and self._locale.text_direction == "rtl")

    def translation(
        self, message: str, many: str | None = None, n: int = 1, context: str | None = None
    ) -> str | None:
        return _first_in(self._games_first, message, many, n, context)

    def site_translation(
        self, message: str, many: str | None = None, n: int = 1, context: str | None = None
    ) -> str | None:
        return _first_in(self._sites_first, message, many, n, context)

    @cached_property
    def _games_alone(self) -> list[Catalogue]:
        return self._catalogues_of(self._game)

    def games_own(self, message: str) -> str | None:
        return _first_in(self._games_alone, message, None, 1, None)

    def for_scripts(self) -> dict[str, str | dict[str, str]]:
        return self._for_scripts

    @cached_property
    def _for_scripts(self) -> dict[str, str | dict[str, str]]:
        locale, found = self._locale or locale_of(ENGLISH), dict[str, Any]()
        samples = {locale.plural_form(n): n for n in range(200, -1, -1)} if locale else {}
        for message, many in (x for each in self._sites_first for x in each.for_scripts):
            forms = {kind: self.site_translation(message, many, n) for kind, n in samples.items()}
            found[message] = forms if many else self.site_translation(message)
        return found

    @cached_property
    def _signs(self) -> Mapping[int, str]:
        from babel.numbers import get_decimal_symbol, get_group_symbol

        signs = {",": get_group_symbol(self._locale), ".": get_decimal_symbol(self._locale)}
        return str.maketrans(signs)

    def number(self, number: float, spec: str = "") -> str:
        return format(number, spec).translate(self._signs) if self._locale else format(number, spec)

    def listed(self, items: list[str], *, either: bool = False) -> str:
        if self._locale is None:
            return super().listed(items, either=either)
        from babel.lists import format_list

        return format_list(items, "or" if either else "standard", self._locale)

    def units(self, count: int, unit: str) -> str:
        if self._locale is None:
            return super().units(count, unit)
        from babel.units import format_unit

        return format_unit(count, f"duration-{unit}", locale=self._locale)

    def day(self, when: datetime) -> str:
        if self._locale is None:
            return super().day(when)
        from babel.dates import format_date

        return format_date(when, "medium", self._locale)

    def moment(self, when: datetime) -> str:
        if self._locale is None:
            return super().moment(when)
        from babel.dates import format_time

        return f"{self.day(when)}, {format_time(when, 'short', locale=self._locale)}"


def _first_in(
    catalogues: list[Catalogue], message: str, many: str | None, n: int, context: str | None
) -> str | None:
    for catalogue in catalogues:
        if found := catalogue.get(message, many, n, context):
            return found
    return None
