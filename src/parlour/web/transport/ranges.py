"""Reads a request's `Range`. Safari plays no sound from a server that ignores it."""

import re
from typing import NamedTuple

from parlour.web.site.page_request import PageRequest

ACCEPTS_RANGES = {"accept-ranges": "bytes"}

_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII)


class RangeReply(NamedTuple):
    """The bytes to send, and the status and headers that go with them."""

    status: int
    start: int
    end: int
    headers: dict[str, str]


def part_asked(request: PageRequest, size: int) -> RangeReply:
    """Works out which bytes to send. Several ranges, or a senseless one, get the whole file."""
    asked = _RANGE.fullmatch(request.headers.get("range", ""))
    first, last = asked.groups() if asked else ("", "")
    if not (first or last) or (first and last and int(first) > int(last)):
        return RangeReply(200, 0, size, {**ACCEPTS_RANGES})
    start = int(first) if first else max(size - int(last), 0)
    end = min(int(last) + 1, size) if first and last else size
    if start >= end:
        return RangeReply(416, 0, 0, {"content-range": f"bytes */{size}"})
    sent = f"bytes {start}-{end - 1}/{size}"
    return RangeReply(206, start, end, {**ACCEPTS_RANGES, "content-range": sent})
