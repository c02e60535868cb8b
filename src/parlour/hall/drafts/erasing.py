"""Erases all of one player's drafts and files, in every game, with no way to restore them."""

from parlour.hall.drafts import holdings, keeping
from parlour.hall.drafts.holdings import Holding
from parlour.store import matches
from parlour.store.database import Database, Query


async def _copies_of(database: Database, owner: str) -> list[tuple[str, str]]:
    """Gives the table and the draft's id of each copy that a table has kept."""
    found = []
    for table, id in await database.read(keeping.copies_for_tables()):
        draft = await database.read(keeping.kept_for_table(table, id))
        if draft and draft.owner == owner:
            found.append((table, id))
    return found


async def open_tables_dealt_by(database: Database, owner: str) -> list[str]:
    """Gives the tables that have yet to be dealt from one of a player's drafts."""
    ids = [table for table, _ in await _copies_of(database, owner)]
    found = await database.read(matches.load_matches(ids, saves=False))
    return [row.id for row, _ in found.values() if row.status == "open"]


async def erase_all_of(database: Database, owner: str) -> None:
    """Each draft has a transaction of its own, since together they may come to 100 MB."""
    for table, id in await _copies_of(database, owner):
        await database.write(keeping.forget_copy(table, id))
    for holding in await database.write(_holdings_once_changes_end(owner)):
        await database.write(_erase(holding))


def _holdings_once_changes_end(owner: str) -> Query[list[Holding]]:
    yield from holdings.begin()
    return (yield from holdings.holdings_of(owner))


def _erase(holding: Holding) -> Query[None]:
    now, game = (yield from holdings.begin()), holding.game
    if holding.holder.startswith(keeping.OF_A_DRAFT):
        id = holding.holder.removeprefix(keeping.OF_A_DRAFT)
        yield from holdings.hold(Holding(game, keeping.OF_MATCHES + id, ""), now)
        if draft := (yield from keeping.load(game, id)):
            yield from keeping.erase(draft, now)
    yield from holdings.hold(Holding(game, holding.holder, ""), now)
