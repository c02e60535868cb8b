"""`Drafts`: the drafts that players keep in one game."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

import msgspec

from parlour.engine import Text
from parlour.hall.drafts import holdings, keeping
from parlour.hall.drafts.draft import MOST_FILES, MOST_PARTS, Draft
from parlour.hall.drafts.file import MB, File, named_apart
from parlour.hall.drafts.files import Contents, bytes_in
from parlour.hall.drafts.storage import Storage
from parlour.hall.errors import BrokenPlugin, Conflict, NotFound, Refused, TooLarge, check_key
from parlour.hall.time import to_datetime
from parlour.store.database import Query

T = TypeVar("T")

MOST_DRAFTS = 100
LARGEST_DRAFT = MB
_MOST_KEYS = 50


class Drafts:
    """`Drafts`, which is `house.drafts`, keeps what one game's players [are writing](drafts.md).

    `owner` is the id of the player who is asking, as `request.holder()` returns it. A method that
    takes one refuses with `no_such_draft` (404) or `not_the_author` (401 or 403).
    """

    def __init__(self, storage: Storage) -> None:
        self._storage, self._game, self._read = storage, storage.game, storage.database.read

    async def create(
        self,
        owner: str,
        fields: Mapping[str, Any],
        parts: Mapping[str, Mapping[str, Any]] | None = None,
        files: Contents = (),
        *,
        id: str | None = None,
        is_new: bool = True,
    ) -> Draft:
        """Makes a draft and returns it, or returns the owner's draft that has this `id` already.

        Make the id from the form's key with `secret_id`. `parts` has each part's fields by its id.
        `files` is a list of stored `File`s, or a dict of new ones with their bytes. With
        `is_new=False` no limit refuses it, which is for what you stored in another way before.
        """
        draft_id = id or secrets.token_hex(10)
        if not (draft_id.isascii() and draft_id.isalnum()):
            raise BrokenPlugin("A draft's id has only letters and digits.")
        deleted = set()  # They are read beforehand, as everyone's moves wait for a transaction.
        if is_new and len(await self._read(keeping.ids_of(self._game, owner))) >= MOST_DRAFTS:
            deleted = {each.id for each in await self.list(owner, deleted=True)}

        def create(now: int) -> Query[Draft]:
            if made := (yield from keeping.load(self._game, draft_id)):
                return _own(made, owner, even_deleted=True)
            draft = Draft(id=draft_id, game=self._game, owner=owner, changed_at=to_datetime(now))
            draft.fields = dict(fields)
            draft.parts = {name: dict(part) for name, part in (parts or {}).items()}
            for each in files:
                if (file := named_apart(each, draft.files)) not in draft.files:
                    draft.files.append(file)
            storing = keeping.store(draft, now, bytes_in(files))
            if is_new:
                _check_size(draft)
                others = yield from keeping.ids_of(self._game, owner)
                if len({*others} - deleted) >= MOST_DRAFTS:
                    detail = Text(
                        "You can keep {most} of these. Delete one first.", most=MOST_DRAFTS
                    )
                    raise Conflict("too_many_drafts", detail)
                storing = self._storage.within_limits(owner, now, storing)
            yield from storing
            return draft

        return await self._storage.write(create)

    async def get(self, id: str, owner: str | None, *, even_deleted: bool = False) -> Draft:
        """Returns one of the owner's drafts."""
        draft = await self._read(keeping.load(self._game, id))
        return _own(draft, owner, even_deleted=even_deleted)

    async def peek(self, id: str) -> Draft | None:
        """Returns a draft whoever owns it, or `None` if there is none or it has been deleted."""
        draft = await self._read(keeping.load(self._game, id))
        return None if draft is None or draft.deleted_at else draft

    async def list(self, owner: str | None, *, deleted: bool = False) -> list[Draft]:
        """Returns a player's drafts, or those that can be restored. The last changed is first."""
        database = self._storage.database
        return await keeping.listed(database, self._game, owner, deleted=deleted) if owner else []

    async def change(
        self, id: str, owner: str | None, edit: Callable[[Draft], T], key: str | None = None
    ) -> T:
        """Calls the plain function `edit(draft)` inside a transaction, and stores the draft.

        It returns what `edit` returns. If `edit` raises, nothing is stored. A repeated `key`
        changes nothing and returns the same again, so with a key `edit` must return plain JSON.
        """
        check_key(key)

        def change(now: int) -> Query[T]:
            draft = _own((yield from keeping.load(self._game, id)), owner, even_deleted=True)
            if key is not None and key in draft.keys:
                return cast(T, draft.keys[key])
            before, outcome = msgspec.json.encode(draft), edit(draft)
            if msgspec.json.encode(draft) != before:
                _check_size(draft)
                if key is not None:
                    draft.keys = dict([*draft.keys.items(), (key, outcome)][-_MOST_KEYS:])
                draft.changed_at = to_datetime(now)
                yield from keeping.store(draft, now)
            return outcome

        return await self._storage.write(change)

    async def add_file(
        self,
        id: str,
        owner: str | None,
        name: str,
        data: bytes,
        check: Callable[[Draft], object] | None = None,
    ) -> File:
        """Cleans an upload, adds it to a draft, and returns its `File`.

        A different file with a name that is taken gets a number, as in `map-2.png`. `check(draft)`
        is given the draft as it would then be, and may refuse it.
        """
        await self.get(id, owner)
        cleaned, data = await self._storage.clean(name, data)

        def add(now: int) -> Query[File]:
            draft = _own((yield from keeping.load(self._game, id)), owner)
            if (file := named_apart(cleaned, draft.files)) not in draft.files:
                draft.files.append(file)
                draft.changed_at = to_datetime(now)
                _check_size(draft)
                if check is not None:
                    check(draft)
                storing = keeping.store(draft, now, {file.id: data})
                yield from self._storage.within_limits(draft.owner, now, storing)
            return file

        return await self._storage.write(add)

    async def copy(self, id: str, to: str, *, new_id: str | None = None) -> Draft:
        """Gives the player `to` a copy of a draft, whoever owns it. You decide who may ask."""
        if (draft := await self.peek(id)) is None:
            raise _no_such_draft()
        return await self.create(to, draft.fields, draft.parts, draft.files, id=new_id)

    async def deal(self, id: str, owner: str | None) -> Draft | None:
        """Returns a draft for a match that your plugin is making, or `None` unless it is `owner`'s.

        Its files stay until the game's matches of that time have been pruned, whatever becomes of
        the draft. A provider has `Supply.draft` for this.
        """

        def deal(now: int) -> Query[Draft | None]:
            draft = yield from keeping.load(self._game, id)
            if draft is None or draft.deleted_at or draft.owner != owner:
                return None
            if draft.files:
                yield from keeping.keep_for_matches(draft, now)
            return draft

        return await self._storage.write(deal)

    async def delete(self, id: str, owner: str | None, *, for_good: bool = False) -> None:
        """Deletes a draft. Unless that is `for_good`, `restore` can bring it back."""

        def delete(now: int) -> Query[None]:
            draft = _own((yield from keeping.load(self._game, id)), owner, even_deleted=True)
            draft.deleted_at = draft.changed_at = draft.deleted_at or to_datetime(now)
            yield from keeping.erase(draft, now) if for_good else keeping.store(draft, now)

        await self._storage.write(delete)

    async def restore(self, id: str, owner: str | None) -> None:
        """Brings back a draft that was deleted."""
        await self.change(id, owner, lambda draft: setattr(draft, "deleted_at", None))

    async def usage(self, owner: str) -> tuple[int, int]:
        """Returns the bytes that a player keeps in all games together, and their allowance."""
        return await self._read(holdings.used_by_player(owner)), self._storage.allowance


def _own(draft: Draft | None, owner: str | None, *, even_deleted: bool = False) -> Draft:
    if draft is None or (draft.deleted_at and not (even_deleted and draft.owner == owner)):
        raise _no_such_draft()
    if draft.owner != owner:
        detail = Text("Only its author can open this, from the browser or account that made it.")
        raise Refused(403 if owner else 401, "not_the_author", detail)
    return draft


def _no_such_draft() -> Refused:
    return NotFound("no_such_draft", "There is no such draft. It may have been deleted.")


def _check_size(draft: Draft) -> None:
    if len(draft.parts) > MOST_PARTS or len(draft.files) > MOST_FILES:
        detail = Text(
            "A draft can have up to {parts} parts and {files} files.",
            parts=MOST_PARTS,
            files=MOST_FILES,
        )
        raise TooLarge("too_large", detail)
    if len(msgspec.json.encode([draft.fields, draft.parts, draft.clashes])) > LARGEST_DRAFT:
        raise TooLarge(
            "too_large", Text("A draft can have up to {most} MB of text.", most=LARGEST_DRAFT // MB)
        )
    # Deleted parts have as much room again, and the oldest give way.
    while len(draft.removed) > 1 and len(msgspec.json.encode(draft.removed)) > LARGEST_DRAFT:
        del draft.removed[0]
