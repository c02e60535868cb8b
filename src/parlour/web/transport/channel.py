"""One WebSocket, on bare ASGI: a framework's route costs too much for each move."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from parlour.engine import as_json
from parlour.hall.accounts.players import token_hash
from parlour.hall.errors import Refused
from parlour.hall.time import SECOND, to_datetime
from parlour.store.players import Player
from parlour.web.site.problems import as_refusal
from parlour.web.site.shared import Site
from parlour.web.transport.asgi import Receive, Scope, Send, address_of, root_of

DIRECT = "parlour.direct"
MOST_BEHIND = 1000
MOST_BYTES_BEHIND = 8 * 2**20
PULSE_SECONDS = 5
REFUSED = 1008
TRY_AGAIN_LATER = 1013

Outgoing = bytes | Callable[[], bytes | None]
"""JSON, or a function that makes it when its turn comes. That may decide to send nothing."""


class Binary(bytes):
    """A message that is not text."""


class Closed(Exception):
    """The client has gone."""


class Channel:
    def __init__(self, site: Site, scope: Scope, receive: Receive, send: Send) -> None:
        self.site, self.scope, self.root = site, scope, root_of(scope)
        self._receive, self._send = receive, send
        self._direct = (scope.get("extensions") or {}).get(DIRECT)
        self._outbox: deque[Outgoing] = deque()
        self._bytes_waiting = 0
        self._next_pulse: asyncio.TimerHandle | None = None
        self._writer: asyncio.Task[None] | None = None
        self._life = asyncio.timeout(None)
        self._closed = False
        self._code = TRY_AGAIN_LATER
        self.in_crowd = False
        """It only watches, so its messages give way to other work."""

    async def identify(self, token: str | None = None) -> Player | None:
        """Who is at the other end. The socket ends if their token is later revoked."""
        site = self.site
        player = await site.identify(self.scope, token)
        token = token or site.token_in(self.scope)
        if player and token and (site.sign_in is None or await site.hall.players.by_token(token)):
            site.token_sockets[self] = token_hash(token)
        return player

    def asks_for(self, flag: bytes) -> bool:
        """Flags are in the URL, where a server that does not know them takes no notice."""
        return flag in self.scope.get("query_string", b"").split(b"&")

    def start_again(self) -> None:
        """Sends what is waiting, and closes the socket so that the client connects again."""
        self._interrupt(TRY_AGAIN_LATER)

    def end(self, refusal: Refused) -> None:
        """Says why, and closes the socket."""
        self.post_error(refusal)
        self._interrupt(_close_code(refusal))

    def _interrupt(self, code: int) -> None:
        if not self._closed:
            self._closed, self._code = True, code
            self._life.reschedule(0)

    async def receive(self) -> str | bytes:
        message = await self._receive()
        if message["type"] != "websocket.receive":
            raise Closed
        data: str | bytes = message.get("text") or message.get("bytes") or ""
        return data

    async def listen(self, on_message: Callable[[str | bytes], None]) -> None:
        """Passes on every later message. It ends by raising `Closed`."""

        def deliver(data: str | bytes) -> None:
            try:
                if not self._closed:
                    on_message(data)
            except Exception as error:
                self.end(as_refusal(error))

        if self._direct:
            self._direct.on_text = deliver
        try:
            while True:
                deliver(await self.receive())
        finally:
            if self._direct:
                self._direct.on_text = None

    async def wait_until_closed(self) -> None:
        """For a socket that only talks. It ends by raising `Closed`."""
        while True:
            await self.receive()

    @property
    def backlog(self) -> int:
        return len(self._outbox)

    def post(self, outgoing: Outgoing) -> None:
        """Never blocks. A client that falls too far behind is closed, and may connect again."""
        if self._closed:
            return
        outbox = self._outbox
        if not outbox:
            self.site.socket_writer.call(self._flush, self.in_crowd)
        elif len(outbox) >= MOST_BEHIND or self._bytes_behind() > MOST_BYTES_BEHIND:
            self._drop_outbox()
            self.start_again()
            return
        if type(outgoing) is bytes:
            self._bytes_waiting += len(outgoing)
        outbox.append(outgoing)

    def settle(self, waiting: Outgoing, text: bytes) -> None:
        """Puts text, or with none nothing, in the place of a function that has not had its turn."""
        with suppress(ValueError):
            self._outbox[self._outbox.index(waiting)] = text
            self._bytes_waiting += len(text)

    def post_error(self, refusal: Refused, key: str | None = None) -> None:
        self.post(_error(refusal, key))

    def _bytes_behind(self) -> int:
        unsent: int = self._direct.transport.get_write_buffer_size() if self._direct else 0
        return self._bytes_waiting + unsent

    def _drop_outbox(self) -> None:
        self._outbox.clear()
        self._bytes_waiting = 0

    def _take(self) -> bytes | None:
        outgoing = self._outbox.popleft()
        if type(outgoing) is not bytes:
            return _made(outgoing)
        self._bytes_waiting -= len(outgoing)
        return outgoing

    def _flush(self) -> None:
        """Writes at once where the server allows it, and leaves the rest to a task."""
        while self._outbox and self._writer is None:
            text = self._take()
            if text and not (self._direct and self._direct.send_now(text)):
                self._writer = asyncio.create_task(self._write(text))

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

    def _post_pulse(self) -> None:
        """Shows that the socket lives, and whether an outage has stopped or moved the clocks."""
        time = self.site.hall.time
        now, downtime = to_datetime(time.wall()), round(time.downtime / SECOND, 1)
        stopped = {"stopped": True} if self.site.outages.clocks_are_stopped else {}
        self.post(as_json({"type": "pulse", "now": now, "downtime": downtime} | stopped))

    def _pulse(self) -> None:
        if not self._outbox:
            self._post_pulse()
        self._next_pulse = asyncio.get_running_loop().call_later(PULSE_SECONDS, self._pulse)

    async def serve(self, handler: Callable[..., Awaitable[None]], *args: Any) -> None:
        """Accepts the socket, and runs `handler`. A refusal that it raises is sent, and ends it."""
        await self._receive()
        await self._send({"type": "websocket.accept"})
        address, open_now = address_of(self.scope), self.site.sockets_by_address
        open_now[address] += 1
        code = 1000
        try:
            async with self._life:
                self._admit(open_now[address])
                if self.asks_for(b"pulse"):
                    self.site.outages.add(self._post_pulse)
                    self._pulse()
                await handler(self, *args)
        except Closed:
            self._drop_outbox()
        except TimeoutError:
            code = self._code
        except Exception as error:
            refusal = as_refusal(error)
            self._outbox.append(_error(refusal, None))
            code = _close_code(refusal)
        finally:
            if self._next_pulse is not None:
                self._next_pulse.cancel()
                self.site.outages.discard(self._post_pulse)
            self.site.token_sockets.pop(self, None)
            open_now[address] -= 1
            if not open_now[address]:
                del open_now[address]
            await self._close(code)

    def _admit(self, open_from_here: int) -> None:
        settings = self.site.settings
        if open_from_here > settings.sockets_per_address and not settings.unlimited:
            detail = f"One address may have {settings.sockets_per_address:,} sockets open."
            raise Refused(429, "too_many_sockets", detail, retry_after=5)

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
            self._direct.transport.abort()  # Or it would keep what is unsent.


def _made(outgoing: Outgoing) -> bytes | None:
    try:
        return outgoing() if callable(outgoing) else outgoing
    except Exception as error:
        return _error(as_refusal(error), None)


def _close_code(refusal: Refused) -> int:
    return TRY_AGAIN_LATER if refusal.status in (429, 503) else REFUSED


def _error(refusal: Refused, key: str | None) -> bytes:
    message = {"type": "error", "key": key, "code": refusal.code, "detail": refusal.detail}
    wait = {} if refusal.retry_after is None else {"retry_after": refusal.retry_after}
    return as_json(message | wait)
