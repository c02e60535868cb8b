"""Room codes: five letters that can be read across a room, and that end with their table."""

import re
import secrets
import unicodedata

from parlour.hall.errors import NotFound, busy
from parlour.hall.time import SECOND
from parlour.store import rooms
from parlour.store.database import Database, WallClock

LETTERS, LENGTH = "BCDFHJKMNPRSTWXZ", 5
"""No vowels, so no words; and none of G, I, L, O, Q, U and V, which pass for one another."""
_RUDE = re.compile("F.?[CK]|[CK]NT|SH.?T|D.?K|CK|TWT|W.?K|TF|B.?CH|PRN|PNS|SX|NZ|JZ|SPZ|RPD|KMS|BJ")
"""What can still be read as rude with its vowels left out."""
_MOST_TRIES = 50
_UNUSED_FOR = 600 * SECOND


def fresh_code() -> str:
    while _RUDE.search(code := "".join(secrets.SystemRandom().sample(LETTERS, LENGTH))):
        pass
    return code


class Codes:
    def __init__(self, database: Database, clock: WallClock) -> None:
        self._database, self._clock = database, clock

    async def reserve(self, match_id: str, standing_maker: str | None) -> str | None:
        """The same code if it is asked for again. None if that table has come and gone."""
        for _ in range(_MOST_TRIES):
            query = rooms.reserve(match_id, fresh_code(), standing_maker, self._clock())
            if (code := await self._database.write(query)) is not None:
                return code or None
        raise busy()

    async def match_id(self, typed: str) -> str:
        """Case, spaces and dashes do not count."""
        code = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", typed)).upper()
        is_a_code = len(code) == LENGTH and not code.strip(LETTERS)
        if is_a_code and (found := await self._database.read(rooms.match_with(code))):
            return found
        detail = f"No table has that code. It is {LENGTH} letters, and ends with its game."
        raise NotFound("no_such_code", detail)

    async def free_the_ended(self) -> None:
        await self._database.write(rooms.free_codes(self._clock() - _UNUSED_FOR))
