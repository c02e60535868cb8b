"""A client as it should be written: it sends again, with the same key, until it has an answer."""

import asyncio
import json
import random
import secrets
from contextlib import suppress
from functools import partial
from typing import Any, Self

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from faults.notes import Json, Notes, Sent
from parlour import HOST

PATIENCE = 30
_TRY_AGAIN = ("unavailable", "busy")
_OVERTAKEN = ("late", "stale", "game_over")
"""What a deadline or a bot can do to a move that was legal when it was chosen."""


class Surprise(Exception):
    """A reply that no sound server gives."""


class Client:
    def __init__(self, url: str, notes: Notes, pace: float) -> None:
        self.url, self.notes, self._pace = url, notes, pace
        self.http = httpx.AsyncClient(base_url=url, timeout=PATIENCE, trust_env=False, verify=False)
        self.stopping = False
        """Set when it is time to bring the match in hand to an end."""

    async def think(self) -> None:
        await asyncio.sleep(random.uniform(0, 2 * self._pace))

    async def back_off(self) -> None:
        self.notes.retries += 1
        await asyncio.sleep(random.uniform(0.1, 0.4))

    async def attempt(self, method: str, path: str, **options: Any) -> httpx.Response | None:
        """None if there is no telling whether it had its effect."""
        if random.random() < 0.2:  # The next connection may go to another node.
            options["headers"] = {**options.get("headers", {}), "connection": "close"}
        with suppress(httpx.TransportError):
            reply = await self.http.request(method, path, **options)
            if reply.status_code < 500:
                return reply
            if reply.status_code == 503:
                self.notes.unavailable += 1
            else:
                self.notes.surprises.append(describe(reply))
        await self.back_off()
        return None

    async def insist(self, method: str, path: str, **options: Any) -> httpx.Response:
        while (reply := await self.attempt(method, path, **options)) is None:
            pass
        return reply


def new_key() -> str:
    return secrets.token_hex(8)


def describe(reply: httpx.Response) -> str:
    request = reply.request
    return f"{request.method} {request.url.path} got {reply.status_code}: {reply.text[:200]}"


def body_of(reply: httpx.Response) -> Json:
    if not reply.is_success:
        raise Surprise(describe(reply))
    return dict(reply.json())


class Player:
    """One person, who moves over HTTP or over a match's socket."""

    def __init__(self, client: Client, welcome: Json, shares_matches: bool) -> None:
        self._client, self._notes = client, client.notes
        self._shown = partial(self._notes.shown, is_shared=shares_matches)
        self.id, self._token = welcome["id"], welcome["token"]
        self.headers = {"authorization": f"Bearer {self._token}"}
        self._notes.chips[self.id] = welcome["chips"]
        self._socket: ClientConnection | None = None

    @classmethod
    async def new(cls, client: Client, *, shares_matches: bool = False) -> Self:
        """`shares_matches` says that others will be calling on their matches at the same time."""
        welcome = body_of(await client.insist("POST", "/api/players", json={"name": "P"}))
        return cls(client, welcome, shares_matches)

    async def _call(self, method: str, path: str, body: Json | None = None) -> httpx.Response:
        path = f"/api/matches{path}"
        return await self._client.insist(method, path, json=body, headers=self.headers)

    async def create(self, game: str, **terms: Any) -> Json:
        reply = await self._call("POST", "", {"game": game, "key": new_key(), **terms})
        return self._shown(body_of(reply))

    async def join(self, match: Json) -> Json:
        return self._shown(body_of(await self._call("POST", f"/{match['id']}/join", {})))

    async def look(self, match: Json) -> Json:
        return self._shown(body_of(await self._call("GET", f"/{match['id']}")))

    async def resign(self, match: Json) -> Json:
        await self._call("POST", f"/{match['id']}/resign")  # Sent again, it finds the game over.
        return await self.look(match)

    async def leave(self, match: Json) -> Json:
        await self._call("POST", f"/{match['id']}/leave")
        return await self.look(match)

    async def undo(self, match: Json) -> Json:
        message = {"key": new_key(), "seq": match["seq"]}
        reply = body_of(await self._call("POST", f"/{match['id']}/undo", message))
        self._notes.acknowledge(
            Sent(match["game"], match["id"], match["seat"], message["key"], None)
        )
        return self._shown(reply)

    async def move(self, match: Json, move: Json, by_socket: bool, key: str = "") -> Json:
        message = {"move": move, "key": key or new_key(), "seq": match["seq"]}
        if by_socket:
            reply = await self._exchange(match["id"], message)
        else:
            reply = (await self._call("POST", f"/{match['id']}/moves", message)).json()
        if "detail" not in reply:
            seat = HOST if match["seat"] is None else match["seat"]
            self._notes.acknowledge(Sent(match["game"], match["id"], seat, message["key"], move))
            return self._shown(reply)
        if reply["code"] not in _OVERTAKEN:
            raise Surprise(f"A legal move in match {match['id']} was refused as {reply['code']}.")
        return await self.look(match)

    async def _exchange(self, match_id: str, message: Json) -> Json:
        while True:
            with suppress(OSError, WebSocketException):
                async with asyncio.timeout(PATIENCE):
                    reply = await self._send(match_id, message)
                if reply.get("code") not in _TRY_AGAIN:
                    return reply
            await self.hang_up()
            await self._client.back_off()

    async def _send(self, match_id: str, message: Json) -> Json:
        if self._socket is None:
            url = f"{self._client.url.replace('http', 'ws')}/api/matches/{match_id}/live"
            self._socket = await connect(url, proxy=None, close_timeout=1, max_queue=None)
            await self._socket.send(json.dumps({"type": "hello", "token": self._token}))
        await self._socket.send(json.dumps({"type": "move", **message}))
        while True:
            reply: Json = json.loads(await self._socket.recv())
            if reply["type"] == "error" or reply.get("key") == message["key"]:
                return reply

    async def hang_up(self) -> None:
        socket, self._socket = self._socket, None
        if socket is not None:
            await socket.close()
