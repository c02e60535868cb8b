"""The files of events and drafts. They are documents, so backups and copies take them along."""

import asyncio
from collections.abc import AsyncIterator, Iterable

import msgspec

from parlour.games.escape.files import (
    MB,
    Contents,
    File,
    by_key,
    check_amount,
    file_key,
    named_apart,
)
from parlour.plugin import Document, Documents, Refused

_INDEX = "files/1"
"""One owner's list of files. An owner is an event or a draft."""
_PIECE = "file-piece/1"
_PIECE_SIZE = 256 * 1024
"""Files are kept in pieces, so that a slow phone holds one piece in memory and not a file."""
_LEAST_CHARGE = 64 * 1024
_MOST_OWNERS = 100_000


class FileStore:
    def __init__(self, documents: Documents, storage_mb: int) -> None:
        self._documents, self._room = documents, storage_mb * MB
        self._changing = asyncio.Lock()

    async def files_of(self, owner: str) -> dict[str, File]:
        return by_key(_listed(await self._documents.get(_INDEX, owner) or b"[]"))

    async def contents_of(self, owner: str) -> Contents:
        return {
            file: b"".join([piece async for piece in self.read(owner, file, 0, file.size)])
            for file in (await self.files_of(owner)).values()
        }

    async def read(self, owner: str, file: File, start: int, end: int) -> AsyncIterator[bytes]:
        for at in range(start - start % _PIECE_SIZE, end, _PIECE_SIZE):
            piece = await self._documents.get(_PIECE, _key(owner, file, at))
            if piece is None:
                return  # It has been deleted meanwhile.
            yield piece[max(start - at, 0) : end - at]

    async def check_room(self, owner: str, new: Iterable[File]) -> None:
        """Raises `InvalidScenario` past a scenario's limits, and `Refused` past the server's."""
        held = await self.files_of(owner)
        after = list((held | by_key(new)).values())
        check_amount(after)
        if (growth := _charge(after) - _charge(held.values())) > 0:
            indexes = await self._documents.list(_INDEX, limit=_MOST_OWNERS)
            if growth + sum(_charge(_listed(each)) for each in indexes.values()) > self._room:
                detail = (
                    "This server has no room for more files. Delete an event or a scenario, "
                    "or have storage_mb raised under [escape] in its settings."
                )
                raise Refused(409, "storage_full", detail)

    async def add(self, owner: str, contents: Contents) -> list[File]:
        """Gives the files as they are now named. Each has its own commit, so moves get between."""
        async with self._changing:
            contents = named_apart(contents, await self.files_of(owner))
            await self.check_room(owner, contents)
            for file, data in contents.items():
                pieces = [
                    Document(_PIECE, _key(owner, file, at), data[at : at + _PIECE_SIZE])
                    for at in range(0, file.size, _PIECE_SIZE)
                ]
                held = await self.files_of(owner)
                await self._change(owner, held, held | by_key([file]), pieces)
        return list(contents)

    async def remove(self, owner: str, name: str | None = None) -> None:
        """One file, or all."""
        async with self._changing:
            held = await self.files_of(owner)
            kept = {key: held[key] for key in held if name is not None and key != file_key(name)}
            await self._change(owner, held, kept, [])

    async def _change(
        self, owner: str, held: dict[str, File], kept: dict[str, File], pieces: list[Document]
    ) -> None:
        index = Document(_INDEX, owner, msgspec.json.encode(list(kept.values())))
        unused = _keys(owner, held.values()) - _keys(owner, kept.values())
        await self._documents.change(
            put=[*pieces, index] if kept else [],
            remove=[(_INDEX, owner), *((_PIECE, each) for each in unused)],
        )


def _listed(index: bytes) -> list[File]:
    return msgspec.json.decode(index, type=list[File])


def _charge(files: Iterable[File]) -> int:
    return sum(max(each.size, _LEAST_CHARGE) for each in files)


def _key(owner: str, file: File, at: int) -> str:
    return f"{owner}/{file.digest}/{at}"


def _keys(owner: str, files: Iterable[File]) -> set[str]:
    return {_key(owner, each, at) for each in files for at in range(0, each.size, _PIECE_SIZE)}
