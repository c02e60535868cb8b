"""Players and their tokens."""

import hashlib
import secrets

from msgspec.structs import replace

from parlour.hall.ids import Ids
from parlour.hall.names import LONGEST_NAME, clean_name
from parlour.hall.settings import Settings
from parlour.hall.time import SECOND
from parlour.store import players
from parlour.store.database import Database, Query, WallClock
from parlour.store.players import Player, ShutOut

_RETRY_WITHIN = 600 * SECOND


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_hash(token: str) -> str:
    """A token is 256 random bits, so a fast hash is as good as a slow one."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _outside_id(text: str) -> str:
    return players.OUTSIDE + token_hash(text)[: players.OUTSIDE_DIGITS]


class Players:
    def __init__(self, database: Database, settings: Settings, wall: WallClock, ids: Ids) -> None:
        self._database, self._settings, self._wall, self._ids = database, settings, wall, ids

    async def add(self, name: str, key: str | None = None) -> tuple[Player, str]:
        """A new guest, and the token that is their only way back in.

        A form whose reply was lost comes again with the same secret `key` and name. For ten
        minutes that gives the same guest, unless they have since signed out or set a password.
        """
        fresh = Player(secrets.token_hex(10), clean_name(name), self._settings.starting_chips)
        token, now = new_token(), self._wall()

        def add() -> Query[Player]:
            player = fresh
            if key:
                keyed = replace(fresh, id=self._ids.derived("guest", key, fresh.name))
                if (yield from players.add_player(keyed, now)):
                    player = keyed
                else:
                    player = (yield from players.new_guest(keyed.id, now - _RETRY_WITHIN)) or fresh
            if player is fresh:
                yield from players.add_player(fresh, now)
            yield from players.add_token(token_hash(token), player.id, "session", "", now)
            return player

        return await self._database.write(add()), token

    async def by_token(self, token: str) -> Player | None:
        return await self._database.read(players.player_by_token(token_hash(token)))

    async def by_outside_id(self, outside_id: str, name: str) -> Player | None:
        """The player for a user of the surrounding application, made on first sight.

        It is None while they are barred. Someone who erased their player gets a new one.
        """

        def find() -> Query[tuple[str, Player | None, ShutOut | None]]:
            id = _outside_id(outside_id)
            while (why := (yield from players.why_shut_out(id))) == "erased":
                id = _outside_id(self._ids.derived("after erasure", id))
            return id, (yield from players.player_by_id(id)), why

        player_id, known, why = await self._database.read(find())
        if known:
            return None if why else known
        player = Player(player_id, clean_name(name[:LONGEST_NAME]), self._settings.starting_chips)
        await self._database.write(players.add_player(player, self._wall()))
        return player
