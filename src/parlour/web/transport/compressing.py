"""Compresses pages and static files, where their size can give no secret away."""

import asyncio
import gzip
import re
from functools import lru_cache

from parlour.web.transport.asgi import AsgiMessage, Scope, Send, header

_TEXTS = (b"text/html", b"text/css", b"text/javascript", b"image/svg+xml")
_SMALLEST, _LARGEST = 500, 4 * 2**20
_LONG = 100_000
"""A text of this many bytes takes milliseconds, so it is compressed off the loop."""
_TAKES_GZIP = re.compile(r"(^|,)\s*gzip\s*(,|$|;\s*q=(?!0(\.0*)?\s*(,|$)))", re.IGNORECASE)


def compressing(scope: Scope, send: Send) -> Send:
    """Gives a `send` that holds back the head of a text until its body is known."""
    if scope["method"] not in ("GET", "HEAD"):  # The reply to a form may hold a new token.
        return send
    head: AsgiMessage | None = None

    async def send_compressed(message: AsgiMessage) -> None:
        nonlocal head
        if message["type"] == "http.response.start" and _is_text(message):
            head = message
            return
        if head is not None:
            start, head = head, None
            start["headers"] = [*start["headers"], (b"vary", b"accept-encoding")]
            if not message.get("more_body") and _is_wanted(scope, start, message):
                await _compress(start, message)
            await send(start)
        await send(message)

    return send_compressed


def _is_text(start: AsgiMessage) -> bool:
    kind = start["status"] == 200 and dict(start.get("headers", ())).get(b"content-type")
    return bool(kind and kind.startswith(_TEXTS) and not header(start, b"content-encoding"))


def _is_wanted(scope: Scope, start: AsgiMessage, body: AsgiMessage) -> bool:
    # Another site could have a browser ask again and again, with guesses at a secret in the
    # URL, while someone on the network watches the sizes. That attack is called BREACH.
    is_led_here = header(scope, b"sec-fetch-site") in ("cross-site", "same-site")
    is_personal = header(scope, b"cookie") or header(scope, b"authorization")
    return (
        _SMALLEST <= len(body.get("body", b"")) <= _LARGEST
        and _TAKES_GZIP.search(header(scope, b"accept-encoding") or "") is not None
        and not (is_led_here and is_personal)
    )


async def _compress(start: AsgiMessage, body: AsgiMessage) -> None:
    is_a_file = header(start, b"etag") is not None
    pack, data = _gzipped_file if is_a_file else _gzipped, bytes(body["body"])
    body["body"] = pack(data) if len(data) < _LONG else await asyncio.to_thread(pack, data)
    start["headers"] = [
        *(each for each in start["headers"] if each[0] != b"content-length"),
        (b"content-encoding", b"gzip"),
        (b"content-length", b"%d" % len(body["body"])),
    ]


def _gzipped(data: bytes) -> bytes:
    return gzip.compress(data, 5, mtime=0)


_gzipped_file = lru_cache(128)(_gzipped)
