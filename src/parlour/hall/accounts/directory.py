"""Finds players for the host, who may know them by name, login or id."""

import heapq
import unicodedata

from parlour.hall.accounts.logins import as_login
from parlour.hall.errors import NotFound
from parlour.store import accounts, economy, players
from parlour.store.database import Database
from parlour.store.players import Player

_BATCH = 10_000


async def search(database: Database, text: str, limit: int) -> list[Player]:
    """The richest first. It reads every player, as SQLite folds the case of ASCII alone."""
    if not text:
        return await database.read(economy.richest(limit))
    wanted, last = _folded(text), ""
    found: list[Player] = []
    while batch := await database.read(accounts.players_after(last, _BATCH)):
        found += [
            each
            for each in batch
            if wanted in _folded(each.name) or wanted in (each.login or "") or wanted == each.id
        ]
        found = heapq.nlargest(limit, found, key=lambda each: each.chips)
        last = batch[-1].id
    return found


async def one_player(database: Database, text: str) -> Player:
    """By id or login. A name will not do, as anyone may take anyone's."""
    if text.isascii() and (player := await database.read(players.player_by_id(text))):
        return player
    if account := await database.read(accounts.account_by_login(as_login(text) or "")):
        return account[0]
    alike = [
        f"\n  {each.id}  {each.name}, with {each.chips:,} chips"
        for each in await search(database, text, 5)
    ]
    hint = f" Give the id of one of these:{''.join(alike)}" if alike else ""
    raise NotFound("no_such_player", f"No player has the id or login {text!r}.{hint}")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text.strip()).casefold()
