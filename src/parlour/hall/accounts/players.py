"""Players and their tokens."""

import hashlib
import secrets
import unicodedata

from parlour.hall.errors import Refused
from parlour.hall.settings import Settings
from parlour.store import players
from parlour.store.database import Database, Query, WallClock
from parlour.store.players import Player

LONGEST_NAME = 40

_JOINERS = "\u200c\u200d"


def clean_name(text: str) -> str:
    """One line of visible text. Joiners stay, since emoji and some scripts are spelt with them."""
    visible = "".join(
        each
        for each in " ".join(unicodedata.normalize("NFC", text).split())
        if unicodedata.category(each) not in ("Cc", "Cf", "Cs") or each in _JOINERS
    )
    name = " ".join(visible.split()).strip(" " + _JOINERS)
    if not 1 <= len(name) <= LONGEST_NAME:
        raise Refused(422, "bad_name", f"A name has 1 to {LONGEST_NAME} characters.")
    return name


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_hash(token: str) -> str:
    """A token is 256 random bits, so a fast hash is as good as a slow one."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Players:
    def __init__(self, database: Database, settings: Settings, wall: WallClock) -> None:
        self._database, self._settings, self._wall = database, settings, wall

    async def add(self, name: str) -> tuple[Player, str]:
        """A new guest, and the token that is their only way back in."""
        player = Player(secrets.token_hex(10), clean_name(name), self._settings.starting_chips)
        token, now = new_token(), self._wall()

        def add() -> Query[None]:
            yield from players.add_player(player, now)
            yield from players.add_token(token_hash(token), player.id, "session", "", now)

        await self._database.write(add())
        return player, token

    async def by_token(self, token: str) -> Player | None:
        return await self._database.read(players.player_by_token(token_hash(token)))

    async def by_outside_id(self, outside_id: str, name: str) -> Player:
        """The player for a user of the surrounding application, made on first sight."""
        player_id = "x" + token_hash(outside_id)[:24]
        if known := await self._database.read(players.player_by_id(player_id)):
            return known
        player = Player(player_id, clean_name(name[:LONGEST_NAME]), self._settings.starting_chips)
        await self._database.write(players.add_player(player, self._wall()))
        return player
