"""A database that several nodes share, and that can be made to fail at any statement.

The SQL is real, and runs on a SQLite file. The waits follow PostgreSQL's as Parlour sets it up.
"""

import asyncio
import contextvars
import random
import re
import sqlite3
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from faults.simulation.loop import true_time
from faults.simulation.standstills import Standstills
from parlour.store.database import Many, Notify, Query, SqlRows, SqlStatement, Unavailable
from parlour.store.sqlite import execute

EPOCH = 1_800_000_000
MOST_ATTEMPTS = 500
"""A match has a few dozen steps, so more than this is a loop of retries."""
_LOCK_SECONDS = 5
_SILENT_SECONDS = 2.5
"""After so long, the transaction of a node that has fallen silent is ended."""

Mishap = Callable[[], Awaitable[None]]


class Store:
    """Reads see one moment. Writes take turns, and each of their statements takes time."""

    def __init__(self, path: Path, rng: random.Random, standstills: Standstills) -> None:
        self.rng, self.standstills = rng, standstills
        self.writer = sqlite3.connect(path, isolation_level=None)
        self.writer.execute("PRAGMA synchronous = OFF")
        self.reader = sqlite3.connect(path, isolation_level=None)
        self.lines: dict[Line, None] = {}
        self.locked: set[str] = set()
        """The tables that someone else has locked against writes."""
        self.is_away = False
        self.slow_until = 0.0
        self.committed_at: dict[tuple[str, int], float] = {}
        """By match and step."""
        self.attempts: Counter[str] = Counter()
        """By match, the lines sent to the log, whether or not they stood."""
        self.writing: object | None = None
        self._reaper: asyncio.TimerHandle | None = None
        # The store's own callbacks must run while a node is frozen.
        self._context = contextvars.copy_context()

    def wall(self) -> int:
        return round((EPOCH + true_time()) * 1e6)

    async def begin(self, transaction: object) -> None:
        began = true_time()
        while self.writing is not None:
            if (waited := true_time() - began) > _LOCK_SECONDS:
                raise Unavailable("lock timeout", is_a_lock=True)
            await asyncio.sleep(self.rng.uniform(0.001, 0.004) + waited / 8)
        self.writing = transaction
        self.writer.execute("BEGIN IMMEDIATE")
        self.standstills.begin(transaction)
        self.heard_from(transaction)

    def heard_from(self, transaction: object) -> None:
        if self.writing is not transaction:
            raise Unavailable("the transaction was ended")
        if self._reaper is not None:
            self._reaper.cancel()
        at = max(true_time(), self.slow_until) + _SILENT_SECONDS
        self._reaper = asyncio.get_running_loop().call_at(
            at, self.end, transaction, context=self._context
        )

    def end(self, transaction: object, how: str = "ROLLBACK") -> None:
        if self.writing is transaction:
            self.writer.execute(how)
            self.writing = None
            self.standstills.end(transaction)

    def announce(self, sender: "Line", match_ids: list[str]) -> None:
        for match_id in match_ids:
            for (seq,) in self.reader.execute("SELECT seq FROM log WHERE match_id = ?", [match_id]):
                self.committed_at.setdefault((match_id, seq), true_time())
        for line in self.lines:
            if line is not sender and match_ids:
                line.notices.put_nowait(match_ids)

    def close(self) -> None:
        self.reader.close()
        self.writer.close()


class Line:
    """One node's `Database`."""

    dialect = "sqlite"

    def __init__(self, store: Store) -> None:
        self._store = store
        self.notices: asyncio.Queue[list[str]] = asyncio.Queue()
        self.is_cut = False
        self.failed_at = -60.0
        self.traps: list[tuple[int, Mishap]] = []
        """Each is sprung after so many more statements."""
        self._transactions: list[object] = []
        store.lines[self] = None

    async def read(self, query: Query[Any]) -> Any:
        async def run(statement: SqlStatement) -> SqlRows:
            return execute(self._store.reader, statement, self._store.wall)

        await self._trip()
        outcome = await _drive(query, run)
        await self._trip()
        return outcome

    async def write(self, query: Query[Any]) -> Any:
        store, transaction, changed = self._store, object(), []

        async def run(statement: SqlStatement) -> SqlRows:
            table = _table_written_by(getattr(statement, "text", ""))
            await self._trip()
            if table in store.locked:
                await self._wait_for(table, transaction)
            if transaction not in self._transactions:
                await store.begin(transaction)
                self._transactions.append(transaction)
                self._check()
            store.heard_from(transaction)
            if isinstance(statement, Many) and table == "log":
                store.attempts.update(row[0] for row in statement.rows)
                if any(store.attempts[row[0]] > MOST_ATTEMPTS for row in statement.rows):
                    await asyncio.sleep(0.3)  # The run has failed, and need not take minutes.
                    store.heard_from(transaction)  # It may have been ended meanwhile.
            if isinstance(statement, Notify):
                changed.extend(statement.match_ids)
            return execute(store.writer, statement, store.wall)

        try:
            outcome = await _drive(query, run)
            await self._trip()
            store.heard_from(transaction)
            store.end(transaction, "COMMIT")
            store.announce(self, changed)
            await self._trip()  # A failure here is a reply that was lost.
        except Unavailable:
            self.failed_at = asyncio.get_running_loop().time()
            raise
        finally:
            store.end(transaction)
            with suppress(ValueError):
                self._transactions.remove(transaction)
        return outcome

    async def _wait_for(self, table: str, transaction: object) -> None:
        """Writes to other tables pass meanwhile, so one that had begun cannot be taken up again."""
        self._store.end(transaction)
        for _ in range(_LOCK_SECONDS * 10):
            await asyncio.sleep(0.1)
            self._check()
            if table not in self._store.locked:
                return
        raise Unavailable("lock timeout", is_a_lock=True)

    async def _trip(self) -> None:
        await asyncio.sleep(self._store.rng.uniform(0.0001, 0.001))
        if self.traps:
            ahead, mishap = self.traps[0]
            if ahead:
                self.traps[0] = ahead - 1, mishap
            else:
                del self.traps[0]
                await mishap()
        while (left := self._store.slow_until - true_time()) > 0:
            await asyncio.sleep(left)
        self._check()

    def _check(self) -> None:
        if self.is_cut or self._store.is_away:
            self.fail()

    def fail(self) -> None:
        self.failed_at = asyncio.get_running_loop().time()
        raise Unavailable("the connection was lost")

    def hang_up(self) -> None:
        self.is_cut = True
        self._store.lines.pop(self, None)
        for transaction in self._transactions:
            self._store.end(transaction)

    async def listen(self, changed: Callable[[list[str] | None], None]) -> None:
        while True:
            match_ids: list[str] | None = await self.notices.get()
            while self.is_cut or self._store.is_away:
                match_ids = None
                await asyncio.sleep(0.5)
            changed(match_ids)

    async def close(self) -> None:
        self.hang_up()


async def _drive(query: Query[Any], run: Callable[[SqlStatement], Awaitable[SqlRows]]) -> Any:
    try:
        statement = next(query)
        while True:
            try:
                rows = await run(statement)
            except Unavailable:
                raise
            except Exception as error:
                statement = query.throw(error)
            else:
                statement = query.send(rows)
    except StopIteration as stop:
        return stop.value
    finally:
        query.close()


@cache
def _table_written_by(text: str) -> str | None:
    found = re.match(r"(?:INSERT INTO|UPDATE|DELETE FROM) (\w+)", text)
    return found and found[1]
