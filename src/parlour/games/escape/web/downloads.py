"""Answers that are files, not pages."""

from collections.abc import Iterable
from typing import Any

from litestar import Response

from parlour.plugin import File, Refused
from parlour.plugin.web import Request


def download(name: str, media_type: str, content: bytes) -> Response[bytes]:
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media_type, headers=headers)


def one_of(request: Request, allowed: Iterable[File], digest: str) -> Response[Any]:
    """A scenario's file. One that is not `allowed` is as good as none."""
    if (file := next((each for each in allowed if each.digest == digest), None)) is None:
        raise Refused(404, "no_such_file", "There is no such file here.")
    return request.send_file(file)
