"""The functions by which templates translate: `_()`, and those behind Jinja's `{% trans %}`.

They stand in for Jinja's own, which would take a translation for markup.
"""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup, escape

from parlour.engine import PLACEHOLDER, READER, Game, Reader, Text, as_json
from parlour.hall.names import as_read
from parlour.languages.placeholders import TAG
from parlour.web.drawing.parts import pure

_PERCENT = re.compile(r"%%|%\((\w+)\)s")
_EITHER_STYLE = re.compile(f"{PLACEHOLDER.pattern}|{_PERCENT.pattern}")
_AMPERSAND = re.compile(r"&amp;(#?\w+;)")
_MOST_FORMS = 4096


def functions(*, site_first: bool) -> dict[str, Callable[..., str]]:
    """Gives an environment's globals. A board looks in its game's catalogue before the site's."""

    def found(message: str, many: str | None, n: int, context: str | None) -> str | None:
        reader = READER.get()
        if not reader.translates:
            return None
        return (reader.site_translation if site_first else reader.translation)(
            message, many, n, context
        )

    def text(message: str, /, **values: Any) -> str:
        """This is `_()`. Its words are text, in the original too."""
        if type(message) is Text:
            return READER.get().sentence(message)
        form = found(message, None, 1, None) or READER.get().untranslated(message)
        if not values:
            return form
        has_markup = any(map(_is_markup, values.values()))
        return _as_markup(escape(form), values) if has_markup else _filled(form, values, str)

    def markup(context: str | None, one: str, many: str | None, n: int, values: Any) -> str:
        """The words of a `{% trans %}` block are markup in the original, which is trusted."""
        if (form := found(one, many, n, context)) is None:
            original = one if many is None or n == 1 else many
            return _as_markup(READER.get().untranslated(original), values)
        return _as_markup(_escaped(form, one, many), values)

    def gettext(message: str, /, **values: Any) -> str:
        return markup(None, message, None, 1, values)

    def ngettext(one: str, many: str, n: int, /, **values: Any) -> str:
        return markup(None, one, many, n, {"num": n, "n": n} | values)

    def pgettext(context: str, message: str, /, **values: Any) -> str:
        return markup(context, message, None, 1, values)

    def npgettext(context: str, one: str, many: str, n: int, /, **values: Any) -> str:
        return markup(context, one, many, n, {"num": n, "n": n} | values)

    named = {each.__name__: pure(each) for each in (gettext, ngettext, pgettext, npgettext)}
    return {"_": pure(text), **named}


def _is_markup(value: object) -> bool:
    if isinstance(value, (list, tuple)):
        return any(map(_is_markup, value))
    return isinstance(value, Markup)


def _as_markup(form: str, values: dict[str, Any]) -> Markup:
    return Markup(_filled(form, values, escape) if values or "%%" in form else form)


@lru_cache(_MOST_FORMS)
def _escaped(form: str, one: str, many: str | None) -> str:
    """Makes text of a translation, but for the tags that its original has."""
    tags = {*TAG.findall(one), *TAG.findall(many or "")}
    return "".join(x if x in tags else _AMPERSAND.sub(r"&\1", escape(x)) for x in TAG.split(form))


class _Gap(NamedTuple):
    """A gap is a placeholder in a message."""

    written: str
    name: str
    spec: str
    is_in_a_tag: bool


@lru_cache(_MOST_FORMS)
def _pieces(form: str) -> tuple[str | _Gap, ...]:
    pieces, at = list[str | _Gap](), 0
    for found in _EITHER_STYLE.finditer(form):
        name, before = found[1] or found[3], form[: found.start()]
        is_in_a_tag = before.rfind("<") > before.rfind(">")
        gap = _Gap(found[0], name, found[2] or "", is_in_a_tag) if name else found[0][0]
        pieces += before[at:], gap
        at = found.end()
    return tuple(filter(None, [*pieces, form[at:]]))


def _filled(form: str, values: dict[str, Any], safe: Callable[[Any], str]) -> str:
    """Fills in both `{name}` and Jinja's `%(name)s`. A name with no value is left as it is."""
    reader, filled = READER.get(), []
    for each in _pieces(str.__str__(form)):
        if isinstance(each, str):
            filled.append(each)
        elif each.name not in values:
            filled.append(each.written)
        elif each.is_in_a_tag and safe is escape:
            filled.append(safe(values[each.name]))
        else:
            filled.append(_shown(reader, values[each.name], each.spec, safe))
    return "".join(filled)


def _shown(reader: Reader, value: Any, spec: str, safe: Callable[[Any], str]) -> str:
    if type(value) is int and not spec:  # This is most values, and it is the same for everyone.
        return str(value)
    if isinstance(value, Markup):
        return value
    if isinstance(value, (list, tuple)):
        return reader.listed([_shown(reader, each, spec, safe) for each in value])
    return safe(reader.shown(value, spec, reader.isolated))


# A filter that takes the context is never worked out at compile time, for one language alone.


@jinja2.pass_context
def _number(_: object, number: float, spec: str = ",") -> str:
    return READER.get().number(number, spec)


@jinja2.pass_context
def _signed(_: object, number: float) -> str:
    return READER.get().number(number, "+,").replace("-", "−") if number else "0"


@jinja2.pass_context
def _listed(_: object, items: Iterable[Any], either: bool = False) -> Markup:
    reader = READER.get()
    return Markup(reader.listed([_shown(reader, x, "", escape) for x in items], either=either))


@jinja2.pass_context
def _length_of_time(_: object, seconds: float) -> str:
    return READER.get().duration(seconds)


@jinja2.pass_context
def _day(_: object, when: datetime) -> str:
    return READER.get().day(when)


@jinja2.pass_context
def _moment(_: object, when: datetime) -> str:
    return READER.get().moment(when)


@jinja2.pass_context
def _in_game(_: object, words: str, game: Game[Any] | str) -> str:
    """Translates a game's own words, such as its title, on a page that is not that game's."""
    return READER.get().within(game if isinstance(game, str) else game.name).look_up(words)


FILTERS: dict[str, Callable[..., Any]] = {
    "chips": _number,
    "number": _number,
    "signed": _signed,
    "listed": _listed,
    "length_of_time": _length_of_time,
    "day": _day,
    "moment": _moment,
    "in_game": _in_game,
    "as_read": as_read,
    "name": lambda name: Markup(
        f"<bdi>{escape(as_read(name) if type(name) is str else name)}</bdi>"
    ),
}


@pure
def language_of_the_page() -> dict[str, str]:
    """Gives the attributes of `<html>`, among which are the words that scripts need."""
    reader = READER.get()
    attributes = {"lang": (reader.language or "en").replace("_", "-")}
    if reader.is_right_to_left:
        attributes["dir"] = "rtl"
    if reader.translates and (words := reader.for_scripts()):
        attributes["data-words"] = as_json(words).decode()
    return attributes
