"""Owners: the players whom the host lets manage the games' content."""

from parlour.store import owners as stored
from parlour.store.database import Database, wall_time
from parlour.store.players import Player


async def is_owner(database: Database, player: Player) -> bool:
    return await database.read(stored.is_owner(player.id))


async def set_owner(database: Database, player: Player, wanted: bool) -> None:
    await database.write(stored.set_owner(player.id, wanted, wall_time()))


async def owners(database: Database) -> list[Player]:
    return await database.read(stored.everyone())
