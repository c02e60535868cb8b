"""The servers, their database and the lines between them; and the ways to break them."""

import asyncio
import os
import random
import signal
import subprocess
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from faults.nodes import Node
from faults.relay import Relay
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.store.database import Query, Sql
from tests.postgres import Cluster

Fault = Callable[[], Awaitable[None]]


class Rig:
    """One server on a SQLite file."""

    def __init__(self, db: str, nodes: list[Node]) -> None:
        self.db, self.nodes = db, nodes
        self.front = Relay(lambda: [node.port for node in nodes if node.port])

    @property
    def faults(self) -> dict[str, Fault]:
        """All but the kills. Each returns once it has been put right."""
        return {
            "full disks": self.fill_the_disk,
            "cuts to clients": self.cut_off_clients,
            "frozen nodes": self.freeze_a_node,
            "locked tables": self.lock_the_log,
        }

    async def freeze_a_node(self) -> None:
        pid = random.choice(self.nodes).pid
        os.kill(pid, signal.SIGSTOP)
        try:
            await asyncio.sleep(random.uniform(1, 4))
        finally:
            os.kill(pid, signal.SIGCONT)

    async def lock_the_log(self) -> None:
        await lock_the_log(self.db, random.uniform(1, 7))

    async def cut_off_clients(self) -> None:
        await self.front.cut(random.uniform(0.1, 0.4))

    async def fill_the_disk(self) -> None:
        # With a little room left, a commit is torn part of the way through.
        room = random.choice([0, Path(f"{self.db}-wal").stat().st_size + random.randrange(50_000)])
        limit_files([self.nodes[0].pid], room)
        await asyncio.sleep(random.uniform(0.5, 1.5))
        limit_files([self.nodes[0].pid], None)


class PostgresRig(Rig):
    """Several servers, which reach the cluster through `back`."""

    def __init__(self, db: str, nodes: list[Node], cluster: Cluster, back: Relay) -> None:
        super().__init__(db, nodes)
        self._cluster, self._back = cluster, back

    @property
    def faults(self) -> dict[str, Fault]:
        return super().faults | {
            "database crashes": self.crash_the_database,
            "cuts to the database": self.cut_off_the_database,
        }

    async def cut_off_the_database(self) -> None:
        await self._back.cut(random.uniform(0.05, 0.3))

    async def crash_the_database(self) -> None:
        with suppress(AssertionError):  # With its disk full, it may have stopped by itself.
            await asyncio.to_thread(self._cluster.stop)
        await asyncio.sleep(random.uniform(0, 1))
        await asyncio.to_thread(self._cluster.start)

    async def fill_the_disk(self) -> None:
        """PostgreSQL panics when it cannot write its log. It is started again, with room."""
        main = self._cluster.pid
        children = Path(f"/proc/{main}/task/{main}/children").read_text().split()
        limit_files([main, *map(int, children)], 1_000_000, self._cluster.user)
        await asyncio.sleep(random.uniform(0.5, 1.5))
        await self.crash_the_database()


async def lock_the_log(db: str, seconds: float) -> None:
    """As a host's own SQL might. SQLite can only lock all its tables together."""

    def hold() -> Query[None]:
        if "://" in db:
            yield Sql("LOCK TABLE log IN EXCLUSIVE MODE")
            yield Sql(f"SELECT pg_sleep({seconds})")
        else:
            time.sleep(seconds)  # On the store's own thread.

    async with Hall.open(Settings(db=db), serving=False, create=False) as hall:
        await hall.database.write(hold())


def limit_files(pids: list[int], size: int | None, user: str | None = None) -> None:
    """The kernel fails these processes' writes past `size` bytes into any file. None lifts that."""
    for pid in pids:
        limit = f"--fsize={'unlimited' if size is None else size}:"
        done = subprocess.run(["prlimit", f"--pid={pid}", limit], user=user, capture_output=True)
        if done.returncode and Path(f"/proc/{pid}").exists():
            raise RuntimeError(done.stderr.decode())


@asynccontextmanager
async def rig_for(store: str, folder: Path, hasty: bool, nodes: int) -> AsyncIterator[Rig]:
    async with AsyncExitStack() as stack:
        if store == "sqlite":
            db = str(folder / "parlour.db")
            rig = Rig(db, [Node(folder, db, hasty)])
        else:
            cluster = stack.enter_context(Cluster())
            back = Relay(lambda: [cluster.port])
            await back.start()
            stack.callback(back.close)
            db = cluster.new_database()
            relayed = db.replace(f":{cluster.port}/", f":{back.port}/")
            rig = PostgresRig(
                db, [Node(folder, relayed, hasty) for _ in range(nodes)], cluster, back
            )
        await rig.front.start()
        stack.callback(rig.front.close)
        for node in rig.nodes:
            stack.push_async_callback(node.kill)
        await asyncio.gather(*(node.start() for node in rig.nodes))
        yield rig
