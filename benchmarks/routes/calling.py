"""A `Call` is one request or one socket. A `Line` makes calls from one loopback address."""

import asyncio
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

LARGEST_BODY = 64 * 1024
LONGEST_KEY = 128
_PARAMETER = re.compile(r"\{\w+\}|\(\[\^/\]\+\)")
_TAKES_JSON = re.compile(r"/api/|/game$|/player/")
_BOUNDARY = "a-boundary-that-no-file-has"


@dataclass
class Call:
    ids: Sequence[str] = ()
    """These fill the route's parameters, in order."""
    by: str | None = None
    """The caller's token."""
    fields: dict[str, Any] = field(default_factory=dict)
    """They are sent as JSON or as a form, whichever the route takes, or in a socket's hello."""
    query: dict[str, Any] = field(default_factory=dict)
    body: bytes | None = None
    """It is sent in place of the fields."""
    kind: str = "application/octet-stream"
    route: str = ""
    """By default, the route that is being measured."""
    is_largest: bool = False
    """Whether the fields are padded to the largest body, and the reply is asked for compressed."""
    then: Sequence[dict[str, Any]] = ()
    """The messages that a socket sends all at once after its hello. Each awaits one answer."""
    stays: bool = False
    """Whether a socket stays open, and goes on reading."""
    hangs_up: bool = False
    """Whether the caller leaves without waiting for the reply."""


class Reply(NamedTuple):
    status: int
    """It is 101 for a socket that was answered, and 0 where the caller or the server hung up."""
    headers: dict[str, str] = {}
    body: bytes = b""


def upload(name: str, data: bytes, /, **fields: str) -> dict[str, Any]:
    """Gives the `body` and `kind` of a form with a file."""
    start = f"--{_BOUNDARY}\r\ncontent-disposition: form-data; name="
    texts = "".join(f'{start}"{each}"\r\n\r\n{value}\r\n' for each, value in fields.items())
    head = f'{texts}{start}"file"; filename="{name}"\r\n\r\n'
    body = head.encode() + data + f"\r\n--{_BOUNDARY}--\r\n".encode()
    return {"body": body, "kind": f"multipart/form-data; boundary={_BOUNDARY}"}


def _body_of(call: Call, path: str) -> tuple[bytes, str]:
    if call.body is not None:
        return call.body, call.kind
    if _TAKES_JSON.match(path):
        text = json.dumps(call.fields, separators=(",", ":"))
        return text.encode().ljust(LARGEST_BODY * call.is_largest), "application/json"
    text = urlencode(call.fields, doseq=True)
    if call.is_largest:  # Escapes are what costs most to read.
        text += "&padding=" + "%2F" * ((LARGEST_BODY - len(text) - 9) // 3)
    return text.encode(), "application/x-www-form-urlencoded"


class Line:
    """It speaks HTTP on a bare socket, so that the load takes little of its core."""

    def __init__(self, port: int, address: str) -> None:
        self._port, self._address = port, address
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._readers: list[asyncio.Task[None]] = []

    async def make(self, call: Call) -> Reply:
        method, pattern = call.route.split()
        ids = iter(call.ids)
        path = _PARAMETER.sub(lambda _: next(ids), pattern)
        target = f"{path}?{urlencode(call.query)}" if call.query else path
        headers = {"authorization": f"Bearer {call.by}"} if call.by else {}
        if method == "SOCKET":
            return await self._listen(call, target, headers)
        body = b""
        if method == "POST":
            body, headers["content-type"] = _body_of(call, path)
        headers |= {"host": "127.0.0.1", "content-length": str(len(body))}
        headers |= {"accept-encoding": "gzip"} if call.is_largest else {}
        head = "\r\n".join([f"{method} {target} HTTP/1.1", *map(": ".join, headers.items())])
        try:
            reply = await self._exchange(f"{head}\r\n\r\n".encode(), body, call.hangs_up)
        except (ConnectionError, asyncio.IncompleteReadError):
            reply = Reply(0)
        if not reply.status or reply.headers.get("connection") == "close":
            self._hang_up()
        return reply

    async def _exchange(self, head: bytes, body: bytes, hangs_up: bool) -> Reply:
        if self._streams is None or self._streams[0].at_eof():
            self._hang_up()
            self._streams = await asyncio.open_connection(
                "127.0.0.1", self._port, local_addr=(self._address, 0)
            )
        reader, writer = self._streams
        writer.writelines([head, body])
        if hangs_up:
            await asyncio.sleep(0.01)  # By now the server has begun.
            return Reply(0)
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, _, value in (x.partition(": ") for x in lines)}
        parts = [await reader.readexactly(int(headers.get("content-length", 0)))]
        while "transfer-encoding" in headers and (len(parts) == 1 or parts[-1]):
            parts.append((await reader.readexactly(int(await reader.readline(), 16) + 2))[:-2])
        return Reply(int(first.split()[1]), headers, b"".join(parts))

    async def _listen(self, call: Call, target: str, headers: dict[str, str]) -> Reply:
        try:
            socket = await connect(
                f"ws://127.0.0.1:{self._port}{target}",
                additional_headers=headers,
                local_addr=(self._address, 0),
                proxy=None,
                compression=None,
                max_size=None,
                open_timeout=None,
                ping_interval=None,
            )
        except InvalidStatus as refusal:
            return Reply(refusal.response.status_code)
        is_kept = False
        try:
            if call.fields:
                await socket.send(json.dumps({"type": "hello", "token": call.by, **call.fields}))
            first = await socket.recv(decode=False)
            for message in call.then:
                await socket.send(json.dumps(message))
            for _ in call.then:
                await socket.recv(decode=False)
            if is_kept := call.stays:
                self._readers.append(asyncio.create_task(_read_on(socket)))
            return Reply(403 if first.startswith(b'{"type":"error"') else 101, body=first)
        except ConnectionClosed:
            return Reply(0)
        finally:
            if not is_kept:
                socket.transport.abort()

    def _hang_up(self) -> None:
        if self._streams:
            self._streams[1].transport.abort()
        self._streams = None

    def close(self) -> None:
        self._hang_up()
        for reader in self._readers:
            reader.cancel()


async def _read_on(socket: ClientConnection) -> None:
    try:
        with suppress(ConnectionClosed):
            while True:
                await socket.recv(decode=False)
    finally:
        socket.transport.abort()
