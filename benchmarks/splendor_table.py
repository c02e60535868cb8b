"""Four people at a table of Splendor, who speak to the server as pages or as programs do."""

import asyncio
import json
import random
import time
from contextlib import ExitStack
from typing import Any
from urllib.parse import urlencode

from websockets.asyncio.client import ClientConnection, connect

from tests.page_socket import PAGE_FLAGS, PageReader
from tests.serving import Server

_BROWSER = "User-Agent: Mozilla/5.0\r\nAccept: application/json\r\nAccept-Encoding: gzip, br"


class Seat:
    def __init__(self, socket: ClientConnection, token: str) -> None:
        self.socket, self.token = socket, token
        self.match: dict[str, Any] = {"seq": -1}
        self.bytes = 0
        self.takes_forms = False
        """On its socket. A server that sends whole pages has them posted."""
        self._read = PageReader()

    async def reach(self, seq: int) -> None:
        while self.match["seq"] < seq:
            data = await self.socket.recv()
            message = self._read(data)
            if message["type"] == "error":
                raise RuntimeError(f"Parlour said {message}")
            if message["type"] == "update":
                self.bytes += len(data.encode() if isinstance(data, str) else data)
                self.match, self.takes_forms = message, isinstance(data, bytes)


class Table:
    def __init__(self, server: Server, number: int) -> None:
        self._server, self._chance = server, random.Random(number)
        self._players = [server.player(f"{name} {number}") for name in ("Ada", "Bo", "Cy", "Di")]
        self._id = self._players[0].create("splendor", seats=4)
        for player in self._players[1:]:
            player.join(self._id)
        self._closing = ExitStack()
        self.seats: list[Seat] = []

    async def open(self, *, as_pages: bool) -> None:
        self.close()
        self._as_pages = as_pages
        url = f"ws://127.0.0.1:{self._server.port}/api/matches/{self._id}/live"
        for player in self._players:
            socket = await connect(
                url + f"?pulse&{PAGE_FLAGS}" * as_pages,
                additional_headers={"cookie": f"parlour={player.token}"},
                proxy=None,
                ping_interval=None,
                max_queue=None,
                open_timeout=None,
            )
            await socket.send(json.dumps({"type": "hello", "html": as_pages}))
            self.seats.append(Seat(socket, player.token))
            await self.seats[-1].reach(0)
            self.seats[-1].bytes = 0
        if as_pages:
            self._replies, self._requests = await asyncio.open_connection(
                "127.0.0.1", self._server.port
            )
            self._closing.callback(self._requests.close)

    def close(self) -> None:
        self._closing.close()
        while self.seats:
            self.seats.pop().socket.transport.abort()

    @property
    def is_over(self) -> bool:
        return bool(self.seats[0].match["status"] != "playing")

    async def move(self) -> float:
        """Makes a random move. Gives the time at which all four had been shown it."""
        mover = next(seat for seat in self.seats if seat.match["legal"])
        legal, seq = mover.match["legal"], mover.match["seq"]
        kind = self._chance.choice(sorted({each["type"] for each in legal}))
        move = self._chance.choice([each for each in legal if each["type"] == kind])
        key = f"{self._chance.getrandbits(128)}"
        form = {"_move": json.dumps(move), "_seq": str(seq), "_key": key}
        if mover.takes_forms:
            await mover.socket.send(
                json.dumps({"type": "form", "key": key, "fields": [*form.items()]})
            )
        elif self._as_pages:
            await self._post(form, mover.token)
        else:
            await mover.socket.send(json.dumps({"type": "move", "move": move, "key": key}))
        for seat in self.seats:
            await seat.reach(seq + 1)
        return time.perf_counter()

    async def _post(self, form: dict[str, str], token: str) -> None:
        """By hand, as a client library would cost more than the server does."""
        body, host = urlencode(form), f"127.0.0.1:{self._server.port}"
        self._requests.write(
            f"POST /matches/{self._id} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n"
            f"{_BROWSER}\r\nCookie: parlour={token}\r\nContent-Length: {len(body)}\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{body}".encode()
        )
        head = await self._replies.readuntil(b"\r\n\r\n")
        size = head.partition(b"content-length:")[2].split()[0]
        reply = await self._replies.readexactly(int(size))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"Parlour said {reply!r}")
