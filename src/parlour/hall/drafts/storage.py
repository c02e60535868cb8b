"""`Storage`: one game's way to change drafts, files and documents, within the allowances."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from parlour.engine import Game, Text
from parlour.hall.drafts import holdings, keeping
from parlour.hall.drafts.file import MB, File, clean_file
from parlour.hall.errors import Conflict, Refused, shut_out
from parlour.hall.meter.allowance import SMALL, Allowance
from parlour.hall.meter.shares import Payer
from parlour.hall.meter.visits import SharedLock, current_payer
from parlour.hall.settings import Settings
from parlour.hall.time import to_datetime
from parlour.store import players
from parlour.store.database import Database, Query

T = TypeVar("T")

_GAME_STORAGE_MB = 1000
"""The room for a game's files, drafts and documents, unless its settings have a `storage_mb`."""


class _Used(NamedTuple):
    by_player: int
    files: int
    by_game: int
    """Its files, and all its text."""


class Storage:
    def __init__(
        self, database: Database, settings: Settings, game: Game[Any], daily: Allowance
    ) -> None:
        self.database, self.game, self._daily = database, game.name, daily
        self.allowance = settings.player_storage_mb * MB
        self._room_for_files = getattr(settings.of_game(game), "storage_mb", _GAME_STORAGE_MB) * MB
        # A host who sets it to 0 wants no files, and still wants the game.
        self._room = self._room_for_files or _GAME_STORAGE_MB * MB
        self._payer: Payer | None = None
        """Who asked for the change that is under way, which may run in another thread."""
        # Changes wait for each other in the database too, but each would hold a connection there.
        self._changing = SharedLock()
        self._cleaning = SharedLock()

    async def write(self, change: Callable[[int], Query[T]]) -> T:
        """Runs a change in one transaction, with no other beside it. It is given the time."""

        def alone() -> Query[T]:
            return (yield from change((yield from holdings.begin())))

        async with self._changing:
            self._payer = current_payer()
            return await self.database.write(alone())

    async def clean(self, name: str, data: bytes) -> tuple[File, bytes]:
        """Files are cleaned one at a time, since a large photo takes much memory."""
        async with self._cleaning:
            return await asyncio.to_thread(clean_file, name, data)

    async def hand_over(self, guest: str, account: str) -> None:
        await self.write(lambda now: keeping.hand_over(guest, account, now))

    def within_limits(self, owner: str | None, now: int, change: Query[None]) -> Query[None]:
        """Makes a change, and refuses it if it takes more room than there is.

        What the owner has deleted is erased first, if that makes enough room.
        """
        if owner is not None and (yield from players.why_shut_out(owner)) == "erased":
            raise shut_out()  # An upload may have begun long before.
        before = yield from self._used(owner)
        yield from change
        yield from keeping.tidy(now)
        after = yield from self._used(owner)
        if owner is not None and self._refusal(before, after):
            for each in (yield from holdings.holdings_of(owner)):
                if each.holder.startswith(keeping.OF_A_DRAFT):
                    deleted = each.game, each.holder, to_datetime(now + 1)
                    yield from keeping.erase_deleted(*deleted, now)
            after = yield from self._used(owner)
        if refusal := self._refusal(before, after):
            raise refusal
        self._daily.spend(self._payer, after.by_game - before.by_game)

    def charge_for_a_small_change(self, size: int) -> None:
        self._daily.spend(current_payer(), size)

    def _used(self, owner: str | None) -> Query[_Used]:
        by_player = 0 if owner is None else (yield from holdings.used_by_player(owner))
        files = yield from holdings.used_by_game(self.game)
        return _Used(by_player, files, files + (yield from keeping.size_of_texts(self.game)))

    def _refusal(self, before: _Used, after: _Used) -> Refused | None:
        has_too_many_files = after.files > max(self._room_for_files, before.files)
        if has_too_many_files or after.by_game > max(self._room, before.by_game + SMALL):
            detail = Text(
                "This server has no room left for that. Room is made by deleting something, "
                "or by raising storage_mb under [{game}] in its settings.",
                game=self.game,
            )
        elif after.by_player > max(self.allowance, before.by_player):
            detail = Text(
                "Each person can keep {most:,} MB here, and that would be more. "
                "Make it smaller, or delete something that you no longer need.",
                most=self.allowance // MB,
            )
        else:
            return None
        return Conflict("storage_full", detail)
