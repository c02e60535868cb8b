"""The ordinary match. It has a process of its own, so that it never waits for the load's."""

import asyncio
import itertools
import json
import multiprocessing
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from multiprocessing.connection import Connection
from typing import Any

from benchmarks.routes.calling import Call, Line

_PAUSE = 0.01
_WON_IN_FIVE = (0, 3, 1, 4, 2)
_MOVES_A_MATCH = 2000
"""New players then take over, before these run into their rate limit."""


class Ordinary:
    def __init__(self) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        spawning = multiprocessing.get_context("spawn")
        self._process = spawning.Process(target=_serve, args=[theirs], daemon=True)
        self._process.start()
        theirs.close()

    @contextmanager
    def moving(self, port: int, address: str) -> Iterator[list[float]]:
        """Afterwards, the list has the milliseconds that each move took."""
        waits: list[float] = []
        self._pipe.send((port, address))
        self._pipe.recv()
        try:
            yield waits
        finally:
            self._pipe.send("stop")
            waits += self._pipe.recv()

    def close(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection) -> None:
    while True:
        with asyncio.Runner() as runner, closing(Line(*pipe.recv())) as line:
            waits = runner.run(_play(line, pipe))
        pipe.recv()
        pipe.send(waits)


async def _play(line: Line, pipe: Connection) -> list[float]:
    async def post(path: str, by: str | None = None, **fields: Any) -> Any:
        reply = await line.make(Call(by=by, fields=fields, route=f"POST /api/{path}"))
        assert reply.status in (200, 201), f"The ordinary match was refused: {reply}"
        return json.loads(reply.body)

    waits: list[float] = []
    for count in itertools.count():
        if (made := count % _MOVES_A_MATCH) == 0:
            players = [(await post("players", name=name))["token"] for name in ("Ada", "Bo")]
            match = f"matches/{(await post('matches', players[0], game='endless'))['id']}"
            await post(f"{match}/join", players[1])
        sent, move = time.perf_counter(), {"type": "place", "cell": _WON_IN_FIVE[made % 5]}
        await post(f"{match}/moves", players[made % 2], move=move)
        waits.append((time.perf_counter() - sent) * 1000)
        if count == 0:  # The first move only warms the server up.
            pipe.send("ready")
        elif pipe.poll(_PAUSE):
            break
    return waits[1:]
