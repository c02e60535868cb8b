"""The Jinja environments: always auto-escaped, with the filters that pages and boards share."""

import re
from collections.abc import Callable, Mapping, MutableMapping
from datetime import datetime
from math import ceil
from pathlib import Path
from time import monotonic
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from parlour.engine import Text, look_up, say
from parlour.hall.features.ratings import is_rated
from parlour.web.drawing import parts, translating
from parlour.web.drawing.features import FOR_TEMPLATES
from parlour.web.drawing.memory import memory
from parlour.web.drawing.rewriting import rewritten
from parlour.web.transport.loopback import only_this_computer
from parlour.wording import Wording, duration, translated, words

TEMPLATES = Path(__file__).parents[1] / "templates"
STATIC = Path(__file__).parents[1] / "static"
_OF_EVERY_DICT = frozenset(dir(dict))


def file_in(folder: Path, name: str) -> Path | None:
    """Returns a file in `folder`, or None. Only plain names pass, so no request can climb out."""
    if not re.fullmatch(r"(?:\w[\w.-]{0,99}/){0,5}\w[\w.-]{0,99}", name, re.ASCII):
        return None
    return folder / name if (folder / name).is_file() else None


class _Environment(jinja2.Environment):
    """This Jinja environment draws its templates in parts."""

    def __init__(self, loader: jinja2.BaseLoader, trusted_seconds: float) -> None:
        super().__init__(
            loader=loader,
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
            extensions=["jinja2.ext.i18n"],
        )
        self.newstyle_gettext = self.policies["ext.i18n.trimmed"] = True
        self._trusted_seconds = trusted_seconds
        self._trusted: dict[object, tuple[float, jinja2.Template]] = {}

    def compile(  # type: ignore[override]
        self, source: Any, name: str | None = None, filename: str | None = None, **how: Any
    ) -> Any:
        tree = self.parse(source, name, filename) if isinstance(source, str) else source
        memory.forget()  # This may be an edit of a file that remembered parts have called.
        return super().compile(rewritten(tree, self), name, filename, **how)

    def get_template(
        self,
        name: str | jinja2.Template,
        parent: str | None = None,
        globals: MutableMapping[str, Any] | None = None,
    ) -> jinja2.Template:
        """Looks at a file's time only now and then: a page imports several files."""
        until, template = self._trusted.get(name, (0, None))
        if template is None or globals or monotonic() >= until:
            template = super().get_template(name, parent, globals)
            self._trusted[name] = monotonic() + self._trusted_seconds, template
        return template

    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Returns a plain dict. Jinja's own `ChainMap` is slow to copy for each drawing."""
        return {**self.globals, **(d or {})}

    def getattr(self, obj: Any, attribute: str) -> Any:
        """`view.items` is the view's own "items", where it has one, and not a dict's method."""
        if type(obj) is dict:
            if attribute in obj:
                return obj[attribute]
            if attribute not in _OF_EVERY_DICT:
                return self.undefined(obj=obj, name=attribute)
        return super().getattr(obj, attribute)


def environment(
    loader: jinja2.BaseLoader, *, served: bool = False, site_first: bool = False
) -> jinja2.Environment:
    """Returns a new environment. Where templates are `served`, an edit takes a second to show."""
    templates = _Environment(loader, trusted_seconds=1 if served else 0)
    # A part may use any filter or test, so each must depend on its arguments and the reader alone.
    templates.filters.update(
        parts.FILTERS,
        **translating.FILTERS,
        words=jinja2.pass_context(lambda _, name: translated(words(name))),
        _translated=jinja2.pass_context(lambda _, label: translated(label)),
        duration=jinja2.pass_context(lambda _, length: duration(length)),
        stopped_clock=jinja2.pass_context(lambda _, seconds: stopped_clock(seconds)),
        move_words=move_words(Wording({})),
        json=lambda value: msgspec.json.encode(value).decode(),
        qr=qr_code,
    )
    templates.globals["countdown"] = countdown
    templates.globals["language_of_the_page"] = translating.language_of_the_page
    templates.globals.update(translating.functions(site_first=site_first))
    templates.globals.update(FOR_TEMPLATES)
    templates.tests["rated"] = is_rated
    templates.tests["for_this_computer"] = only_this_computer
    return templates


def move_words(wording: Wording) -> Callable[..., str]:
    """Makes that filter. It takes the context, so that Jinja works nothing out for one language."""
    return jinja2.pass_context(lambda _, move: wording.bare_move(move))


def site_templates(folders: Mapping[str, Path]) -> jinja2.Environment:
    theirs = {name: jinja2.FileSystemLoader(path / "templates") for name, path in folders.items()}
    loaders = [jinja2.FileSystemLoader(TEMPLATES), jinja2.PrefixLoader(theirs)]
    return environment(jinja2.ChoiceLoader(loaders), served=True, site_first=True)


@parts.pure
def countdown(deadline: datetime | None) -> Markup:
    """Draws an element in which the page's script counts down, by the server's clock."""
    if not deadline:
        return Markup()
    moment = parts.escaped(deadline.isoformat(timespec="milliseconds"))
    return Markup(
        f'<time class="countdown" role="timer" datetime="{moment}" data-countdown></time>'
    )


def stopped_clock(seconds: float | None) -> Markup:
    """Draws a seat's time while it is not running, as a countdown would write it."""
    if seconds is None:
        return Markup()
    whole = ceil(seconds)
    text = duration(whole) if whole >= 60 else say(Text("{n} s", n=whole))
    return Markup(
        '<span class="countdown stopped">{}<span class="visually-hidden">, {}</span></span>'
    ).format(text, look_up("paused"))


def qr_code(text: str, label: str = "") -> Markup:
    import segno  # A server that only programs use never needs it.

    code = segno.make(text, error="m", micro=False)
    source = code.svg_data_uri(border=3, dark="#241a12", light="#fff", omitsize=True)
    return Markup('<img class="qr" src="{}" alt="{}" width="176" height="176">').format(
        source, label or look_up("QR code of the link")
    )
