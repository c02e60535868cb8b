"""A TCP relay on loopback: a load balancer with no stickiness, and a cable that can be cut."""

import asyncio
import random
from collections.abc import Callable, Sequence
from contextlib import suppress


class Relay:
    def __init__(self, ports: Callable[[], Sequence[int]]) -> None:
        """Each new connection goes to any one of `ports`."""
        self._ports = ports
        self._ends: set[asyncio.StreamWriter] = set()
        self._losing_replies = False

    async def start(self) -> None:
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.port: int = self._server.sockets[0].getsockname()[1]

    async def cut(self, seconds: float) -> None:
        """For `seconds`, requests arrive and their replies do not. Then every connection breaks."""
        self._losing_replies = True
        await asyncio.sleep(seconds)
        self._break_all()
        self._losing_replies = False

    def close(self) -> None:
        self._server.close()
        self._break_all()

    def _break_all(self) -> None:
        for end in self._ends:
            end.transport.abort()

    async def _connect(self, asked: asyncio.StreamReader, caller: asyncio.StreamWriter) -> None:
        ends = [caller]
        try:
            with suppress(OSError):
                if ports := self._ports():
                    told, callee = await asyncio.open_connection("127.0.0.1", random.choice(ports))
                    ends.append(callee)
                    self._ends.update(ends)
                    await asyncio.gather(
                        self._carry(asked, callee, replies=False),
                        self._carry(told, caller, replies=True),
                    )
        finally:
            self._ends.difference_update(ends)
            for end in ends:
                end.close()

    async def _carry(
        self, source: asyncio.StreamReader, target: asyncio.StreamWriter, replies: bool
    ) -> None:
        with suppress(OSError):
            while (data := await source.read(65_536)) and not target.is_closing():
                if not (replies and self._losing_replies):
                    target.write(data)
                    await target.drain()
        target.close()
