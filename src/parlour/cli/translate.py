"""The `parlour translate` command."""

from pathlib import Path
from typing import Annotated

import typer

from parlour.cli.authoring import game_called
from parlour.cli.common import fail
from parlour.kit.testing.faults import nearby
from parlour.languages import updating
from parlour.languages.catalogues import SITE, SITES_FOLDER, BadCatalogue, files_in, language_code
from parlour.languages.readers import locale_folder, locale_of


def translate(
    game: Annotated[str, typer.Argument(help=f"A game's name or path, or {SITE} for the site.")],
    language: Annotated[str, typer.Argument(metavar="LANG", help="Such as de, or pt_BR.")],
    into: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Write a host's own copy, for the setting translations."
        ),
    ] = None,
) -> None:
    """Write or update a game's catalogue for one language. It keeps what is translated."""
    if (code := language_code(language)) is None:
        fail(f"{language!r} is not a language's code. Give one such as de, or pt_BR.")
    found = None if game == SITE else game_called(game)
    name, folder = (found.name, locale_folder(found)) if found else (SITE, SITES_FOLDER)
    old = path = files_in(folder).get(code)
    if into is not None:
        path = files_in(into, name).get(code)
        old = path or old
    path = path or (into or folder) / code / "LC_MESSAGES" / f"{name if into else 'messages'}.po"
    try:
        words = updating.words_of_game(found) if found else updating.words_of_the_site()
        updating.write(catalog := updating.updated(words, old, code, name), path)
    except (BadCatalogue, OSError, SyntaxError) as error:
        fail(f"{error}. Nothing was written.")
    forms = [[x.string] if isinstance(x.string, str) else x.string or [""] for x in catalog if x.id]
    to_do = sum(not all(each) for each in forms)
    typer.echo(f"{nearby(str(path))} has {len(forms):,} messages, and {to_do:,} to translate.")
    if locale_of(code) is None:
        typer.echo(f"Nothing is known of {code}, so its numbers and lists will be as in English.")
