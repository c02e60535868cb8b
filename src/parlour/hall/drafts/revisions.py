"""The revision that a save follows: which page sends it, and what that page had shown."""

import hashlib
from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

import msgspec
from msgspec import Struct

from parlour.hall.errors import Invalid


class Revision(Struct, frozen=True):
    """As text it is "PAGE.COUNT.DIGESTS". The page's script raises the count with each save."""

    page: str
    count: int
    """This tells a save that was held up on the way from one that was sent later."""
    seen: dict[str, str]
    """The digest of each field's value."""

    def __str__(self) -> str:
        return f"{self.page}.{self.count}.{urlencode(self.seen)}"

    @classmethod
    def read(cls, text: str) -> Self:
        try:
            page, count, seen = text.split(".", 2)
            if page.isalnum() and len(page) <= 32 and len(count) < 10 and len(seen) < 10_000:
                return cls(page, int(count), dict(parse_qsl(seen)))
        except ValueError:
            pass
        raise Invalid(
            "bad_revision",
            "This page does not say which revision it shows. Copy your words, and reload it.",
        )


def is_empty(value: Any) -> bool:
    """Whether a value is what a form sends for a field that was never filled in. 0 is not."""
    return value is None or value is False or value in ("", [], (), {})


def digest_of(value: Any) -> str:
    if is_empty(value):
        return ""
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:16]


def digests_of(fields: Mapping[str, Any]) -> dict[str, str]:
    return {name: digest_of(value) for name, value in fields.items() if not is_empty(value)}
