"""A server in a process of its own, which the harness may kill."""

import asyncio
import multiprocessing
import re
from collections import deque
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from faults import launch
from faults.holdem import FOLDER

# No racer is ever unseated, so the stored seats still say who was who at the end.
SETTINGS = """
port = 0
feed_port = 0
unlimited = true
starting_chips = 1_000_000

[hopper]
width = 15
height = 15
move_timeout = 86400
selection_timeout = 86400
"""

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([launch.__name__])


class Node:
    def __init__(self, folder: Path, db: str, hasty: bool) -> None:
        config, self._log = folder / "parlour.toml", folder / "servers.log"
        config.write_text(SETTINGS)
        self._flags, self._hasty = (
            ["--db", db, "--config", str(config), "--game", str(FOLDER)],
            hasty,
        )
        self._process: BaseProcess | None = None
        self.port: int | None = None
        """None while it is not serving."""

    @property
    def pid(self) -> int:
        assert self._process is not None and self._process.pid is not None
        return self._process.pid

    async def start(self) -> None:
        # Through a pipe, since a full disk must not silence the log.
        ours, theirs = _forks.Pipe(duplex=False)
        with theirs:
            self._process = _forks.Process(
                target=launch.serve, args=(self._flags, self._hasty, theirs)
            )
            self._process.start()
        opened = asyncio.get_running_loop().create_future()
        self._reading = asyncio.create_task(self._read(ours, opened))
        await asyncio.shield(opened)

    async def _read(self, pipe: Connection, opened: asyncio.Future[None]) -> None:
        lines = asyncio.StreamReader()
        protocol = asyncio.StreamReaderProtocol(lines)
        await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, pipe)
        last: deque[str] = deque(maxlen=20)
        with self._log.open("a", buffering=1) as log:
            async for raw in lines:
                last.append(line := raw.decode(errors="replace"))
                log.write(f"[{self.pid}] {line}")
                if found := re.search(r"open at http://[\d.]+:(\d+)", line):
                    self.port = int(found[1])
                    opened.set_result(None)
        self.port = None
        if not opened.done():
            opened.set_exception(RuntimeError(f"A server did not start:\n{''.join(last)}"))

    async def kill(self) -> None:
        self.port = None
        if self._process is not None:
            self._process.kill()
            await self._reading
            await asyncio.to_thread(self._process.join)
