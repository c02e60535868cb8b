"""How much each address, and each player at it, may add to the database in a day."""

from time import perf_counter

from parlour.hall.errors import Conflict, Refused
from parlour.hall.meter.shares import Payer
from parlour.hall.settings import Settings

SMALL = 4096
"""A write of up to this many bytes is never refused, so that play and tidying up can go on."""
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
        payer.stored_until = max(payer.stored_until, now) + seconds * _PLAYERS_PART
        address.stored_until = max(address.stored_until, now) + seconds
        address.has_been_full = address.has_been_full or not self.has_room(payer)

    def has_room(self, payer: Payer, size: int = SMALL) -> bool:
        now, seconds = perf_counter(), size * self._seconds_a_byte
        own = max(payer.stored_until - now, 0) + seconds * _PLAYERS_PART
        shared = max(payer.address.stored_until - now, 0) + seconds
        return self._unlimited or max(own, shared) <= _DAY

    def spend(self, payer: Payer | None, size: int) -> None:
        """Charges for what is about to be stored, or refuses it. A host's command has no payer."""
        if payer is not None:
            if size > SMALL and not self.has_room(payer, size):
                raise self.refusal()
            self.charge(payer, size)

    def refusal(self) -> Refused:
        detail = (
            f"One address can add {self._megabytes:,} MB a day to this server, and one player a "
            "quarter of that. Try again later, or have the setting daily_storage_mb raised."
        )
        return Conflict("storage_full", detail)
