"""Moves the drafts and files that release 0.1.0 stored into the house's own keeping.

Each is moved when it is first asked for. Those with files are also moved in the background, so
that they soon count against `storage_mb`. A move that is cut short is simply made again.
"""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.games.escape.drafts import taken_apart
from parlour.games.escape.files import Contents
from parlour.games.escape.web.records import Records
from parlour.plugin import House, clean_file

_DRAFT, _INDEX, _PIECE = "draft/1", "files/1", "file-piece/1"
_PIECE_SIZE = 256 * 1024
_EVERY = 1_000_000


class _OldDraft(Struct):
    host: str
    values: dict[str, Any]


class _OldFile(Struct):
    name: str
    size: int
    digest: str

    def keys(self, id: str) -> list[str]:
        return [f"{id}/{self.digest}/{at}" for at in range(0, self.size, _PIECE_SIZE)]


class Upgrade:
    def __init__(self, house: House) -> None:
        self._house, self._documents = house, house.documents
        self._moving = asyncio.Lock()

    async def move_all_files(self) -> None:
        for id in await self._documents.list(_INDEX, limit=_EVERY):
            with suppress(Exception):  # Whoever asks for it will try again, and is told why not.
                await self.move(id)

    async def move_drafts_of(self, host: str) -> None:
        for id in await self._documents.list(_DRAFT, host):
            await self.move(id)

    async def move(self, id: str) -> None:
        """`id` is that of a draft or of an event."""
        get = self._documents.get
        if id.isalnum() and (await get(_INDEX, id) or await get(_DRAFT, id)):
            async with self._moving:
                await self._move(id)

    async def _move(self, id: str) -> None:
        index = await self._documents.get(_INDEX, id)
        files = msgspec.json.decode(index or b"[]", type=list[_OldFile])
        contents = await self._cleaned(id, files)
        # If another server has finished this meanwhile, there is nothing left to do below.
        if body := await self._documents.get(_DRAFT, id):
            old = msgspec.json.decode(body, type=_OldDraft)
            story, puzzles = taken_apart(old.values)
            await self._house.drafts.create(old.host, story, puzzles, contents, id=id, is_new=False)
        elif contents and (event := await Records(self._documents).get_event(id)):
            await self._house.files.keep(id, event.host, contents, is_new=False)
        pieces = [(_PIECE, key) for file in files for key in file.keys(id)]
        await self._documents.change(remove=[(_DRAFT, id), (_INDEX, id), *pieces])

    async def _cleaned(self, id: str, files: list[_OldFile]) -> Contents:
        contents: Contents = {}
        for old in files:
            data = b"".join([await self._documents.get(_PIECE, key) or b"" for key in old.keys(id)])
            if len(data) == old.size:
                file, data = await asyncio.to_thread(clean_file, old.name, data, is_new=False)
                # The digest is in the file's address, which open pages and programs have.
                contents[replace(file, digest=old.digest)] = data
        return contents
