"""Answers that are files, not pages."""

import re
from collections.abc import Iterable
from typing import Any

from litestar import Response
from litestar.response import Stream

from parlour.games.escape.files import File
from parlour.games.escape.web.events import events_of
from parlour.plugin import Refused
from parlour.plugin.web import Request

_RANGE = re.compile(r"bytes=(\d{0,12})-(\d{0,12})", re.ASCII)


def download(name: str, media_type: str, content: bytes) -> Response[bytes]:
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media_type, headers=headers)


def one_of(request: Request, owner: str, allowed: Iterable[File], digest: str) -> Response[Any]:
    """A scenario's file. One that is not `allowed` is as good as none."""
    if (file := next((each for each in allowed if each.digest == digest), None)) is None:
        raise Refused(404, "no_such_file", "There is no such file here.")
    headers = {
        "accept-ranges": "bytes",
        "cache-control": "private, max-age=86400",
        "cross-origin-resource-policy": "same-origin",
    }
    if file.kind == "PDF":  # It can hold scripts, so it is not opened as a page of this site.
        headers["content-disposition"] = f'attachment; filename="puzzle-{digest[:6]}.pdf"'
    start, end, status = 0, file.size, 200
    # Safari plays no sound from a server that ignores ranges.
    if (asked := _RANGE.fullmatch(request.headers.get("range", ""))) and any(asked.groups()):
        first, last = asked.groups()
        start = int(first) if first else max(end - int(last), 0)
        end, status = min(int(last) + 1, end) if first and last else end, 206
        if start >= end:
            return Response(b"", status_code=416, headers={"content-range": f"bytes */{file.size}"})
        headers["content-range"] = f"bytes {start}-{end - 1}/{file.size}"
    headers["content-length"] = str(end - start)
    pieces = events_of(request.server).files.read(owner, file, start, end)
    return Stream(pieces, media_type=file.type, status_code=status, headers=headers)
