"""Lists of tables, read straight from the database."""

from collections.abc import Callable

from parlour.hall.dispatch.slow_lane import SlowLane
from parlour.hall.tables.changes import Conditions
from parlour.hall.tables.table import Table, table_from
from parlour.hall.tables.updates import Update
from parlour.store import matches
from parlour.store.database import Database, Query
from parlour.store.matches import Cursor, Status


class Listing:
    def __init__(
        self, database: Database, conditions: Callable[[], Conditions], lane: SlowLane
    ) -> None:
        self._database, self._conditions, self._lane = database, conditions, lane

    async def listed(
        self, status: Status, game: str | None, before: Cursor | None, limit: int
    ) -> list[Update]:
        """Tables that are not private, newest first."""
        return await self._read(matches.listed_matches(status, game, before, limit, saves=True))

    async def on_show(self, limit: int) -> list[Table]:
        """The newest listed tables that are open, and those in play, without their matches."""

        def both() -> Query[dict[str, matches.Stored]]:
            waiting = yield from matches.listed_matches("open", None, None, limit)
            return waiting | (yield from matches.listed_matches("playing", None, None, limit))

        return [each.table for each in await self._read(both())]

    async def of_player(
        self,
        player_id: str,
        status: str | None,
        game: str | None,
        before: Cursor | None,
        limit: int,
    ) -> list[Update]:
        return await self._read(
            matches.matches_of(player_id, status, game, before, limit, saves=True)
        )

    async def _read(self, query: Query[dict[str, matches.Stored]]) -> list[Update]:
        found, conditions = await self._database.read(query), self._conditions()
        return await self._lane.gather(
            conditions.update(table_from(each, conditions.games)) for each in found.values()
        )
