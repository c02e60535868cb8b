"""Finds the translations that a server would pass over."""

from collections.abc import Iterator
from typing import Any

from parlour.engine import Game
from parlour.kit.testing.faults import Fault
from parlour.languages.catalogues import BadCatalogue, Catalogue, files_in
from parlour.languages.readers import locale_folder


def faults_in_translations(game: Game[Any]) -> Iterator[Fault]:
    for language, path in files_in(locale_folder(game)).items():
        try:
            found = Catalogue(path, language).faults
        except BadCatalogue as error:
            found = [str(error)]
        yield from (Fault("translation", each, where=each) for each in found)
