"""What a host can set under `[escape]`."""

from typing import Annotated

from msgspec import Meta, Struct


class EscapeSettings(Struct, frozen=True, forbid_unknown_fields=True):
    storage_mb: Annotated[int, Meta(ge=0, le=5000)] = 1000
    """Room for the files of every event and draft together. 0 takes no new ones."""
