"""A `World` is the server under test, with what the recipes have made on it."""

import asyncio
import functools
import json
import sqlite3
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.holdem import EXAMPLE
from benchmarks.machine import SERVER_CORE, cpu_seconds, on_core
from benchmarks.routes.calling import Call, Line, Reply
from benchmarks.servers import ENDLESS
from tests.roles import plotting
from tests.serving import Server, parlour

T = TypeVar("T")

_GAMES = (
    Path(__file__).with_name("sides.py"),
    *(ENDLESS, ENDLESS.with_name("large.py"), Path(__file__).with_name("brisk_quiz.py")),
    *(plotting.__file__, EXAMPLE / "holdem"),
)
_SETTINGS = "[hopper]\nmax_racers = 1000\nmove_timeout = 3600"
"""So the race can be as large as any, and nobody lapses while it is being filled."""


class World:
    def __init__(self, folder: Path, *, is_tiny: bool = False) -> None:
        flags = [each for game in _GAMES for each in ("--game", game)]
        self.server, self.is_tiny = Server(folder, *flags, config=_SETTINGS), is_tiny
        self.kept: dict[object, Any] = {}
        self.spent: Counter[str | None] = Counter()
        """The calls that each token has made since the server started."""
        self._rows, self._line = 0, None

    def most(self, largest: int, tiny: int = 2) -> int:
        return tiny if self.is_tiny else largest

    # The server.

    def __enter__(self) -> "World":
        with on_core(SERVER_CORE):
            self.server.start()
        self.spent.clear()
        return self

    def __exit__(self, *_: object) -> None:
        self.server.kill()

    @asynccontextmanager
    async def stopped(self) -> AsyncIterator[None]:
        """The server starts again afterwards, with every allowance whole."""
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()
            self._line.close()

    async def restart(self) -> None:
        async with self.stopped():
            pass

    async def settle(self) -> None:
        """Waits until the server is idle, or else restarts it, so that no row pays for another."""
        for _ in range(20):
            before = cpu_seconds(self.server.process.pid)
            await asyncio.sleep(0.08)
            if cpu_seconds(self.server.process.pid) - before < 0.015:
                return
        await self.restart()

    def command(self, *args: object) -> None:
        parlour(*args, "--db", self.server.db, check=True)

    @property
    def stored_megabytes(self) -> float:
        """The database's pages that are in use, whether in its file or in its write-ahead log."""
        query = "SELECT (page_count - freelist_count) * page_size"
        query += " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        with closing(sqlite3.connect(self.server.db)) as connection:
            return connection.execute(query).fetchone()[0] / 2**20

    # Calls.

    def next_row(self) -> tuple[str, str, str]:
        """Gives new addresses: the visitor's, the ordinary match's, and one for setting up."""
        self._rows += 1
        return tuple(f"127.0.{self._rows % 256}.{last}" for last in (2, 3, 4))

    @contextmanager
    def calling_from(self, address: str) -> Iterator[None]:
        self._line = Line(self.server.port, address)
        try:
            yield
        finally:
            self._line.close()

    async def make(self, route: str, call: Call) -> Reply:
        """Makes a call that must succeed. It waits for a rate limit."""
        call.route = route
        self.spent[call.by] += 1
        while (reply := await self._line.make(call)).status == 429:
            await asyncio.sleep(int(reply.headers["retry-after"]))
        assert 0 < reply.status < 400, (route, call.ids, reply.status, reply.body[:300])
        return reply

    async def get(self, path: str, by: str | None = None) -> Any:
        return json.loads((await self.make(f"GET {path}", Call(by=by))).body)

    async def post(self, path: str, by: str | None = None, **fields: Any) -> Any:
        """Gives the reply's JSON, or the path to which a form leads."""
        reply = await self.make(f"POST {path}", Call(by=by, fields=fields))
        return reply.headers.get("location") or json.loads(reply.body or "null")

    async def player(self, name: str = "Ada") -> str:
        return (await self.post("/api/players", name=name))["token"]

    async def table(self, by: str, game: str, **terms: Any) -> str:
        return (await self.post("/api/matches", by, game=game, **terms))["id"]

    async def act(self, id: str, by: str, action: str, **fields: Any) -> Any:
        return await self.post(f"/api/matches/{id}/{action}", by, **fields)


def shared(make: Callable[[World], Awaitable[T]]) -> Callable[[World], Awaitable[T]]:
    """Marks something that is made once, for all the recipes that ask for it."""

    @functools.wraps(make)
    async def once(world: World) -> T:
        if make not in world.kept:
            world.kept[make] = await make(world)
        return world.kept[make]

    return once
