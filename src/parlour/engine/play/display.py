"""The forms in which views and events leave the engine."""

import sys
from collections import deque
from collections.abc import ItemsView, KeysView, ValuesView
from datetime import datetime
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import msgspec


class CannotShow(TypeError):
    """Its message names only a type, so it may be logged."""


def for_display(value: object) -> object:
    """Stands in for what JSON lacks, in a view, an event or a wait's `data`."""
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


def as_sent(value: object) -> Any:
    """Gives a value as a client would read it from the JSON."""
    return msgspec.json.decode(as_json(value))
