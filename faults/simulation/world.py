"""The nodes and their store, and all that can befall them."""

import asyncio
import contextvars
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path

from faults.simulation.loop import true_time
from faults.simulation.nodes import Node
from faults.simulation.post import Post
from faults.simulation.standstills import Standstills
from faults.simulation.store import Mishap, Store

_MOST_STATEMENTS_AHEAD = 40


class World:
    def __init__(self, path: Path, rng: random.Random) -> None:
        self.rng, self.standstills = rng, Standstills()
        self.store = Store(path, rng, self.standstills)
        self.faults: Counter[str] = Counter()
        self._outside = contextvars.copy_context()
        self.post = Post(rng, self.faults)
        self.nodes = [self._new_node() for _ in range(rng.randint(1, 3))]
        self._keeper = asyncio.create_task(self._keep_watch())

    def _new_node(self) -> Node:
        return Node(self.store, self.post, self.rng.uniform(-2, 2))

    async def _keep_watch(self) -> None:
        """Notes when no node can work, and starts dead ones again."""
        while True:
            is_up = any(node.can_commit for node in self.nodes)
            (self.standstills.end if is_up else self.standstills.begin)("no node")
            if self.rng.random() < 0.1:
                self.nodes = [self._new_node() if node.is_dead else node for node in self.nodes]
            await asyncio.sleep(0.05)

    async def break_things(self, crashes: int) -> None:
        """One fault may come on top of another. Some calm follows each few."""
        kinds: dict[str, tuple[int, Callable[[Node], Awaitable[None]]]] = {
            "crashes": (24, self._crash),
            "failed statements": (6, self._fail),
            "stalls": (2, self._stall),
            "frozen nodes": (3, self._freeze),
            "cuts to the database": (2, self._cut),
            "database outages": (1, self._take_the_store_away),
            "locked tables": (3, self._lock_a_table),
        }
        weights = [weight for weight, _ in kinds.values()]
        while self.faults["crashes"] < crashes:
            (name,) = self.rng.choices(list(kinds), weights)
            node = self.rng.choice(self.nodes)
            ahead = self.rng.randrange(_MOST_STATEMENTS_AHEAD)
            node.line.traps.append((ahead, self._counted(name, kinds[name][1], node, crashes)))
            await asyncio.sleep(self.rng.expovariate(1) + (15 if self.rng.random() < 0.08 else 0))
        for node in self.nodes:
            node.line.traps.clear()

    def _counted(
        self, name: str, fault: Callable[[Node], Awaitable[None]], node: Node, crashes: int
    ) -> Mishap:
        async def mishap() -> None:
            if not node.is_dead and self.faults["crashes"] < crashes:
                self.faults[name] += 1
                await fault(node)

        return mishap

    def _seconds(self) -> float:
        return self.rng.choice([0.5, 2, 6, 25]) * self.rng.uniform(0.5, 1.2)

    def _later(self, seconds: float, mend: Callable[[], object]) -> None:
        asyncio.get_running_loop().call_at(true_time() + seconds, mend, context=self._outside)

    async def _crash(self, node: Node) -> None:
        node.crash()

    async def _fail(self, node: Node) -> None:
        node.line.fail()

    async def _stall(self, node: Node) -> None:
        """The store is slow for everyone, as when its disk is."""
        self.standstills.begin(cause := object())
        self.store.slow_until = max(
            self.store.slow_until, true_time() + (seconds := self._seconds())
        )
        self._later(seconds, lambda: self.standstills.end(cause))

    async def _freeze(self, node: Node) -> None:
        node.process.freeze(self._seconds())
        await asyncio.sleep(0)

    async def _cut(self, node: Node) -> None:
        node.line.is_cut = True
        self._later(self._seconds(), lambda: setattr(node.line, "is_cut", node.is_dead))

    async def _take_the_store_away(self, node: Node) -> None:
        def bring_back() -> None:
            self.store.is_away = False
            self.standstills.end("away")

        self.store.is_away = True
        self.standstills.begin("away")
        self._later(self._seconds(), bring_back)

    async def _lock_a_table(self, node: Node) -> None:
        def unlock() -> None:
            self.store.locked.discard(table)
            self.standstills.end(table)

        table = self.rng.choice(["log", "log", "matches", "hall", "players", "ledger", "seats"])
        self.store.locked.add(table)
        if table in ("log", "matches"):  # Without the others, some moves could still commit.
            self.standstills.begin(table)
        self._later(self._seconds(), unlock)

    async def close(self) -> None:
        self._keeper.cancel()
        for node in self.nodes:
            node.crash()
        await asyncio.sleep(60)
        self.store.close()
