"""`Socket` is one open WebSocket. It uses bare ASGI, as a framework costs too much for a move."""

import asyncio
import inspect
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import Any

from parlour.engine import READER, Reader, Runaway, as_json, reading, watchdog
from parlour.hall.accounts.players import token_hash
from parlour.hall.errors import BrokenPlugin, Forbidden, Refused, words_of
from parlour.hall.meter.visits import VISIT, Visit, start_unmetered
from parlour.store.players import Player
from parlour.web.site.problems import as_refusal
from parlour.web.site.serving_plugins import Server
from parlour.web.site.shared import Site
from parlour.web.transport.asgi import Receive, Scope, Send, address_of, root_of
from parlour.web.transport.socket_writer import SocketWriter

DIRECT = "parlour.direct"
MOST_BEHIND = 1000
MOST_BYTES_BEHIND = 8 * 2**20
REFUSED = 1008
TRY_AGAIN_LATER = 1013

Outgoing = bytes | Callable[[], bytes | None]
"""A message in an outbox: JSON, or a function that makes JSON or None when its turn comes."""


class Binary(bytes):
    """A message that is sent as a binary frame. Plain `bytes` are sent as text."""


class Closed(Exception):
    """Raised in a socket's handler when the client has gone."""


class Socket:
    """A `Socket` is an open WebSocket, which closes when its handler ends.

    If the handler raises `Refused`, the client is sent an `error` message first. A socket has a
    `root` and an `address`, as a `Request` does.
    """

    site: Site
    """The site that accepted the socket. The sockets of `parlour dev` have none."""
    server: Server
    """The server, as the plugin that handles this socket sees it."""

    def __init__(self, scope: Scope, receive: Receive, send: Send, writer: SocketWriter) -> None:
        self.scope, self.root, self.address = scope, root_of(scope), address_of(scope)
        self._rounds = writer
        self._visit: Visit | None = None
        self._receive, self._send = receive, send
        self._direct = (scope.get("extensions") or {}).get(DIRECT)
        self._outbox: deque[Outgoing] = deque()
        self._bytes_waiting = 0
        self._writer: asyncio.Task[None] | None = None
        self._life = asyncio.timeout(None)
        self._closed = False
        self._code = TRY_AGAIN_LATER
        self.reader = READER.get()
        self.in_crowd = False
        """Whether the client only watches. If so, its messages give way to other work."""

    async def visitor(self, token: str | None = None) -> Player | None:
        """Returns the `Player` at the other end, or `None`. Revoking their token ends it."""
        site = self.site
        player = await site.identify(self.scope, token)
        token = token or site.token_in(self.scope)
        if player and token and (site.sign_in is None or await site.hall.players.by_token(token)):
            site.token_sockets[self] = token_hash(token)
        elif player:
            site.token_sockets[self] = player.id
        return player

    def asks_for(self, flag: bytes) -> bool:
        """Whether the URL's query has this flag. A server ignores flags that it does not know."""
        return flag in self.scope.get("query_string", b"").split(b"&")

    def start_again(self) -> None:
        """Sends what is waiting, and closes the socket so that the client connects again."""
        self._interrupt(TRY_AGAIN_LATER)

    def end(self, refusal: Refused) -> None:
        """Sends the refusal as an `error` message, and closes the socket."""
        self.post_error(refusal)
        self._interrupt(_close_code(refusal))

    def _interrupt(self, code: int) -> None:
        if not self._closed:
            self._closed, self._code = True, code
            self._life.reschedule(0)

    async def receive(self) -> str | bytes:
        """Waits for the next message. When the client goes, it ends the handler by raising."""
        message = await self._receive()
        if message["type"] != "websocket.receive":
            raise Closed
        data: str | bytes = message.get("text") or message.get("bytes") or ""
        return data

    async def listen(self, on_message: Callable[[str | bytes], None]) -> None:
        """Calls a plain function with each message, as `str` or `bytes`, until the client goes.

        It then ends the handler by raising, so clean up in a `with` or a `finally`.
        """
        if inspect.iscoroutinefunction(on_message):
            raise BrokenPlugin("`listen` takes a plain function. To await, loop on `receive`.")

        @watchdog.entry
        def deliver(data: str | bytes) -> None:
            try:
                if not self._closed:
                    on_message(data)
            except (Exception, Runaway) as error:
                self.end(as_refusal(error))

        if self._visit:
            self._visit.brings_moves = True
            if self._direct:
                self._direct.on_text = partial(self._visit.call, deliver)
        try:
            while True:
                deliver(await self.receive())
        finally:
            if self._direct:
                self._direct.on_text = None

    async def wait_until_closed(self) -> None:
        """Ignores what the client sends. When the client goes, it ends the handler by raising."""
        while True:
            await self.receive()

    @property
    def backlog(self) -> int:
        """How many messages have yet to be written. At 1,000, or 8 MB, the client is cut off."""
        return len(self._outbox)

    def post(self, message: Outgoing | dict[str, Any] | list[Any]) -> None:
        """Sends a dict, a list or JSON bytes, and never blocks.

        `message` may also be a function. It is called when its turn comes, and gives bytes, or
        None to send nothing. A client that falls too far behind is closed, and may connect again.
        """
        if self._closed:
            return
        outbox = self._outbox
        if not outbox:
            payer = self._visit.payer if self._visit else None
            self._rounds.call(self._flush, self.in_crowd, payer)
        elif len(outbox) >= MOST_BEHIND or self._bytes_behind() > MOST_BYTES_BEHIND:
            self._drop_outbox()
            self.start_again()
            return
        if type(message) is bytes or not callable(message):
            message = message if type(message) is bytes else as_json(message)
            self._bytes_waiting += len(message)
        outbox.append(message)

    def settle(self, waiting: Outgoing, text: bytes) -> None:
        """Replaces a function that is still in the outbox with `text`. Empty text sends nothing."""
        with suppress(ValueError):
            self._outbox[self._outbox.index(waiting)] = text
            self._bytes_waiting += len(text)

    def post_error(self, refusal: Refused, key: str | None = None) -> None:
        with reading(self.reader):
            self.post(_error(refusal, key))

    def read_as(self, reader: Reader) -> None:
        """Makes all that this socket is sent for that reader. Call it from the socket's handler."""
        self.reader = reader
        READER.set(reader)

    def _bytes_behind(self) -> int:
        unsent: int = self._direct.transport.get_write_buffer_size() if self._direct else 0
        return self._bytes_waiting + unsent

    def _drop_outbox(self) -> None:
        self._outbox.clear()
        self._bytes_waiting = 0

    @watchdog.entry
    def _take(self) -> bytes | None:
        outgoing = self._outbox.popleft()
        if type(outgoing) is bytes:
            self._bytes_waiting -= len(outgoing)
            return outgoing
        token = READER.set(self.reader)  # This may run in any task.
        try:
            return outgoing()  # type: ignore[operator]
        except (Exception, Runaway) as error:
            # The client has lost its right to follow, or each drawing would hold up the server.
            if isinstance(error, Forbidden | Runaway):
                self._interrupt(REFUSED)
            return _error(as_refusal(error), None)
        finally:
            READER.reset(token)

    def _flush(self) -> None:
        """Writes at once where the server allows it, and leaves the rest to a task."""
        while self._outbox and self._writer is None:
            text = self._take()
            if text and not (self._direct and self._direct.send_now(text)):
                start = self._visit.start if self._visit else start_unmetered
                self._writer = start(self._write(text))

    async def _write(self, text: bytes | None) -> None:
        try:
            while True:
                if type(text) is Binary:
                    await self._send({"type": "websocket.send", "bytes": bytes(text)})
                elif text:
                    await self._send({"type": "websocket.send", "text": text.decode()})
                if not self._outbox:
                    return
                text = self._take()
        except (OSError, RuntimeError):
            self._closed = True  # Servers differ in which they raise for a socket that has gone.
            self._drop_outbox()
        finally:
            self._writer = None

    async def serve(
        self,
        handler: Callable[..., Awaitable[None]],
        *args: Any,
        within: AbstractContextManager[None] | None = None,
    ) -> None:
        """Accepts the socket, and runs `handler`. A refusal that it raises is sent, and ends it."""
        self._visit = VISIT.get()
        await self._receive()
        await self._send({"type": "websocket.accept"})
        code = 1000
        try:
            async with self._life:
                with within or nullcontext():
                    await handler(self, *args)
        except Closed:
            self._drop_outbox()
        except TimeoutError:
            code = self._code
        except (Exception, Runaway) as error:
            refusal = as_refusal(error)
            self._outbox.append(_error(refusal, None))
            code = _close_code(refusal)
        finally:
            await self._close(code)

    async def _close(self, code: int) -> None:
        self._closed = True
        self._flush()
        writer = self._writer
        with suppress(TimeoutError, OSError, RuntimeError):
            async with asyncio.timeout(2):
                if writer is not None:
                    await writer
                await self._send({"type": "websocket.close", "code": code})
                return
        if self._direct:
            self._direct.transport.abort()  # Otherwise the transport keeps its unsent bytes.


def _close_code(refusal: Refused) -> int:
    return TRY_AGAIN_LATER if refusal.status in (429, 503) else REFUSED


def _error(refusal: Refused, key: str | None) -> bytes:
    message = {"type": "error", "key": key, "code": refusal.code, "detail": words_of(refusal)}
    wait = {} if refusal.retry_after is None else {"retry_after": refusal.retry_after}
    return as_json(message | wait)
