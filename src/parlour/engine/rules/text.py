"""`Text`, which is translated for each reader, and the reader whom words are being made for."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Any, Self

PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\w+)(?::([^{}]{1,12}))?\}")
"""A name in braces, perhaps with a format. It can reach no attribute and no item."""
_REACHING = re.compile(r"\{\w+[.\[!][^{}]*\}")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u202b\u202e\u2067]").search
_STOPS = (".", "!", "?", "…")
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


class Text(str):
    """A `Text` is words that are translated for each reader. See [Languages](languages.md).

    In the rules it is a `str` of the original words. Whatever is made from it, as by `+` or an
    f-string, is a plain `str` and is not translated.

    `Text(message, **values)` takes the original words, with a `{name}` for each value. A value may
    be a number, text, another `Text`, a `timedelta`, a `datetime` or a list of them. Anything else
    is turned into a `str` at once.

    >>> print(Text("Pass {n} cards to {name}", n=2, name="Ada"))
    Pass 2 cards to Ada
    """

    __slots__ = ("many", "message", "values")
    message: str
    """The original words, with their placeholders."""
    many: str | None
    """For a plural, the original words for any count but one."""
    values: Mapping[str, Any]
    """What fills each placeholder."""

    def __new__(cls, message: str, /, **values: object) -> Self:
        return cls._made(message, None, values)

    @classmethod
    def plural(cls, one: str, many: str, n: int, **values: object) -> Self:
        """Returns words whose form depends on a count, which they can show as `{n}`.

        >>> print(Text.plural("{n} card", "{n} cards", 3))
        3 cards
        """
        if not isinstance(n, int):
            raise TypeError(f"A plural goes by a whole number, not {n!r}.")
        return cls._made(one, many, {"n": n, **values})

    @classmethod
    def joined(cls, parts: Iterable[str], between: str = " ") -> Self:
        """Returns whole sentences side by side. Each is still translated, as after `join` none is.

        >>> print(Text.joined([Text("You win."), Text("Play again?")]))
        You win. Play again?
        """
        values = {f"_{at}": part for at, part in enumerate(parts)}
        between = between.replace("{", "{{").replace("}", "}}")
        return cls._made(between.join(f"{{{name}}}" for name in values), None, values)

    def as_data(self) -> list[Any]:
        """Returns it untranslated, as JSON can hold it, for a draft or a document."""
        return saved(self)

    @staticmethod
    def from_data(data: list[Any] | str) -> str:
        """Returns the `Text` that `as_data` gave this for. A `str` stays as it is."""
        return data if isinstance(data, str) else loaded(data)

    @classmethod
    def _made(cls, message: str, many: str | None, given: Mapping[str, object]) -> Self:
        values = {name: _kept(value) for name, value in given.items()}
        form = message if many is None or values["n"] == 1 else many
        if "{" in form:
            if values and (reaching := _REACHING.search(form)):
                raise ValueError(f"A placeholder is a plain name, so {reaching[0]} will not do.")
            try:
                form = ORIGINAL.filled(form, values)
            except KeyError as name:
                raise ValueError(f"The text {message!r} is given no value for {name}.") from None
        text = str.__new__(cls, form)
        text.message, text.many, text.values = str(message), many, values
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return loaded, (saved(self),)

    def __repr__(self) -> str:
        return f"Text({str(self)!r})"


def as_text(name: str) -> Text:
    """Gives a game's title, or a team's or role's name, so that a sentence has it translated."""
    return Text(name.replace("{", "{{").replace("}", "}}"))


def _kept(value: object) -> object:
    """Gives a value in a form that cannot change, and that a save can hold."""
    if type(value) in (str, int, float, Text, timedelta, datetime):
        return value
    if isinstance(value, list | tuple):
        return tuple(map(_kept, value))
    return f"{value}"


def saved(text: Text) -> list[Any]:
    """Gives a text as JSON can hold it, untranslated."""
    values = {name: _saved_value(value) for name, value in text.values.items()}
    return [text.message, text.many, values]


def _saved_value(value: Any) -> Any:
    match value:
        case Text():
            return {"text": saved(value)}
        case timedelta():
            return {"seconds": value.total_seconds()}
        case datetime():
            return {"time": value.isoformat()}
        case tuple():
            return [*map(_saved_value, value)]
    return value


def loaded(node: list[Any]) -> Text:
    message, many, values = node
    return Text._made(message, many, {name: _loaded_value(x) for name, x in values.items()})


def _loaded_value(node: Any) -> Any:
    match node:
        case {"text": text}:
            return loaded(text)
        case {"seconds": seconds}:
            return timedelta(seconds=seconds)
        case {"time": time}:
            return datetime.fromisoformat(time)
        case list():
            return [*map(_loaded_value, node)]
    return node


class Reader:
    """A reader is someone whom words are made for. This one gets the original words.

    `parlour.languages` has those who get translations.
    """

    language: str | None = None
    translates = False
    """Whether anything that this reader gets may differ from the original."""
    is_right_to_left = False
    key = 0
    """It is equal for two readers only if they get the same words."""

    def within(self, game: str | None) -> "Reader":
        """Gives this reader with that game's translations too."""
        return self

    def translation(
        self, message: str, many: str | None = None, n: int = 1, context: str | None = None
    ) -> str | None:
        """Gives a message's translation, with its placeholders as they are, if it has one."""
        return None

    site_translation = translation
    """The same, but where the site and the game both have a message, the site's comes first."""

    def games_own(self, message: str) -> str | None:
        """As `translation`, but only the game's. The site's "Draw" may not be the game's."""
        return None

    def for_scripts(self) -> dict[str, str | dict[str, str]]:
        """Gives the translations that a page's scripts need. A plural's go by CLDR's categories."""
        return {}

    def say(self, text: str) -> str:
        """Translates a `Text`. A plain `str` is left as it is, since it may be anyone's words."""
        if type(text) is not Text:
            return text
        if self.language is None:
            return str(text)
        return self.sentence(text)

    def sentence(self, text: Text) -> str:
        """As `say`, with a value that is written in the other direction kept apart."""
        n = text.values.get("n", 1) if text.many else 1
        form = self.translation(text.message, text.many, n)
        original = text.message if text.many is None or n == 1 else text.many
        return self.filled(form or self.untranslated(original), text.values, self.isolated)

    def look_up(self, words: str) -> str:
        """As `say`, but a plain `str` is looked up too. It is for words that cannot be a user's."""
        return self.say(words) if type(words) is Text else self.translation(words) or words

    def filled(self, form: str, values: Mapping[str, Any], wrap: Callable[[str], str] = str) -> str:
        def fill(found: re.Match[str]) -> str:
            return self.shown(values[found[1]], found[2] or "", wrap) if found[1] else found[0][0]

        return PLACEHOLDER.sub(fill, form)

    def shown(self, value: Any, spec: str = "", wrap: Callable[[str], str] = str) -> str:
        """Gives a value as it stands in a sentence. `wrap` is applied to plain text."""
        match value:
            case Text():
                return self.say(value)
            case bool():
                return str(value)
            case int() | float():
                return self.number(value, spec)
            case timedelta():
                return self.duration(value.total_seconds())
            case datetime():
                return self.moment(value)
            case list() | tuple():
                return self.listed([self.shown(each, spec, wrap) for each in value])
        return wrap(f"{value}")

    def isolated(self, text: str) -> str:
        """Keeps text that runs the other way, such as a name, from disturbing its sentence."""
        return f"\u2068{text}\u2069" if self.is_right_to_left or _RIGHT_TO_LEFT(text) else text

    def untranslated(self, form: str) -> str:
        """Keeps an original's full stop at its own end, on a page that runs right to left."""
        return self.isolated(form) if self.is_right_to_left and form.endswith(_STOPS) else form

    def number(self, number: float, spec: str = "") -> str:
        """`spec` is as for `format`."""
        return format(number, spec)

    def listed(self, items: list[str], *, either: bool = False) -> str:
        joint = " or " if either else " and "
        return joint.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))

    def duration(self, seconds: float) -> str:
        """Gives a length of time in its two largest units, as "1 hour and 5 minutes"."""
        left, parts = round(abs(seconds)), list[tuple[int, str]]()
        for unit, length in _UNITS:
            count, left = divmod(left, length)
            if count or parts or length == 1:
                parts.append((count, unit))
        return self.listed([self.units(*x) for x in parts[:2] if x[0] or x is parts[0]])

    def units(self, count: int, unit: str) -> str:
        return f"{count} {unit}{'s' * (count != 1)}"

    def day(self, when: datetime) -> str:
        return f"{when.day} {when:%b %Y}"

    def moment(self, when: datetime) -> str:
        return f"{self.day(when)}, {when:%H:%M}"


ORIGINAL = Reader()
READER = ContextVar("reader", default=ORIGINAL)
"""Whom the words that are being made are for. Nothing that is stored may depend on it."""


class reading:
    """`with reading(reader):` makes words for that reader."""

    __slots__ = ("_reader", "_token")

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def __enter__(self) -> None:
        self._token = READER.set(self._reader)

    def __exit__(self, *_: object) -> None:
        READER.reset(self._token)


def in_game(name: str | None) -> reading:
    """`with in_game(name):` uses that game's translations for the present reader."""
    return reading(READER.get().within(name))


def say(text: str) -> str:
    """Returns a `Text` in the language of whoever is being answered. A `str` stays as it is."""
    return READER.get().say(text)


def look_up(words: str) -> str:
    """Does as `say`, but translates a plain `str` too. So never give it a user's words."""
    return READER.get().look_up(words)
