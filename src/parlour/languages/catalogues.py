"""One language's translations of one game, or of the site, read from a `.po` file as it is."""

import gettext
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from parlour.languages.placeholders import Unfit, fitted

if TYPE_CHECKING:
    from babel.messages import Catalog

SITE = "parlour"
"""The name that stands for the site's own words, where a game's name could."""
SITES_FOLDER = Path(__file__).parents[1] / "locale"
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?", re.I | re.ASCII)


class BadCatalogue(Exception):
    """A file is no catalogue. The message names it, and says why."""


def language_code(given: str) -> str | None:
    """Gives a language as gettext's folders name it, such as `pt_BR` for `pt-br`, if it is one."""
    if not (found := _LANGUAGE.fullmatch(given.strip())):
        return None
    language, script, place = found.groups("")
    return "_".join(filter(None, [language.lower(), script.title(), place.upper()]))


def files_in(folder: Path, domain: str = "messages") -> dict[str, Path]:
    """Gives the catalogue of each language under a `locale` folder."""
    paths = sorted(folder.glob(f"*/LC_MESSAGES/{domain}.po"))
    return {code: path for path in paths if (code := language_code(path.parts[-3]))}


def read(path: Path, language: str) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po

    try:
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        return read_po(io.BytesIO(b"\n".join(data.splitlines())), language, abort_invalid=True)
    except (OSError, PoFileError, ValueError, LookupError) as error:
        raise BadCatalogue(f"{path} cannot be read as a catalogue: {error}") from None


class Catalogue:
    """A catalogue holds the translations that can be used. It passes over any that is fuzzy."""

    def __init__(self, path: Path, language: str) -> None:
        catalog = read(path, language)
        try:
            self._form_for: Callable[[int], int] = gettext.c2py(catalog.plural_expr)
        except (ValueError, RecursionError) as error:
            raise BadCatalogue(f"{path} has Plural-Forms that will not do: {error}") from None
        self._forms: dict[tuple[str | None, str], tuple[str, ...]] = {}
        self.for_scripts: list[tuple[str, str | None]] = []
        """Each message that a script uses, with its plural if it has one."""
        self.faults: list[str] = []
        """A sentence for each translation that is passed over, since it does not fit."""
        for message in catalog:
            originals = [message.id] if isinstance(message.id, str) else [*message.id]
            given = message.string or ""
            forms = [given] if isinstance(given, str) else [*given]
            if not originals[0] or message.fuzzy or not any(forms):
                continue
            try:
                fit = tuple(form and fitted(form, originals) for form in forms)
            except Unfit as why:
                where = f"{path}:{message.lineno}"
                self.faults.append(f"{where}: the translation of {originals[0]!r} {why}.")
                continue
            self._forms[message.context, originals[0]] = fit
            if any(name.endswith(".js") for name, _ in message.locations):
                self.for_scripts.append((originals[0], originals[1] if originals[1:] else None))

    def get(self, message: str, many: str | None, n: int, context: str | None) -> str | None:
        if (forms := self._forms.get((context, message))) is None:
            return None
        try:
            return forms[0 if many is None else self._form_for(abs(n))] or None
        except (IndexError, ArithmeticError):
            return None
