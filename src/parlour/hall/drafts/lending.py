"""`Lending`: how a provider or a menu reads the drafts of whoever is setting a table up.

A provider runs when its table is opened, and again for each newcomer and at the start. The table
keeps a copy of each draft that was read the first time, so no later edit or deletion can break it.
"""

from parlour.hall.drafts import holdings, keeping
from parlour.hall.drafts.draft import Draft
from parlour.store.database import Database, Query


class Lending:
    """One player's drafts in one game, for one run of a provider or a menu."""

    def __init__(
        self, database: Database, game: str, player: str | None, open_table: str | None = None
    ) -> None:
        """`open_table` is the id of the table that is being dealt again, if there is one."""
        self._database, self._game, self._player = database, game, player
        self._open_table = open_table
        self._lent: dict[str, Draft] = {}

    async def list(self) -> list[Draft]:
        if self._player is None:
            return []
        return await keeping.listed(self._database, self._game, self._player)

    async def get(self, id: str) -> Draft | None:
        if self._open_table is not None:
            return await self._database.read(keeping.kept_for_table(self._open_table, id))
        draft = await self._database.read(keeping.load(self._game, id))
        if draft is None or draft.deleted_at or draft.owner != self._player:
            return None
        self._lent[id] = draft
        return draft

    @property
    def has_lent(self) -> bool:
        return bool(self._lent)

    async def keep_for(self, table: str) -> None:
        """Keeps the drafts that were read, and their files, for the table that is being opened."""

        def keep() -> Query[None]:
            now = yield from holdings.begin()
            for draft in self._lent.values():
                yield from keeping.keep_for_table(table, draft, now)
            yield from keeping.tidy(now)

        if self._lent:
            await self._database.write(keep())
