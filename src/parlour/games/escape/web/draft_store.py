"""The scenarios that hosts are writing, as they are stored."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from msgspec import Struct

from parlour.games.escape.drafts import Values, as_file
from parlour.games.escape.files import Contents
from parlour.games.escape.web.file_store import FileStore
from parlour.plugin import Document, Player, Refused
from parlour.plugin.web import Server
from parlour.puzzles import MAX_SCENARIO_BYTES

_DRAFT = "draft/1"
MOST_DRAFTS = 50


class Draft(Struct):
    id: str
    host: str
    values: Values


class DraftStore:
    def __init__(self, server: Server, files: FileStore) -> None:
        self._documents, self._files = server.documents, files
        self._new = server.limit(10, "new scenarios by one address")
        self._changing = asyncio.Lock()

    async def create(self, host: Player, address: str, values: Values, files: Contents) -> Draft:
        self._new.spend(address)
        if len(await self.written_by(host)) >= MOST_DRAFTS:
            detail = f"You can keep {MOST_DRAFTS} scenarios. Download one and delete it first."
            raise Refused(409, "too_many_drafts", detail)
        draft = Draft(secrets.token_hex(10), host.id, values)
        await self._files.check_room(draft.id, files)
        await self._documents.change([_document(draft)])
        await self._files.add(draft.id, files)
        return draft

    async def get(self, id: str, player: Player | None) -> Draft:
        body = await self._documents.get(_DRAFT, id) if id.isalnum() else None
        if body is None:
            raise Refused(404, "no_such_draft", "There is no such scenario. It may be deleted.")
        draft = msgspec.json.decode(body, type=Draft)
        if player is None or player.id != draft.host:
            detail = "Only its author can open this, from the browser or account that made it."
            raise Refused(403 if player else 401, "not_the_author", detail)
        return draft

    @asynccontextmanager
    async def changing(self, id: str, player: Player | None) -> AsyncIterator[Draft]:
        """Stores the draft as the block leaves it, unless that raises."""
        async with self._changing:
            draft = await self.get(id, player)
            yield draft
            # With room above a file's limit, so that a draft which passes it can be cut down.
            if len(as_file(draft.values)) > 2 * MAX_SCENARIO_BYTES:
                detail = f"A scenario can be up to {MAX_SCENARIO_BYTES // 1024} KiB."
                raise Refused(413, "too_large", detail)
            await self._documents.change([_document(draft)])

    async def written_by(self, host: Player) -> list[Draft]:
        """Newest first."""
        bodies = reversed((await self._documents.list(_DRAFT, host.id)).values())
        return [msgspec.json.decode(body, type=Draft) for body in bodies]

    async def delete(self, draft: Draft) -> None:
        async with self._changing:
            await self._files.remove(draft.id)
            await self._documents.change(remove=[(_DRAFT, draft.id)])

    async def hand_over(self, guest: Player, account: Player) -> None:
        async with self._changing:
            drafts = (await self.written_by(guest))[::-1]
            await self._documents.change(
                put=[_document(Draft(each.id, account.id, each.values)) for each in drafts],
                remove=[(_DRAFT, each.id) for each in drafts],
            )


def _document(draft: Draft) -> Document:
    return Document(_DRAFT, draft.id, msgspec.json.encode(draft), draft.host)
