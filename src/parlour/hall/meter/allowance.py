"""How much each address, and each player at it, may add to the database in a day."""

from math import ceil
from time import perf_counter

from parlour.engine import Text
from parlour.hall.errors import Conflict, Refused
from parlour.hall.meter.shares import Payer
from parlour.hall.settings import Settings

SMALL = 4096
"""A write of up to this many bytes is never refused, so that things can still be tidied."""
_PLAYERS_PART = 4
"""One player may use a quarter of their address's allowance, so that they leave a class its own."""
_DAY = 86_400


class Allowance:
    """An allowance holds a day's worth, and refills evenly. Each server has its own, in memory."""

    def __init__(self, settings: Settings) -> None:
        self._megabytes, self._unlimited = settings.daily_storage_mb, settings.unlimited
        self._seconds_a_byte = _DAY / (settings.daily_storage_mb * 2**20)

    def charge(self, payer: Payer, size: int) -> None:
        """Adds bytes that have been stored. A negative size gives back what was freed."""
        now, seconds, address = perf_counter(), size * self._seconds_a_byte, payer.address
        if size > 0 and payer.stored_until - now > _DAY:
            return  # They have had their part, and what little they still add is not their class's.
        payer.stored_until = max(payer.stored_until, now) + seconds * _PLAYERS_PART
        address.stored_until = max(address.stored_until, now) + seconds
        address.has_been_full = address.has_been_full or not self.has_room(payer)

    def has_room(self, payer: Payer) -> bool:
        return self.refusal(payer, SMALL) is None

    def spend(self, payer: Payer | None, size: int) -> None:
        """Charges for what is about to be stored, or refuses it. A host's command has no payer."""
        if payer is not None:
            if size > SMALL and (refusal := self.refusal(payer, size)):
                raise refusal
            self.charge(payer, size)

    def refusal(self, payer: Payer, size: int) -> Refused | None:
        """Gives the refusal of so many bytes, or None if there is room for them."""
        now, seconds = perf_counter(), size * self._seconds_a_byte
        own = max(payer.stored_until - now, 0) + seconds * _PLAYERS_PART
        shared = max(payer.address.stored_until - now, 0) + seconds
        if self._unlimited or max(own, shared) <= _DAY:
            return None
        size_a_day = self._megabytes / (_PLAYERS_PART if own > _DAY else 1)
        if own > _DAY:
            limit = Text("One player can add {n:,g} MB a day to this server", n=size_a_day)
        else:
            limit = Text("One network address can add {n:,g} MB a day to this server", n=size_a_day)
        remedy = Text("The server's setting daily_storage_mb can raise that.")
        if seconds * _PLAYERS_PART > _DAY:
            detail = Text("{limit}, and this alone is more. {remedy}", limit=limit, remedy=remedy)
            return Conflict("storage_full", detail)
        wait = ceil(max(own, shared) - _DAY)
        detail = Text(
            "{limit}. There will be room for this in {n:,} min. {remedy}",
            limit=limit,
            n=ceil(wait / 60),
            remedy=remedy,
        )
        return Conflict("storage_full", detail, retry_after=wait)
