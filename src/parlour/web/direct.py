"""Lets a socket be read and written at once, with no task and no turn of the event loop.

ASGI can only `await` a message, which costs more than the rest of a move's transport does. Under
any other server this extension is absent, and `Channel` works the usual way.
"""

from collections.abc import Callable
from struct import pack

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request
from websockets.protocol import State

from parlour.web.channel import DIRECT

_WHOLE_TEXT = 0x81


class DirectSocket(WebSocketsSansIOProtocol):
    on_text: Callable[[str], None] | None = None
    _is_backed_up = False

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if scope := getattr(self, "scope", None):
            scope.setdefault("extensions", {})[DIRECT] = self

    def handle_text(self, event: Frame) -> None:
        # What is queued already must be read first, and broken text is the server's to refuse.
        if self.on_text is not None and event.fin and self.queue.empty():
            try:
                text = str(event.data, "utf-8")
            except UnicodeDecodeError:
                pass
            else:
                self.on_text(text)
                return
        super().handle_text(event)

    def pause_writing(self) -> None:
        self._is_backed_up = True
        super().pause_writing()

    def resume_writing(self) -> None:
        self._is_backed_up = False
        super().resume_writing()

    def send_now(self, text: bytes) -> bool:
        """False if it would have to wait, or the socket is closing."""
        if self._is_backed_up or self.conn.state is not State.OPEN or self.transport.is_closing():
            return False
        if self.conn.extensions:
            return False
        size = len(text)
        if size < 126:
            header = pack("!BB", _WHOLE_TEXT, size)
        elif size < 1 << 16:
            header = pack("!BBH", _WHOLE_TEXT, 126, size)
        else:
            header = pack("!BBQ", _WHOLE_TEXT, 127, size)
        self.transport.write(header + text)
        return True
