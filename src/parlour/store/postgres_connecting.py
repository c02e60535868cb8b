"""Opens one connection to PostgreSQL."""

import asyncio
from collections.abc import Callable
from typing import Any

import asyncpg

from parlour.store.postgres_url import Address


async def connect(address: Address, **options: Any) -> Any:
    """Returns an asyncpg connection. The options are those of `asyncpg.connect`."""
    if address.numeric:
        options["loop"] = _LoopWithAddresses(address.numeric)
    return await asyncpg.connect(address.url, timeout=address.timeout, **options)


class _LoopWithAddresses:
    """The running event loop, except that it dials a host's `hostaddr` and looks up no name.

    asyncpg has no `hostaddr`. This way it still knows the host by name, so the name is what it
    checks the certificate against and finds the password by, as libpq does.
    """

    def __init__(self, numeric: dict[str, str]) -> None:
        self._loop, self._numeric = asyncio.get_running_loop(), numeric

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loop, name)

    async def create_connection(
        self, protocol: Callable[[], asyncio.Protocol], host: str, port: int, **options: Any
    ) -> Any:
        if host not in self._numeric:
            raise ConnectionError(f"hostaddr has no address for {host}")
        if options.get("ssl"):
            options.setdefault("server_hostname", host)
        return await self._loop.create_connection(protocol, self._numeric[host], port, **options)
