"""Room codes: five letters that can be read across a room, and that end with their room."""

import re
import secrets
import unicodedata
from contextlib import suppress

from parlour.engine import Text
from parlour.hall.errors import NotFound, busy
from parlour.hall.settings import Settings
from parlour.hall.table.table import Table
from parlour.hall.time import SECOND, HallTime
from parlour.store import rooms
from parlour.store.database import Database, Duplicate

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
    def __init__(self, database: Database, time: HallTime, settings: Settings) -> None:
        self._database, self._time = database, time
        self._span = int(settings.open_table_minutes * 60 * SECOND)

    @property
    def _lasting_from(self) -> int:
        """A room has ended if its latest table did so before this hall time."""
        return self._time.now() - self._span

    def has_ended(self, latest: Table) -> bool:
        return latest.status == "done" and latest.active_at < self._lasting_from

    async def reserve(
        self, match_id: str, standing_maker: str | None, follows: str | None, is_needed: bool
    ) -> str | None:
        """Gives the code of the table that this one follows, or else a new one if it is needed.

        It gives the same if it is asked again, and None if the table has come and gone.
        """
        for _ in range(_MOST_TRIES):
            wanted = rooms.Row(match_id, None, standing_maker, self._time.wall(), follows)
            query = rooms.reserve(wanted, fresh_code() if is_needed else None, self._lasting_from)
            with suppress(Duplicate):
                return await self._database.write(query)
        raise busy()

    async def match_id(self, typed: str) -> str:
        """Case, spaces and dashes do not count."""
        code = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", typed)).upper()
        is_a_code = len(code) == LENGTH and not code.strip(LETTERS)
        query = rooms.match_with(code, self._lasting_from)
        if is_a_code and (found := await self._database.read(query)):
            return found
        detail = Text(
            "No room has that code. It is {length} letters, and ends with its room.", length=LENGTH
        )
        raise NotFound("no_such_code", detail)

    async def free_the_ended(self) -> None:
        unused_before = self._time.wall() - _UNUSED_FOR
        await self._database.write(rooms.free_codes(unused_before, self._lasting_from))
