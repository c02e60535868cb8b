"""Locks that each concern one event, host or address, so that nobody else waits for them."""

import asyncio
from weakref import WeakValueDictionary


class Locks:
    def __init__(self) -> None:
        self._in_use: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def of(self, name: str) -> asyncio.Lock:
        return self._in_use.setdefault(name, asyncio.Lock())
