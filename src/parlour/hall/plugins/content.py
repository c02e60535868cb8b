"""One game's stored content, and the record by which each import or removal can be taken back."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from parlour.hall.errors import BrokenPlugin
from parlour.store import content
from parlour.store.content import ChangeKind, ContentChange, ImportPart, Item, ItemChange
from parlour.store.database import Database, Query, WallClock

ITEMS_A_COMMIT = 500
"""Few enough that a running server's moves do not wait for an import."""

_PAGE = 2000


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
        self,
        import_id: str,
        name: str,
        rows: Sequence[tuple[str, str, object, str | None]],
        action: ChangeKind = "rows",
    ) -> Counter[str]:
        """Each row is a collection, a key, an item, and the key of the item that it replaces.

        Counts those that are new, by collection.
        """
        checked = await asyncio.to_thread(_as_stored, rows)
        added: Counter[str] = Counter()
        for first in range(0, len(checked), ITEMS_A_COMMIT):
            batch = checked[first : first + ITEMS_A_COMMIT]
            added += await self._database.write(self._store(import_id, name, action, batch))
        return added

    async def remove(self, keys: Sequence[str], file: str = "") -> None:
        """Removes items, as one change. With `file`, that file is also forgotten."""
        removal_id = secrets.token_hex(8)

        def remove(batch: Sequence[str]) -> Query[None]:
            changes = []
            for key in batch:
                if old := (yield from content.remove(self._game, key)):
                    changes.append(ItemChange(None, old))
            if changes or file:
                part = ImportPart(removal_id, file, self._clock(), [], changes, action="removal")
                yield from content.put_part(self._game, part)
                yield from content.new_edition(self._game)

        for first in range(0, max(len(keys), 1), ITEMS_A_COMMIT):
            await self._database.write(remove(keys[first : first + ITEMS_A_COMMIT]))

    async def history(self) -> list[ContentChange]:
        """Gives the imports and removals that have not been taken back, the oldest first."""
        return await self._database.read(content.history(self._game))

    async def last_change(self) -> ContentChange | None:
        """Gives what `undo` should take back next. A fetch that added nothing is no change."""
        changes = reversed(await self.history())
        return next((c for c in changes if c.action != "rows" or c.added or c.replaced), None)

    async def undo(self, change_id: str) -> None:
        """If it is cut short, the rest of the change is still the last, to be undone again."""
        for change in await self.history():
            if change.id == change_id:
                for key, part in reversed(change.parts.items()):
                    await self._database.write(self._undo(key, part))

    def _store(
        self,
        import_id: str,
        name: str,
        action: ChangeKind,
        batch: Sequence[tuple[Item, str | None]],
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
        keys = [key for (_, key, _), _ in batch]
        part = ImportPart(import_id, name, self._clock(), keys, changes, action=action)
        yield from content.put_part(self._game, part)
        return added

    def _undo(self, key: str, part: ImportPart) -> Query[None]:
        if not (yield from content.take_part(key, part)):
            return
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
