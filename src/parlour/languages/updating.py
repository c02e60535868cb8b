"""Writes or updates a catalogue from a game's files or the site's, keeping what is translated."""

import gettext
import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from babel.messages import Catalog, Message
from babel.messages.pofile import write_po
from jinja2 import TemplateSyntaxError

from parlour.engine import Game, rules_file
from parlour.languages.catalogues import SITES_FOLDER, read
from parlour.languages.extracting import SUFFIXES, Found, words_in
from parlour.languages.labels import labels_of
from parlour.playing_cards import NAMES

_NOT_THE_SITES = ("games", "cli", "dev", "kit", "learning", "client", "flows")
"""What these show is for authors and for whoever runs the server, and stays in English."""
_FOR_ANY_GAME = ("games/trivia/importing", "games/trivia/sets.py")
"""Any game may read question files with these, so their words are the site's and not one game's."""
_HEADER = (
    "# Write each translation after msgstr. Keep every {name}, %(name)s and tag as it is.\n"
    "# An empty translation, or one marked fuzzy, shows the original."
)
_NOISE = (
    *(b'"POT-Creation', b'"PO-Revision-Date: YEAR', b'"Report-Msgid', b'"Generated-By'),
    *(b'"Last-Translator: FULL NAME', b'"Language-Team:'),
)
"""These lines of a header have only dates and blanks, which would clutter each diff."""

Wording = dict[Found, list[str]]
"""Each message, with the files that have it."""


def words_of_the_site() -> Wording:
    root = SITES_FOLDER.parent
    files = (x for x in _files_under(root) if x.relative_to(root).parts[0] not in _NOT_THE_SITES)
    words = _gathered(root, [*files, *filter(_is_for_any_game, _files_under(root / "games"))])
    return words | {Found(name): ["playing_cards.py"] for name in NAMES.values()}


def _is_for_any_game(path: Path) -> bool:
    return any(path.is_relative_to(SITES_FOLDER.parent / each) for each in _FOR_ANY_GAME)


def words_of_game(game: Game[Any]) -> Wording:
    """Reads the rules' whole package. For a lone file, it reads what that uses beside it."""
    root = rules_file(game).parent
    if (root / "__init__.py").exists():
        files = [x for x in _files_under(root) if not _is_for_any_game(x)]
    else:
        loaded = (getattr(module, "__file__", None) for module in [*sys.modules.values()])
        files = [
            rules_file(game),
            *(x for x in map(Path, filter(None, loaded)) if x.parent == root),
        ]
    if game.board:
        files += [x for x in game.board.parent.iterdir() if x.suffix in (".html", ".js")]
    words = _gathered(root, sorted({*files}))
    for text in labels_of(game):
        words.setdefault(Found(text), [rules_file(game).name])
    return words


def _files_under(root: Path) -> list[Path]:
    paths = (path for path in sorted(root.rglob("*")) if path.suffix in SUFFIXES)
    return [x for x in paths if not any(part[0] == "." for part in x.relative_to(root).parts)]


def _gathered(root: Path, files: Iterable[Path]) -> Wording:
    words: Wording = {}
    for path in files:
        name = path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name
        try:
            all_found = dict.fromkeys(words_in(path))
        except (TemplateSyntaxError, UnicodeError) as error:  # These do not name their file.
            raise SyntaxError(f"{path}: {error}") from None
        for found in all_found:
            words.setdefault(found, []).append(name)
    return words


def updated(words: Wording, old: Path | None, language: str, name: str) -> Catalog:
    """Gives the catalogue at `old` with these words. A translation that is not used is kept too."""
    catalog = read(old, language) if old else Catalog(language, header_comment=_HEADER, fuzzy=False)
    catalog.charset, catalog.project = "utf-8", name
    known = {(x.context, _first(x.id)): x for x in (*catalog.obsolete.values(), *catalog) if x.id}
    own_files = {name for names in words.values() for name in names}
    for message in [*catalog][1:]:
        catalog.delete(message.id, message.context)
    for found, names in sorted(words.items(), key=lambda x: (x[1][0], _first(x[0].message))):
        catalog.add(found.message, locations=[(x, None) for x in names], context=found.context)  # type: ignore[misc]
    counts = _counts_of_each_form(catalog) if catalog.num_plurals > 2 else []
    for message in [*catalog][1:]:
        message.auto_comments = counts if message.pluralizable else []
        if before := known.pop((message.context, _first(message.id)), None):
            _take_over(message, before, catalog.num_plurals)
        elif message.pluralizable:
            message.string = ("",) * catalog.num_plurals
    catalog.obsolete = {}
    for key, message in known.items():
        if old and _is_anothers(message, old.parents[3], own_files):
            catalog[message.id] = message
        elif message.string and any(message.string):
            message.locations, catalog.obsolete[key] = [], message  # type: ignore[index]
    return catalog


def _counts_of_each_form(catalog: Catalog) -> list[str]:
    """Says which form is which, since nobody would guess that French's second is for millions."""
    counts: dict[int, list[str]] = {}
    try:
        form_for = gettext.c2py(catalog.plural_expr)
        for n in (*range(200), 1_000_000):
            counts.setdefault(form_for(n), []).append(str(n))
    except (ValueError, RecursionError, ArithmeticError):  # `parlour check` reports it.
        return []
    return [
        f"msgstr[{form}] is for counts like {', '.join(counts[form][:3])}"
        for form in sorted(counts)
    ]


def _is_anothers(message: Message, folder: Path, own_files: set[str]) -> bool:
    """Games that are lone files in one folder share a catalogue."""
    names = {name for name, _ in message.locations}
    is_shared = not (folder / "__init__.py").exists()
    return is_shared and names.isdisjoint(own_files) and any((folder / x).exists() for x in names)


def _take_over(message: Message, before: Message, plurals: int) -> None:
    given = before.string or ""
    forms = [given] if isinstance(given, str) else [*given]
    message.string = (*forms, *[""] * plurals)[:plurals] if message.pluralizable else forms[0]
    message.user_comments = before.user_comments
    if before.fuzzy:
        message.flags.add("fuzzy")


def _first(message: Any) -> str:
    return str(message if isinstance(message, str) else message[0])


def write(catalog: Catalog, path: Path) -> None:
    """The file is replaced only once the new one is whole."""
    text = io.BytesIO()
    write_po(text, catalog, width=0, include_lineno=False)
    lines = [x for x in text.getvalue().splitlines(keepends=True) if not x.startswith(_NOISE)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".new").write_bytes(b"".join(lines))
    path.with_suffix(".new").replace(path)
