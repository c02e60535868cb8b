"""What the protocol's routes do on bare ASGI."""

from typing import Any

import msgspec

from parlour.games.hopper.course import STEPS
from parlour.web import problems
from parlour.web.asgi import Message, Receive, Scope, Send, address_of
from parlour.web.hopper.service import stand_of
from parlour.web.hopper.shapes import Whereabouts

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
        stand = stand_of(scope["parlour.site"])
        try:
            player, arrived = await stand.hop(racer_id, direction, address_of(scope))
        except Exception as error:
            refusal = problems.as_refusal(error)
            headers = {"content-type": problems.PROBLEM, **problems.headers_of(refusal)}
            await _reply(send, refusal.status, headers, problems.problem_of(refusal))
        else:
            headers = {"content-type": "application/json"}
            await _reply(send, 200 if arrived else 201, headers, Whereabouts(player))

    return answer


async def _reply(send: Send, status: int, named: dict[str, str], content: object) -> None:
    body = msgspec.json.encode(content)
    headers = [(name.lower().encode(), value.encode()) for name, value in named.items()]
    headers.append((b"content-length", b"%d" % len(body)))
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
