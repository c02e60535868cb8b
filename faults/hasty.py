"""A deliberate bug for the harness to find: the server acknowledges a commit before it has made it.

Until it is killed it looks sound, since every read waits for the writes that it still owes.
"""

import asyncio
from typing import Any

from parlour.store import changes
from parlour.store.postgres import Postgres
from parlour.store.sqlite import Sqlite

_EARLY_SECONDS = 0.15


def acknowledge_early() -> None:
    _patch(Sqlite)
    _patch(Postgres)


def _patch(store: Any) -> None:
    read, write = store.read, store.write
    owed: set[asyncio.Task[None]] = set()

    async def write_later(database: Any, query: Any) -> None:
        await asyncio.sleep(_EARLY_SECONDS)
        await write(database, query)

    async def settle() -> None:
        if owed:
            await asyncio.wait(owed)

    async def hasty_write(database: Any, query: Any) -> Any:
        await settle()
        if query.gi_code is not changes.unless_stale.__code__:
            return await write(database, query)
        owed.add(task := asyncio.create_task(write_later(database, query)))
        task.add_done_callback(owed.discard)
        return {}

    async def patient_read(database: Any, query: Any) -> Any:
        await settle()
        return await read(database, query)

    store.read, store.write = patient_read, hasty_write
