"""A host and a team, on the escape rooms' own routes."""

from typing import Any

from faults.client import Client, Player, body_of, new_key
from faults.notes import Json, Sent
from parlour import HOST

_SCENARIO = {
    "id": "two-doors",
    "puzzles": [
        {"id": "outer", "title": "Outer", "answers": ["key"], "hints": [{"text": "It turns."}]},
        {"id": "inner", "title": "Inner", "answers": ["card"], "unlock": {"requires": ["outer"]}},
    ],
}
_SCRIPT: list[tuple[int, Json]] = [
    (HOST, {"type": "start"}),
    (0, {"type": "guess", "puzzle": "outer", "text": "kick"}),
    (0, {"type": "hint", "puzzle": "outer", "tier": 1}),
    (HOST, {"type": "say", "text": "Gently."}),
    (0, {"type": "guess", "puzzle": "outer", "text": "key"}),
    (HOST, {"type": "add_time", "seconds": 60}),
    (0, {"type": "guess", "puzzle": "inner", "text": "key"}),
    (0, {"type": "guess", "puzzle": "inner", "text": "card"}),
]


async def escape(client: Client) -> None:
    host = await Player.new(client)

    async def post(path: str, body: Json, **options: Any) -> Json:
        path = f"/api/escape{path}"
        return body_of(
            await client.insist("POST", path, json=body, headers=host.headers, **options)
        )

    while not client.stopping:
        made = await post("/events", _SCENARIO | {"minutes": 600}, params={"key": new_key()})
        event = f"/events/{made['id']}"
        (team,) = (await post(f"{event}/teams", {"names": ["Team"], "key": new_key()}))["teams"]
        room = f"/teams/{team['link'].rpartition('/')[2]}"
        for seat, move in _SCRIPT:
            if client.stopping:
                return
            await client.think()
            key = new_key()
            await post(f"{event if seat == HOST else room}/moves", {"move": move, "key": key})
            client.notes.acknowledge(Sent("escape", team["id"], seat, key, move))
