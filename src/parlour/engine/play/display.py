"""The forms in which views and events leave the engine."""

import sys
from collections import deque
from collections.abc import ItemsView, KeysView, Sequence, ValuesView
from datetime import datetime
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import msgspec

from parlour.engine.rules.text import READER, Text, loaded, saved


class CannotShow(TypeError):
    """Its message names only a type, so it may be logged."""


def for_display(value: object) -> object:
    """Stands in for what JSON lacks, in a view, an event or a wait's `data`."""
    if type(value) is Text:
        return READER.get().say(value)
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, deque | range | KeysView | ValuesView | ItemsView):
        return list(value)
    kind = type(value)
    if isinstance(value, tuple | frozenset):  # msgspec takes these itself, unless they are keys.
        raise CannotShow(f"A dict in a view or an event cannot have keys of {kind.__name__}.")
    is_pythons = kind.__module__.partition(".")[0] in sys.stdlib_module_names
    if kind is SimpleNamespace or (
        hasattr(value, "__dict__") and not is_pythons and not callable(value)
    ):
        # A card that is a class of its own often has nothing but its name.
        return {name: each for name, each in vars(value).items() if name[0] != "_"} or kind.__name__
    raise CannotShow(f"A view or an event cannot hold {kind.__name__}.")


def as_plain_data(shown: object) -> Any:
    return msgspec.to_builtins(shown, builtin_types=(datetime,), enc_hook=for_display)


as_json = msgspec.json.Encoder(enc_hook=for_display).encode
"""`as_json(value)` returns JSON bytes, encoded as views are."""


def _untranslated(value: object) -> object:
    return str(value) if type(value) is Text else for_display(value)


as_original_json = msgspec.json.Encoder(enc_hook=_untranslated).encode
"""As `as_json`, with the original words whoever is reading."""


def with_texts_apart(shown: object, texts: list[Any]) -> Any:
    """Gives plain data to store, in the original words. Each `Text` in it is added to `texts`."""

    def set_apart(value: object) -> object:
        if type(value) is Text and (node := saved(value)) not in texts:
            texts.append(node)
        return _untranslated(value)

    return msgspec.to_builtins(shown, builtin_types=(datetime,), enc_hook=set_apart)


def retold(plain: Any, texts: Sequence[Any]) -> Any:
    """Translates, for the present reader, the texts that were set apart from some plain data."""
    if not texts or (reader := READER.get()).language is None:
        return plain
    said = {str(text): reader.say(text) for text in map(loaded, texts)}

    def told(value: Any) -> Any:
        if type(value) is dict:
            return {name: each if name == "type" else told(each) for name, each in value.items()}
        if type(value) in (list, tuple):
            return [*map(told, value)]
        return said.get(value, value) if type(value) is str else value

    return told(plain)


def as_sent(value: object) -> Any:
    """Gives a value as a client would read it from the JSON."""
    return msgspec.json.decode(as_json(value))
