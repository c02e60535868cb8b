"""Draws stored content at a cost that does not grow with how much of it there is."""

import asyncio
import random
import secrets
from collections.abc import Collection, Sequence

from parlour.store import content
from parlour.store.database import Database

_PAGE = 2000
_MOST_SHELVES = 64


class Shelves:
    """Keeps each collection's keys in memory, and reads them again when an import changes them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._keys: dict[tuple[str, tuple[str, ...]], tuple[bytes | None, list[str]]] = {}
        self._reading = asyncio.Lock()

    async def draw(
        self,
        game: str,
        collections: Sequence[str],
        count: int,
        built_in: Collection[str],
        players: Sequence[str],
        drawn_already: Sequence[str],
    ) -> dict[str, bytes | None]:
        """Random keys, the least met first, with the bodies of those that are stored."""
        edition, met = await self._database.read(content.edition_and_met(game, players))
        met.update(drawn_already)
        stored, ours = await self._stored(game, (*collections,), edition), list(built_in)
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

    async def _stored(
        self, game: str, collections: tuple[str, ...], edition: bytes | None
    ) -> list[str]:
        shelf = game, collections
        if (kept := self._keys.get(shelf)) and kept[0] == edition:
            return kept[1]
        async with self._reading:
            if (kept := self._keys.pop(shelf, None)) is None or kept[0] != edition:
                kept = edition, await self._read(game, collections)
            self._keys[shelf] = kept
            if len(self._keys) > _MOST_SHELVES:
                del self._keys[next(iter(self._keys))]
            return kept[1]

    async def _read(self, game: str, collections: Sequence[str]) -> list[str]:
        """A page at a time, so that moves' own reads get in between."""
        keys: list[str] = []
        for collection in dict.fromkeys(collections):
            after = None
            while page := await self._database.read(content.keys(game, collection, after, _PAGE)):
                keys += page
                after = page[-1]
        return keys
