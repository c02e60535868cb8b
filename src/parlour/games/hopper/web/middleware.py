"""What the protocol's routes do on bare ASGI."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any, cast

import msgspec

from parlour.games.hopper.course import STEPS
from parlour.games.hopper.web.service import race_of
from parlour.games.hopper.web.shapes import Whereabouts
from parlour.plugin.web import Request, as_problem

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_CORS = [
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"feed-id, retry-after"),
]


def open_to_any_origin(app: Any) -> Any:
    async def with_cors(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cors(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_CORS]
            await send(message)

        await app(scope, receive, send_with_cors)

    return with_cors


def answer_moves(app: Any) -> Any:
    """Moves are nearly all of a stand's requests, and a framework's route costs too much each."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        racer_id, direction = scope["path_params"]["id"], scope["path_params"]["direction"]
        if direction not in STEPS:
            await app(scope, receive, send)
            return
        request = Request(cast(Any, scope))
        try:
            player, arrived = await race_of(request.server).hop(
                racer_id, direction, request.address
            )
        except Exception as error:
            await _reply(send, *as_problem(error))
        else:
            body = msgspec.json.encode(Whereabouts(player))
            await _reply(
                send, 200 if arrived else 201, [(b"content-type", b"application/json")], body
            )

    return answer


async def _reply(send: Send, status: int, headers: list[tuple[bytes, bytes]], body: bytes) -> None:
    headers.append((b"content-length", b"%d" % len(body)))
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
