"""Owners: the players whom the host lets manage the games' content."""

from parlour.store import documents, players
from parlour.store.database import Database, wall_time
from parlour.store.players import Player

_OWNER = "parlour.owner/1"
"""The kind of a document, whose key is the player's id."""


async def is_owner(database: Database, player: Player) -> bool:
    return await database.read(documents.get_document(_OWNER, player.id)) is not None


async def set_owner(database: Database, player: Player, wanted: bool) -> None:
    await database.write(
        documents.put_document(_OWNER, player.id, b"{}", wall_time())
        if wanted
        else documents.remove_document(_OWNER, player.id)
    )


async def owners(database: Database) -> list[Player]:
    ids = await database.read(documents.list_documents(_OWNER))
    found = [await database.read(players.player_by_id(each)) for each in ids]
    return [player for player in found if player]
