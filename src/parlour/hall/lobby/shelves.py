"""Draws stored content at a cost that does not grow with how much of it there is."""

import random
import secrets
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeVar, cast

import msgspec

from parlour.hall.meter.visits import SharedLock
from parlour.store import content
from parlour.store.database import Database

T = TypeVar("T")

Groups = Mapping[str, Sequence[str]]
"""Items' keys, by a name."""

_PAGE = 2000
_MOST_SHELVES = 64


class Shelves:
    """Keeps lists of keys in memory, and reads them again when an import changes them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._shelves: dict[tuple[object, ...], tuple[bytes | None, Any]] = {}
        self._reading = SharedLock()

    async def met(self, game: str, players: Sequence[str]) -> Counter[str]:
        return await self._database.read(content.met(game, players))

    async def draw(
        self,
        game: str,
        collections: tuple[str, ...],
        count: int,
        built_in: Collection[str],
        met: Counter[str],
        among: Collection[str] | None,
    ) -> dict[str, bytes | None]:
        """Random keys, the least met first, with the bodies of those that are stored."""
        stored, ours = await self._kept(self._read_keys, game, collections), list(built_in)
        if among is not None:
            allowed = set(among)
            stored, ours = ([key for key in keys if key in allowed] for keys in (stored, ours))
        # However the sample falls, it holds `count` keys that are neither met nor there twice.
        total = len(stored) + len(ours)
        size = min(max(count, 0) + len(met) + len(ours), total)
        sample = []
        for at in random.Random(secrets.token_bytes()).sample(range(total), size):
            if at >= len(stored):
                sample.append(ours[at - len(stored)])
            elif stored[at] not in built_in:
                sample.append(stored[at])
        drawn = sorted(sample, key=met.__getitem__)[:count]
        wanted = [key for key in drawn if key not in built_in]
        bodies = await self._database.read(content.bodies(game, wanted)) if wanted else {}
        return {key: bodies.get(key) for key in drawn if key in bodies or key in built_in}

    async def keys_by(self, game: str, collections: tuple[str, ...], field: str) -> Groups:
        return await self._kept(self._read_keys_by, game, collections, field)

    async def files(self, game: str) -> Groups:
        return await self._kept(self._read_files, game)

    async def _kept(self, read: Callable[..., Awaitable[T]], game: str, *terms: object) -> T:
        """What `read(game, *terms)` gave for this edition of the game's content."""
        shelf, edition = (read, game, *terms), await self._database.read(content.edition(game))
        if (kept := self._shelves.get(shelf)) and kept[0] == edition:
            return cast(T, kept[1])
        async with self._reading:
            if (kept := self._shelves.pop(shelf, None)) is None or kept[0] != edition:
                kept = edition, await read(game, *terms)
            self._shelves[shelf] = kept
            if len(self._shelves) > _MOST_SHELVES:
                del self._shelves[next(iter(self._shelves))]
            return cast(T, kept[1])

    async def _read_keys(self, game: str, collections: Sequence[str]) -> list[str]:
        """A page at a time, so that moves' own reads get in between."""
        keys: list[str] = []
        for collection in dict.fromkeys(collections):
            after = None
            while page := await self._database.read(content.keys(game, collection, after, _PAGE)):
                keys += page
                after = page[-1]
        return keys

    async def _read_keys_by(self, game: str, collections: Sequence[str], field: str) -> Groups:
        groups: dict[str, list[str]] = {}
        after = None
        while page := await self._database.read(content.items(game, after, _PAGE)):
            for collection, key, body in page:
                item = msgspec.json.decode(body) if collection in collections else None
                if isinstance(item, dict) and isinstance(value := item.get(field), str):
                    groups.setdefault(value, []).append(key)
            after = page[-1][1]
        return _read_only(groups)

    async def _read_files(self, game: str) -> Groups:
        return _read_only(content.files(await self._database.read(content.history(game))))


def _read_only(groups: Mapping[str, list[str]]) -> Groups:
    """Every match's provider is handed the same one."""
    return MappingProxyType({name: (*keys,) for name, keys in groups.items()})
