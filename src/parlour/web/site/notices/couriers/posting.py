"""Posts to a service over HTTP, and turns its answer into what the hall expects of a courier."""

import re
from base64 import b64encode
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from parlour.hall.notices.letters import Rejected, TryAgain


class Poster:
    def __init__(self) -> None:
        self._tls = httpx.create_ssl_context()

    async def post(self, url: str, headers: dict[str, str], body: bytes) -> int:
        """Returns the status, or raises `TryAgain`. It follows no redirect and reads no body."""
        request = httpx.Request(
            "POST", url, headers={"user-agent": "Parlour", **headers}, content=body
        )
        if request.url.userinfo:
            login = f"{request.url.username}:{request.url.password}".encode()
            request.headers["authorization"] = f"Basic {b64encode(login).decode()}"
        # A client would log the URL, which is a secret. A bare transport does not.
        async with httpx.AsyncHTTPTransport(verify=self._tls) as transport:
            reply = await transport.handle_async_request(request)
            await reply.aclose()
        if (status := reply.status_code) in (408, 429) or status >= 500:
            raise TryAgain(f"HTTP {status}", _seconds_in(reply.headers.get("retry-after", "")))
        return status


def require_success(status: int) -> None:
    if not 200 <= status < 300:
        raise Rejected(f"HTTP {status}")


def _seconds_in(retry_after: str) -> float:
    if re.fullmatch(r"\d+(\.\d+)?", retry_after, re.ASCII):
        return float(retry_after)
    try:
        when = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    return max((when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)
