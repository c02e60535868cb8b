"""Reads what clients send, strictly and within limits."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import msgspec

from parlour.engine import Text
from parlour.hall.errors import Refused

LARGEST_BODY = 64 * 1024
DEEPEST = 32


def too_large(limit: int = LARGEST_BODY) -> Refused:
    return Refused(
        413, "too_large", Text("That is too large: the limit is {n:,} KiB.", n=limit // 1024)
    )


def malformed(detail: str) -> Refused:
    return Refused(422, "bad_request", detail)


def decode(data: bytes | str, kind: Any) -> Any:
    return reader(kind)(data)


@cache
def reader(kind: Any) -> Callable[[bytes | str], Any]:
    return partial(_read, msgspec.json.Decoder(kind))


def _read(decoder: "msgspec.json.Decoder[Any]", data: bytes | str) -> Any:
    if len(data) > LARGEST_BODY:
        raise too_large()
    try:
        raw = data.encode() if isinstance(data, str) else data
        if raw.count(b"[") + raw.count(b"{") > DEEPEST and _is_deep(msgspec.json.decode(raw)):
            raise RecursionError
        value = decoder.decode(raw)
    except RecursionError:
        raise malformed(f"JSON may be nested at most {DEEPEST} deep.") from None
    except UnicodeError:
        raise malformed("The JSON is not valid UTF-8.") from None
    except msgspec.DecodeError as error:
        raise malformed(f"{str(error)[:300]}.") from None
    return value


def _is_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST):
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
        ]
    return any(isinstance(node, dict | list) for node in level)
