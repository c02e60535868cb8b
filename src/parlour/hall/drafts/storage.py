"""`Storage`: one game's way to change drafts and files, within the allowances."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from parlour.engine import Game
from parlour.hall.drafts import holdings, keeping
from parlour.hall.drafts.file import MB, File, clean_file
from parlour.hall.errors import Conflict, Refused
from parlour.hall.settings import Settings
from parlour.hall.time import to_datetime
from parlour.store.database import Database, Query

T = TypeVar("T")

_GAME_STORAGE_MB = 1000
"""The room for a game's files, unless its settings have a `storage_mb`."""


class Storage:
    def __init__(self, database: Database, settings: Settings, game: Game[Any]) -> None:
        self.database, self.game = database, game.name
        self.allowance = settings.player_storage_mb * MB
        self._room = getattr(settings.of_game(game), "storage_mb", _GAME_STORAGE_MB) * MB
        # Changes wait for each other in the database too, but each would hold a connection there.
        self._changing = asyncio.Lock()
        self._cleaning = asyncio.Lock()

    async def write(self, change: Callable[[int], Query[T]]) -> T:
        """Runs a change in one transaction, with no other beside it. It is given the time."""

        def alone() -> Query[T]:
            return (yield from change((yield from holdings.begin())))

        async with self._changing:
            return await self.database.write(alone())

    async def clean(self, name: str, data: bytes) -> tuple[File, bytes]:
        """Files are cleaned one at a time, since a large photo takes much memory."""
        async with self._cleaning:
            return await asyncio.to_thread(clean_file, name, data)

    async def hand_over(self, guest: str, account: str) -> None:
        await self.write(lambda now: keeping.hand_over(guest, account, now))

    def within_limits(self, owner: str, now: int, change: Query[None]) -> Query[None]:
        """Makes a change, and refuses it if it takes more room than there is.

        What the owner has deleted is erased first, if that makes enough room.
        """
        before = yield from self._used(owner)
        yield from change
        yield from keeping.tidy(now)
        if (yield from self._refusal(owner, before)) is None:
            return
        for each in (yield from holdings.holdings_of(owner)):
            if each.holder.startswith(keeping.OF_A_DRAFT):
                yield from keeping.erase_deleted(each.game, each.holder, to_datetime(now + 1), now)
        if refusal := (yield from self._refusal(owner, before)):
            raise refusal

    def _used(self, owner: str) -> Query[tuple[int, int]]:
        by_player = yield from holdings.used_by_player(owner)
        return by_player, (yield from holdings.used_by_game(self.game))

    def _refusal(self, owner: str, before: tuple[int, int]) -> Query[Refused | None]:
        by_player, by_game = yield from self._used(owner)
        if by_game > max(self._room, before[1]):
            detail = (
                "This server has no room for more files. Delete something of yours, "
                f"or have storage_mb raised under [{self.game}] in its settings."
            )
        elif by_player > max(self.allowance, before[0]):
            detail = (
                f"Each person can keep {self.allowance // MB:,} MB here, and that would be more. "
                "Delete something that you no longer need."
            )
        else:
            return None
        return Conflict("storage_full", detail)
