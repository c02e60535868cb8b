"""A racer, on the race's own routes."""

import random

from faults.client import Client, Surprise, body_of, describe
from faults.notes import Hop, Json

_LOCKED, _NOT_RACING = 423, 403
_MADE = (200, 201, 409)
"""A hop that arrived, moved or was blocked. Each is a step of the match."""


async def race(client: Client) -> None:
    while not client.stopping:
        await client.think()
        reply = await client.insist("POST", "/game", json={"player_name": "Racer"})
        if reply.status_code != _LOCKED:
            await _run(client, body_of(reply))


async def _run(client: Client, entered: Json) -> None:
    racer: Json = entered["player"]
    goal = entered["destination"]["position"]
    client.notes.hops[racer["id"]] = []
    while not client.stopping:
        await client.think()
        direction = _towards(racer["position"], goal)
        hop = {"type": "hop", "direction": direction}
        status, moved = await _send(client, racer, f"move/{direction}", hop)
        racer = moved.get("player") or racer
        if status == _NOT_RACING:
            return
        if status == _LOCKED:  # Perhaps by this racer, with a hop whose reply was lost.
            pick = {"type": "pick", "product": "apple"}
            await _send(client, racer, "product/purchase", pick, {"product_id": "apple"})


async def _send(
    client: Client, racer: Json, path: str, move: Json, body: Json | None = None
) -> tuple[int | None, Json]:
    reply = await client.attempt("POST", f"/player/{racer['id']}/{path}", json=body)
    if reply is None or reply.status_code in _MADE:
        client.notes.hops[racer["id"]].append(Hop(move, acknowledged=reply is not None))
    if reply is None:
        return None, {}
    if reply.status_code in _MADE:
        client.notes.count("hopper")
    elif reply.status_code not in (_LOCKED, _NOT_RACING):
        raise Surprise(describe(reply))
    return reply.status_code, reply.json()


def _towards(here: Json, goal: Json) -> str:
    across, down = goal["x"] - here["x"], goal["y"] - here["y"]
    closer = {"left": across < 0, "right": across > 0, "up": down < 0, "down": down > 0}
    wander = random.random() < 0.3 or not any(closer.values())
    return random.choice([way for way, helps in closer.items() if helps or wander])
