"""Owners: the players whom the host lets manage the games' content."""

from parlour.store import documents, players
from parlour.store.database import Query
from parlour.store.players import Player

_OWNER = "parlour.owner/1"
"""The kind of a document, whose key is the player's id."""


def is_owner(player_id: str) -> Query[bool]:
    return (yield from documents.get_document(_OWNER, player_id)) is not None


def set_owner(player_id: str, wanted: bool, at: int) -> Query[None]:
    if wanted:
        yield from documents.put_document(_OWNER, player_id, b"{}", at)
    else:
        yield from documents.remove_document(_OWNER, player_id)


def everyone() -> Query[list[Player]]:
    found = []
    for player_id in (yield from documents.list_documents(_OWNER)):
        found.append((yield from players.player_by_id(player_id)))
    return [player for player in found if player]
