"""PostgreSQL, through asyncpg. Any number of servers may share it."""

import asyncio
import itertools
import logging
import re
import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from functools import lru_cache, partial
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
    SqlRows,
    Unavailable,
)
from parlour.store.postgres_connecting import connect
from parlour.store.postgres_url import Address, address_in

T = TypeVar("T")

log = logging.getLogger("parlour")

_CHANNEL = "parlour"
_NOW = "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint"
_NOTICES_AT_ONCE = 100
_PATIENCE_SECONDS = 10
_SERVER, _COMMAND = "parlour", "parlour command"
_END_FROZEN_SERVERS = f"""
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE datname = current_database() AND usename = current_user AND application_name = '{_SERVER}'
AND backend_xid IS NOT NULL AND wait_event_type = 'Client'
AND state_change < clock_timestamp() - interval '2 seconds'
"""
"""Ends the transactions in which a server has written and then fallen silent, to free their locks.

PostgreSQL's own limit on idle transactions misses a client that stops within a statement.
"""

_AWAY = (
    OSError,
    TimeoutError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.InternalServerError,  # As for a file that may not grow, or a damaged index.
    asyncpg.TransactionRollbackError,
    asyncpg.InvalidTransactionStateError,
    asyncpg.ObjectNotInPrerequisiteStateError,
)


class Postgres:
    """`Postgres` is a `Database` that runs each query on a connection from a pool."""

    dialect = "postgres"

    def __init__(self, address: Address, pool: Any, patience: float | None) -> None:
        self._address, self._pool, self._patience = address, pool, patience
        self._node = secrets.token_hex(6)

    @classmethod
    async def open(cls, url: str, *, serving: bool) -> Self:
        # A server must notice a dead connection. A command's query may take as long as it needs.
        patience = _PATIENCE_SECONDS if serving else None
        try:
            address = address_in(url)
            pool = await asyncpg.create_pool(
                connect=lambda _url, **options: connect(address, **options),
                min_size=0,  # Or the pool would log each failure to refill itself in an outage.
                max_size=8,
                command_timeout=patience,
                reset=_leave_as_it_is,
                init=partial(_prepare_session, serving),
                server_settings={"application_name": _SERVER if serving else _COMMAND},
            )
            encoding, is_new = await pool.fetchrow(
                "SELECT current_setting('server_encoding'), to_regclass('parlour_schema') IS NULL"
            )
        except (*_AWAY, asyncpg.PostgresError) as error:
            raise CannotOpen(f"Cannot connect to PostgreSQL: {_why(error)}.") from None
        except ValueError:
            # Its message would quote the URL, password and all.
            raise CannotOpen("That is not a valid postgresql:// URL.") from None
        if encoding not in ("UTF8", "SQL_ASCII"):
            problem = f"This database's encoding is {encoding}, which cannot hold every name."
            if is_new:
                await pool.close()
                raise CannotOpen(f"{problem} Make one with: createdb -E UTF8 -T template0 NAME")
            log.warning("%s Move to a UTF8 one with `parlour backup` and `parlour copy`.", problem)
        return cls(address, pool, patience)

    async def read(self, query: Query[T]) -> T:
        return await self._run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", query)

    async def write(self, query: Query[T]) -> T:
        return await self._run("BEGIN ISOLATION LEVEL READ COMMITTED", query)

    async def _run(self, begin: str, query: Query[T]) -> T:
        try:
            async with self._pool.acquire(timeout=self._patience) as connection:
                try:
                    await connection.execute(begin)
                    with closing(query):
                        outcome = await self._drive(connection, query)
                    if await connection.execute("COMMIT") != "COMMIT":
                        raise RuntimeError("A query went on after an error, with no savepoint.")
                except BaseException as error:
                    await _give_up(connection, error)
                    raise
        except _AWAY as error:
            is_a_lock = isinstance(error, asyncpg.LockNotAvailableError)
            raise Unavailable(_why(error), is_a_lock=is_a_lock) from error
        except asyncpg.InsufficientPrivilegeError as error:
            raise Unavailable(f"{_why(error)}: make this role the database's owner") from error
        return outcome

    async def _drive(self, connection: Any, query: Query[T]) -> T:
        try:
            statement = next(query)
            while True:
                rows: SqlRows = ()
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
                except Exception as error:
                    # The driver's own complaints about a value are among its `InterfaceError`s.
                    if isinstance(error, ValueError):
                        statement = query.throw(ValueError(_why(error)))
                    elif isinstance(error, (*_AWAY, asyncpg.InsufficientPrivilegeError)):
                        raise
                    else:
                        statement = query.throw(error)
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
                connection = await connect(
                    self._address, command_timeout=5, server_settings={"application_name": _SERVER}
                )
                try:
                    await connection.add_listener(_CHANNEL, on_notice)
                    changed(None)
                    while True:
                        await asyncio.sleep(0.5)
                        # This also finds a cut line, which may never say so.
                        if ended := await connection.fetch(_END_FROZEN_SERVERS):
                            log.warning("Ended %d transactions of a silent server.", len(ended))
                finally:
                    connection.terminate()
            await asyncio.sleep(0.5)

    async def close(self) -> None:
        try:
            await asyncio.wait_for(self._pool.close(), 5)
        except _AWAY:
            self._pool.terminate()


async def _run_for_each_row(connection: Any, statement: Many) -> SqlRows:
    if statement.at_once is None:
        await connection.executemany(_numbered(statement.text), statement.rows)
        return ()
    columns = zip(*statement.rows, strict=True)
    status = await connection.execute(_numbered(statement.at_once), *columns)
    return [(int(status.rpartition(" ")[2]),)]


async def _prepare_session(serving: bool, connection: Any) -> None:
    # A commit must wait for the disk. A setting that waits for replicas too is left alone.
    if await connection.fetchval("SHOW synchronous_commit") == "off":
        await connection.execute("SET synchronous_commit = on")
    if serving:
        await connection.execute("SET lock_timeout = '5s'")
    # Where no other server is there to end it, a hung transaction still frees its locks at last.
    await connection.execute("SET idle_in_transaction_session_timeout = '30s'")


async def _leave_as_it_is(connection: object) -> None:
    """Skips the pool's reset of a connection. Our transactions have all ended by then."""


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
    """Returns the first line of an error's message. The lines after it can quote a row."""
    if isinstance(error, asyncpg.InternalClientError):  # It would speak of the driver's states.
        return "the connection was ended in mid-statement"
    return str(error).partition("\n")[0] or type(error).__name__
