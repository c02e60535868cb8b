"""Lists of tables, read straight from the database."""

from collections.abc import Callable, Sequence
from typing import Any

from parlour.engine import Game
from parlour.hall.features.seating import can_be_joined
from parlour.hall.loading import table_from
from parlour.hall.meter.visits import in_slices
from parlour.hall.realtime.attendance import Attendance
from parlour.hall.table.changes import Conditions
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.store import matches
from parlour.store.database import Database, Query
from parlour.store.matches import MatchStatus, PageCursor

MOST_JOINABLE = 500
_MOST_IN_PLAY = 100


class Listing:
    def __init__(
        self,
        database: Database,
        conditions: Callable[[], Conditions],
        attendance: Attendance,
    ) -> None:
        self._attendance = attendance
        self._database, self._conditions = database, conditions

    async def listed(
        self, status: MatchStatus, game: str | None, before: PageCursor | None, limit: int
    ) -> list[Update]:
        """Tables that are not private, of games that are offered, newest first."""
        settings = self._conditions().settings
        if game and not settings.offers(game):
            return []
        games = [game] if game else settings.only
        return await self._read(matches.listed_matches(status, games, before, limit, saves=True))

    async def joinable(
        self, game: Game[Any] | None = None, most: int = MOST_JOINABLE
    ) -> list[Table]:
        """Listed tables with a free seat and someone at them, the longest waiting first.

        They come without their matches. `most` is for the open ones, and for each game's in play.
        """
        games, attended = self._conditions().games, self._attendance.attended
        settings = self._conditions().settings
        names: Sequence[str | None] = [game.name] if game else settings.only or [None]
        queries = [attended("open", name, most) for name in names]
        for each in [game] if game else games.values():
            if each.join and each.listed and settings.offers(each.name):
                queries.append(attended("playing", each.name, min(most, _MOST_IN_PLAY)))

        def read() -> Query[dict[str, matches.Stored]]:
            ids: list[str] = []
            for query in queries:
                ids += yield from query
            return (yield from matches.load_matches(ids, saves=False))

        found = (each.table for each in await self._read(read()))
        tables = [x async for x in in_slices(found) if x.game and can_be_joined(x)]
        return sorted(tables, key=lambda table: table.created_at)

    async def is_attended(self, table: Table) -> bool:
        return await self._attendance.is_attended(table)

    async def in_play(self, before: PageCursor | None, limit: int) -> list[Table]:
        """Newest first, without their matches."""
        only = self._conditions().settings.only
        found = await self._read(matches.listed_matches("playing", only, before, limit))
        return [each.table for each in found]

    async def of_player(
        self,
        player_id: str,
        status: str | None,
        game: str | None,
        before: PageCursor | None,
        limit: int,
    ) -> list[Update]:
        """Those that they sit at or host, newest first."""

        def read() -> Query[dict[str, matches.Stored]]:
            found = yield from matches.matches_of(player_id, status, game, before, limit, True)
            found |= yield from matches.hosted_by(player_id, status, game, before, limit, True)
            ids = sorted(found, key=lambda each: (found[each][0].created_at, each), reverse=True)
            return {each: found[each] for each in ids[:limit]}

        return await self._read(read())

    async def _read(self, query: Query[dict[str, matches.Stored]]) -> list[Update]:
        found, conditions = await self._database.read(query), self._conditions()
        return [
            conditions.update(table_from(each, conditions.games))
            async for each in in_slices(found.values())
        ]
