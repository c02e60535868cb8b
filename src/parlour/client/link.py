"""The wire: requests that are sent until they are answered, and sockets."""

import logging
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from typing import Any

import httpx
import msgspec
from websockets.sync.client import ClientConnection, connect

_log = logging.getLogger("parlour.client")

_TRY_AGAIN = (429, 502, 503, 504)
_ANSWER_SECONDS = 15
_LARGEST_MESSAGE = 64 * 2**20


class Refused(Exception):
    """The server said no. It has an HTTP `status`, a stable `code`, and a `detail` for people."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(status, code, detail)
        self.status, self.code, self.detail = status, code, detail

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class Unreachable(Exception):
    """The client ran out of patience. Its last request may or may not have had its effect."""


class Retries:
    """The pauses of one outage. They grow, and vary so that bots do not all return at once."""

    def __init__(self, url: str, patience: float) -> None:
        self._url, self._patience = url, patience
        self._since: float | None = None
        self._pause = 0.1

    def wait(self, why: object, at_least: float = 0) -> None:
        if self._since is None:
            self._since = time.monotonic()
            _log.warning("Waiting for %s: %s", self._url, why)
        left = self._since + self._patience - time.monotonic()
        if left <= at_least:
            raise Unreachable(f"Gave up on {self._url}, with {self._patience:g} s allowed: {why}")
        time.sleep(min(max(self._pause * random.uniform(0.5, 1), at_least), left))
        self._pause = min(self._pause * 2, 2)


class Link:
    def __init__(self, url: str, token: str | None, patience: float) -> None:
        self.url, self.token, self._patience = url.strip().rstrip("/"), token, patience
        try:
            self._base = httpx.URL(self.url)
        except httpx.InvalidURL as error:
            raise ValueError(f"{url!r} is not a server's address: {error}") from None
        if self._base.scheme not in ("http", "https") or not self._base.host:
            raise ValueError(f"A server's address starts with http:// or https://, unlike {url!r}.")
        if token is not None and not (token.isascii() and token.isprintable() and token):
            raise ValueError("That is not a token. Copy it again, whole and alone.")
        self._may_use_proxy = not _is_this_machine(self._base.host)
        self.http = httpx.Client(timeout=_ANSWER_SECONDS, trust_env=self._may_use_proxy)

    def retries(self) -> Retries:
        return Retries(self.url, self._patience)

    def ask(self, method: str, path: str, body: object = None) -> Any:
        """The same bytes are sent each time, so whatever has an effect needs a key in `body`."""
        content = None if body is None else msgspec.json.encode(body)
        headers = {"content-type": "application/json"}
        if self.token is not None:
            headers["authorization"] = f"Bearer {self.token}"
        retries = self.retries()
        while True:
            try:
                reply = self.http.request(method, self.url + path, content=content, headers=headers)
            except httpx.TransportError as error:
                retries.wait(repr(error))
                continue
            if reply.status_code not in _TRY_AGAIN:
                return _read(reply)
            after = reply.headers.get("retry-after", "")
            retries.wait(_refusal_in(reply), int(after) if after.isdecimal() else 0)

    @contextmanager
    def socket(self, path: str, after: int | None) -> Iterator[ClientConnection]:
        scheme = self._base.scheme.replace("http", "ws")
        with connect(
            f"{self._base.copy_with(scheme=scheme)}".rstrip("/") + path,
            proxy=self._may_use_proxy or None,
            max_size=_LARGEST_MESSAGE,
            close_timeout=1,
        ) as socket:
            hello = {"type": "hello", "token": self.token, "after": after}
            socket.send(msgspec.json.encode(hello).decode())
            yield socket


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _read(reply: httpx.Response) -> Any:
    if reply.is_success:
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(reply.content or b"null")
    raise _refusal_in(reply)


def _refusal_in(reply: httpx.Response) -> Refused:
    try:
        problem = reply.json()
        return Refused(reply.status_code, problem["code"], problem["detail"])
    except (ValueError, KeyError, TypeError):
        moved = f" It points to {reply.headers['location']}." if reply.has_redirect_location else ""
        detail = f"{reply.url} answered {reply.status_code}, and not as Parlour does.{moved}"
        return Refused(reply.status_code, "not_parlour", detail)
