"""One game's stored content, and the record by which each import can be taken back."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from parlour.hall.errors import BrokenPlugin
from parlour.store import content, documents
from parlour.store.content import IMPORT_PART, ImportPart, Item, ItemChange
from parlour.store.database import Database, Query, WallClock

ITEMS_A_COMMIT = 500
"""Few enough that a running server's moves do not wait for an import."""

_PAGE = 2000


class Import(NamedTuple):
    id: str
    name: str
    at: int
    keys: set[str]
    """Of all its rows, also those that were stored already."""
    added: int
    corrected: int


class StoredContent:
    def __init__(self, database: Database, game: str, clock: WallClock) -> None:
        self._database, self._game, self._clock = database, game, clock

    async def items(self) -> list[Item]:
        """A page at a time, so that moves' own reads get in between."""
        found: list[Item] = []
        while page := await self._database.read(
            content.items(self._game, found[-1][1] if found else None, _PAGE)
        ):
            found += page
        return found

    async def add(self, items: Iterable[tuple[str, str, object]]) -> Counter[str]:
        """In one commit, and as part of no import."""
        checked = _as_stored([(*item, None) for item in items])

        def add() -> Query[Counter[str]]:
            added: Counter[str] = Counter()
            for (collection, key, body), _ in checked:
                if (yield from content.add_content(self._game, collection, {key: body})):
                    added[collection] += 1
            return added

        return await self._database.write(add())

    async def store(
        self, import_id: str, name: str, rows: Sequence[tuple[str, str, object, str | None]]
    ) -> Counter[str]:
        """Each row is a collection, a key, an item, and the key of the item that it replaces.

        Counts those that are new, by collection.
        """
        checked = await asyncio.to_thread(_as_stored, rows)
        added: Counter[str] = Counter()
        for first in range(0, len(checked), ITEMS_A_COMMIT):
            batch = checked[first : first + ITEMS_A_COMMIT]
            added += await self._database.write(self._store(import_id, name, batch))
        return added

    async def remove(self, keys: Sequence[str]) -> None:
        def remove(batch: Sequence[str]) -> Query[None]:
            for key in batch:
                yield from content.remove(self._game, key)
            yield from content.new_edition(self._game)

        for first in range(0, len(keys), ITEMS_A_COMMIT):
            await self._database.write(remove(keys[first : first + ITEMS_A_COMMIT]))

    async def imports(self) -> list[Import]:
        """Those that changed anything and have not been taken back, the oldest first."""
        by_import: dict[str, list[ImportPart]] = {}
        for part in (await self._parts()).values():
            by_import.setdefault(part.import_id, []).append(part)
        found = []
        for first, *rest in by_import.values():
            keys = {key for part in (first, *rest) for key in part.keys}
            is_new = [each.removed is None for part in (first, *rest) for each in part.changes]
            if is_new:
                counts = is_new.count(True), is_new.count(False)
                found.append(Import(first.import_id, first.name, first.at, keys, *counts))
        return found

    async def undo(self, import_id: str) -> None:
        """If it is cut short, the rest of the import is still the last, to be undone again."""
        for key, part in reversed((await self._parts()).items()):
            if part.import_id == import_id:
                await self._database.write(self._undo(key, part))

    async def _parts(self) -> dict[str, ImportPart]:
        return await self._database.read(content.import_parts(self._game))

    def _store(
        self, import_id: str, name: str, batch: Sequence[tuple[Item, str | None]]
    ) -> Query[Counter[str]]:
        added: Counter[str] = Counter()
        changes = []
        for (collection, key, body), replaces in batch:
            old = None if replaces is None else (yield from content.remove(self._game, replaces))
            is_stored = yield from content.add(self._game, collection, key, body)
            if is_stored or old:
                changes.append(ItemChange(key if is_stored else None, old))
            if is_stored and replaces is None:
                added[collection] += 1
        # Even with no change, since the keys of this part belong to its file.
        yield from content.new_edition(self._game)
        now, keys = self._clock(), [key for (_, key, _), _ in batch]
        body = msgspec.json.encode(ImportPart(import_id, name, now, keys, changes))
        yield from documents.put_document(IMPORT_PART, secrets.token_hex(16), body, now, self._game)
        return added

    def _undo(self, key: str, part: ImportPart) -> Query[None]:
        if (yield from documents.get_document(IMPORT_PART, key)) is None:
            return
        yield from documents.remove_document(IMPORT_PART, key)
        for change in reversed(part.changes):
            # If the host has removed a corrected item since, its old form is not wanted either.
            is_wanted = change.added is None or (
                yield from content.remove(self._game, change.added)
            )
            if is_wanted and change.removed:
                yield from content.add(self._game, *change.removed)
        yield from content.new_edition(self._game)


def _as_stored(
    rows: Sequence[tuple[str, str, object, str | None]],
) -> list[tuple[Item, str | None]]:
    """A constructor checks nothing, and a bad item would fail each match that drew it."""
    checked = []
    for collection, key, item, replaces in rows:
        body = msgspec.json.encode(item)
        try:
            msgspec.json.decode(body, type=type(item))
        except msgspec.ValidationError as error:
            raise BrokenPlugin(f"The item {key!r} is no {type(item).__name__}: {error}.") from None
        checked.append(((collection, key, body), replaces))
    return checked
