"""What a page is sent in place of a whole message: the parts that differ from its last one.

`static/changes.js` reads it. A frame is the time, then a plan, then the new parts. The plan says
how to deal old and new parts together, for the JSON and for the HTML.
"""

import zlib
from itertools import compress, count
from struct import pack
from typing import Any, NamedTuple

from parlour.engine.display import as_json

_WINDOW = 2**15
_serials = count(1)


class Changes(NamedTuple):
    plan: list[int]
    """In threes: old parts to step over, perhaps backwards; old ones to keep; new ones to add."""
    added: list[str]
    dropped: list[str]


def changes(old: list[str], new: list[str]) -> Changes:
    """Takes time in proportion to the two lengths, and does not look for the shortest answer."""
    places = dict(zip(old, range(len(old)), strict=True))
    ended: list[str | None] = [*old, None]
    runs: list[tuple[int, int, int]] = []
    added: list[str] = []
    start = at = adding = 0
    for part in new:
        if part == ended[at] and not adding:
            at += 1
            continue
        # A part that comes many times is most likely the one after those that were replaced.
        is_next = at + adding < len(old) and part == old[at + adding]
        place = at + adding if is_next else places.get(part)
        if place is None:
            added.append(part)
            adding += 1
        else:
            runs.append((start, at, adding))
            start, at, adding = place, place + 1, 0
    runs.append((start, at, adding))

    plan: list[int] = []
    is_dropped, at = bytearray(b"\1" * len(old)), 0
    for start, end, adding in runs:
        plan += start - at, end - start, adding
        is_dropped[start:end], at = bytes(end - start), end
    return Changes(plan, added, list(compress(old, is_dropped)))


class Parts:
    """A message with HTML, cut up. With no message, it is what a new socket has had."""

    def __init__(self, message: dict[str, Any] | None = None) -> None:
        self._serial = 0
        self._json: list[str] = []
        self._html: list[str] = []
        if message is not None:
            self._serial = next(_serials)
            self._json = as_json(message | {"html": None}).decode().split("},")
            self._html = message["html"].split("\n")
        self._after: dict[int, bytes] = {}
        """For the pages that go from one same message to this one, as spectators do."""

    def frame(self, old: "Parts", now: int) -> bytes:
        if old._serial not in self._after:
            json, html = changes(old._json, self._json), changes(old._html, self._html)
            plan = _deflated(as_json([json.plan, html.plan]), b"")
            # New parts are much like those they replace. No part that stays is let in, or a
            # stranger could try texts against a secret in it, and watch the size.
            dropped = _text(json.dropped, html.dropped)[-_WINDOW:]
            added = _deflated(_text(json.added, html.added), dropped)
            self._after[old._serial] = pack("!I", len(plan)) + plan + added
        return pack("!q", now) + self._after[old._serial]


def _text(json: list[str], html: list[str]) -> bytes:
    return "\n".join(["},".join(json), *html]).encode()


def _deflated(data: bytes, known: bytes) -> bytes:
    deflater = zlib.compressobj(4, wbits=-zlib.MAX_WBITS, memLevel=6, zdict=known)
    return deflater.compress(data) + deflater.flush()


class Drawing:
    """A table as one visitor sees it: an update's message, and the HTML that goes with it."""

    def __init__(self, message: dict[str, Any], drawn: dict[str, Any]) -> None:
        self._message, self._drawn = message, drawn
        self._parts: dict[bool, Parts] = {}

    def whole(self, is_news: bool) -> dict[str, Any]:
        """An update, or with no news, word that someone came or went."""
        return (self._message if is_news else {"type": "presence"}) | self._drawn

    def parts(self, is_news: bool) -> Parts:
        if is_news not in self._parts:
            self._parts[is_news] = Parts(self.whole(is_news))
        return self._parts[is_news]
