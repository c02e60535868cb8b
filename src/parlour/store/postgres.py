"""PostgreSQL, through asyncpg. Any number of servers may share it."""

import asyncio
import itertools
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, Self, TypeVar

import asyncpg

from parlour.store.database import (
    CannotOpen,
    Deadlock,
    Duplicate,
    Many,
    Notify,
    Now,
    Query,
    Rows,
    Unavailable,
)

T = TypeVar("T")

_CHANNEL = "parlour"
_NOW = "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint"
_NOTICES_AT_ONCE = 100
_PATIENCE_SECONDS = 10

_AWAY = (
    OSError,
    TimeoutError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.TransactionRollbackError,
    asyncpg.InvalidTransactionStateError,
    asyncpg.ObjectNotInPrerequisiteStateError,
)


class Postgres:
    dialect = "postgres"

    def __init__(self, url: str, pool: Any, patience: float | None) -> None:
        self._url, self._pool, self._patience = url, pool, patience
        self._node = secrets.token_hex(6)

    @classmethod
    async def open(cls, url: str, *, serving: bool) -> Self:
        # A server must notice a dead connection. A command's query may take as long as it needs.
        patience = _PATIENCE_SECONDS if serving else None
        try:
            pool = await asyncpg.create_pool(
                url,
                min_size=0,  # Or the pool would log each failure to refill itself in an outage.
                max_size=8,
                timeout=5,
                command_timeout=patience,
                reset=_leave_as_it_is,
                init=_prepare_session,
                server_settings={"application_name": "parlour"},
            )
            await pool.execute("SELECT 1")
        except (*_AWAY, asyncpg.PostgresError) as error:
            raise CannotOpen(f"Cannot connect to PostgreSQL: {_why(error)}.") from None
        except ValueError:
            # Its message would quote the URL, password and all.
            raise CannotOpen("That is not a valid postgresql:// URL.") from None
        return cls(url, pool, patience)

    async def read(self, query: Query[T]) -> T:
        return await self._run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", query)

    async def write(self, query: Query[T]) -> T:
        return await self._run("BEGIN ISOLATION LEVEL READ COMMITTED", query)

    async def _run(self, begin: str, query: Query[T]) -> T:
        try:
            async with self._pool.acquire(timeout=self._patience) as connection:
                try:
                    await connection.execute(begin)
                    outcome = await self._drive(connection, query)
                    if await connection.execute("COMMIT") != "COMMIT":
                        raise RuntimeError("A query went on after an error, with no savepoint.")
                except BaseException as error:
                    await _give_up(connection, error)
                    raise
        except _AWAY as error:
            raise Unavailable(_why(error)) from error
        except asyncpg.InsufficientPrivilegeError as error:
            raise Unavailable(f"{_why(error)}: make this role the database's owner") from error
        return outcome

    async def _drive(self, connection: Any, query: Query[T]) -> T:
        try:
            statement = next(query)
            while True:
                rows: Rows = ()
                try:
                    if isinstance(statement, Notify):
                        await self._notify(connection, statement)
                    elif isinstance(statement, Now):
                        rows = await connection.fetch(_NOW)
                    elif not isinstance(statement, Many):
                        rows = await connection.fetch(_numbered(statement.text), *statement.values)
                    elif statement.rows:
                        rows = await _run_for_each_row(connection, statement)
                except asyncpg.UniqueViolationError:
                    statement = query.throw(Duplicate())
                except asyncpg.DeadlockDetectedError:
                    statement = query.throw(Deadlock("two transactions waited for each other"))
                else:
                    statement = query.send(rows)
        except StopIteration as stop:
            outcome: T = stop.value
            return outcome

    async def _notify(self, connection: Any, notice: Notify) -> None:
        ids = notice.match_ids
        for first in range(0, len(ids), _NOTICES_AT_ONCE):
            payload = "\n".join([self._node, *ids[first : first + _NOTICES_AT_ONCE]])
            await connection.execute("SELECT pg_notify($1, $2)", _CHANNEL, payload)

    async def listen(self, changed: Callable[[list[str] | None], None]) -> None:
        def on_notice(_connection: object, _pid: int, _channel: str, payload: str) -> None:
            node, *ids = payload.split("\n")
            if node != self._node:
                changed(ids)

        while True:
            with suppress(*_AWAY, asyncpg.PostgresError):
                connection = await asyncpg.connect(
                    self._url,
                    timeout=5,
                    command_timeout=5,
                    server_settings={"application_name": "parlour"},
                )
                try:
                    await connection.add_listener(_CHANNEL, on_notice)
                    changed(None)
                    while True:
                        await asyncio.sleep(1)
                        await connection.execute("SELECT 1")  # A cut line may never say so.
                finally:
                    connection.terminate()
            await asyncio.sleep(0.5)

    async def close(self) -> None:
        try:
            await asyncio.wait_for(self._pool.close(), 5)
        except _AWAY:
            self._pool.terminate()


async def _run_for_each_row(connection: Any, statement: Many) -> Rows:
    if statement.at_once is None:
        await connection.executemany(_numbered(statement.text), statement.rows)
        return ()
    columns = zip(*statement.rows, strict=True)
    status = await connection.execute(_numbered(statement.at_once), *columns)
    return [(int(status.rpartition(" ")[2]),)]


async def _prepare_session(connection: Any) -> None:
    # A commit must wait for the disk. A setting that waits for replicas too is left alone.
    if await connection.fetchval("SHOW synchronous_commit") == "off":
        await connection.execute("SET synchronous_commit = on")
    # A server that hangs in a transaction must not hold its locks against the others for good.
    await connection.execute("SET idle_in_transaction_session_timeout = '30s'")


async def _leave_as_it_is(connection: object) -> None:
    """Saves a round trip: every transaction of ours ends before its connection is freed."""


async def _give_up(connection: Any, error: BaseException) -> None:
    if isinstance(error, Exception) and not isinstance(error, _AWAY):
        with suppress(*_AWAY):
            await connection.execute("ROLLBACK")
            return
    with suppress(asyncpg.InterfaceError):
        connection.terminate()


@lru_cache(maxsize=1024)
def _numbered(text: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", text)


def _why(error: BaseException) -> str:
    """Only the first line: the detail after it can quote a row."""
    return str(error).partition("\n")[0] or type(error).__name__
