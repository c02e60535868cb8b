"""The forms in which views and events leave the engine."""

from datetime import datetime
from fractions import Fraction
from typing import Any

import msgspec


def for_display(value: object) -> float:
    """Lets a view or an event hold a `Fraction`, which JSON lacks."""
    if isinstance(value, Fraction):
        return float(value)
    raise TypeError(f"A view or an event cannot hold {type(value).__name__}.")


def as_plain_data(shown: object) -> Any:
    return msgspec.to_builtins(shown, builtin_types=(datetime,), enc_hook=for_display)


as_json = msgspec.json.Encoder(enc_hook=for_display).encode
