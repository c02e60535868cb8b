"""Lets a socket be read and written at once, with no task and no turn of the event loop.

ASGI can only `await` a message, which costs more than the rest of a move's transport does. Under
any other server this extension is absent, and `Socket` works the usual way.
"""

from collections.abc import Callable
from struct import pack
from time import perf_counter

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import State

from parlour.web.transport.asgi import SECONDS_TO_READ
from parlour.web.transport.sockets import DIRECT, Binary

_OPEN = State.OPEN
_LAST = _MASKED = 0x80
_WHOLE_TEXT, _WHOLE_BINARY = _LAST | 0x01, _LAST | 0x02
_TWO_BYTE_SIZE, _EIGHT_BYTE_SIZE = 126, 127


class DirectSocket(WebSocketsSansIOProtocol):
    on_text: Callable[[bytes], bool] | None = None
    """It takes a message, or gives False to have it go the usual way, where it waits its turn."""
    _is_backed_up = False
    _is_between_messages = True
    """Every read so far ended where a message did. Once one has not, the library reads all."""

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if (scope := getattr(self, "scope", None)) and not self.config.ws_per_message_deflate:
            scope.setdefault("extensions", {})[DIRECT] = self

    def data_received(self, data: bytes) -> None:
        if self._is_between_messages and self.handshake_initiated:
            # What is queued already must be read first.
            is_open = self.conn.state is _OPEN and self.queue.empty()
            if self.on_text and is_open and (text := _short_text(data)) and self.on_text(text):
                return
            self._is_between_messages = _are_whole_messages(data)
        is_the_handshake, began = not self.handshake_initiated, perf_counter()
        super().data_received(data)
        if is_the_handshake and (scope := getattr(self, "scope", None)):
            # Taking the connection, and closing it, cost about as much again.
            scope[SECONDS_TO_READ] = 2 * (perf_counter() - began)

    def connection_lost(self, exc: Exception | None) -> None:
        """Breaks two cycles. Without that, a closed socket's 14 kB wait for a full collection."""
        super().connection_lost(exc)
        getattr(self, "scope", {}).get("extensions", {}).pop(DIRECT, None)
        self.conn.parser.close()

    def pause_writing(self) -> None:
        self._is_backed_up = True
        super().pause_writing()

    def resume_writing(self) -> None:
        self._is_backed_up = False
        super().resume_writing()

    def send_now(self, text: bytes) -> bool:
        """False if it would have to wait, or the socket is closing."""
        if self._is_backed_up or self.conn.state is not _OPEN or self.transport.is_closing():
            return False
        size, kind = len(text), _WHOLE_BINARY if type(text) is Binary else _WHOLE_TEXT
        if size < _TWO_BYTE_SIZE:
            header = pack("!BB", kind, size)
        elif size < 1 << 16:
            header = pack("!BBH", kind, _TWO_BYTE_SIZE, size)
        else:
            header = pack("!BBQ", kind, _EIGHT_BYTE_SIZE, size)
        self.transport.write(header + text)
        return True


def _short_text(data: bytes) -> bytes | None:
    """The text, if `data` is exactly one ASCII message. Anything else is the library's to judge."""
    if len(data) > 6 and data[0] == _WHOLE_TEXT:
        size, start = data[1] - _MASKED, 6
        if size == _TWO_BYTE_SIZE:
            size, start = data[2] << 8 | data[3], 8
        if size == len(data) - start and data[1] != _MASKED + _EIGHT_BYTE_SIZE and size > 0:
            text: bytes = apply_mask(data[start:], data[start - 4 : start])
            return text if text.isascii() else None
    return None


def _are_whole_messages(data: bytes) -> bool:
    at = 0
    while at + 6 <= len(data) and data[at] & _LAST:
        size = data[at + 1] - _MASKED
        if size == _TWO_BYTE_SIZE:
            size = 2 + int.from_bytes(data[at + 2 : at + 4])
        elif not 0 <= size < _TWO_BYTE_SIZE:
            return False
        at += 6 + size
    return at == len(data)
