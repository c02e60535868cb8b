"""Links the pieces' styles and script, on the pages of those games alone that use them."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import jinja2
from jinja2 import meta
from markupsafe import Markup

from parlour.engine import Game
from parlour.fields import fields_of

_SHEET = Markup('<link rel="stylesheet" href="{}/static/pieces/{}.css">')
_SCRIPT = Markup('<script type="module" src="{}/static/pieces/{}.js"></script>')
_SHEETS = (
    "colours",
    "common",
    "words",
    "cards",
    "counters",
    "drawings",
    "grids",
    "maps",
    "players",
    "pickers",
)


def links_for(
    game: Game[Any], environment: jinja2.Environment, templates: Iterable[str], root: str
) -> Markup:
    """Returns the tags for the head of a page that may draw these templates of a game."""
    reached = _reached_from(environment, templates)
    has_pad = any(each.kind == "drawing" for kind in game.moves for each in fields_of(kind))
    sheets, scripts = ["drawings"] * has_pad, ["pad"] * has_pad
    if "parlour/pieces.html" in reached or None in reached:
        sheets, scripts = [*_SHEETS], ["pieces", *scripts]
    elif "parlour/pieces/pickers.html" in reached:
        sheets = ["pickers", "drawings"]
    links = [_SHEET.format(root, name) for name in sheets]
    return Markup().join(links + [_SCRIPT.format(root, name) for name in scripts])


def _reached_from(environment: jinja2.Environment, templates: Iterable[str]) -> set[str | None]:
    """Returns all that the templates import or include. None stands for a computed name."""
    reached: set[str | None] = set()
    waiting: list[str | None] = [*templates]
    while waiting:
        name = waiting.pop()
        if name is not None and name not in reached and environment.loader:
            # A missing or broken template is reported when it is drawn.
            with suppress(jinja2.TemplateError, UnicodeError):
                waiting += _named_in(
                    environment, environment.loader.get_source(environment, name)[0]
                )
        reached.add(name)
    return reached


@lru_cache(maxsize=256)
def _named_in(environment: jinja2.Environment, source: str) -> list[str | None]:
    return [*meta.find_referenced_templates(environment.parse(source))]
