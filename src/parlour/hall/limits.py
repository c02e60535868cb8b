"""Rate limits. They are kept in memory, by each server for itself."""

import math
import time
from collections import OrderedDict

from parlour.engine import READER, Text
from parlour.hall.errors import TooOften

_MOST_KEYS = 50_000


class RateLimit:
    """A bucket for each key, which holds a minute's worth and refills evenly."""

    def __init__(self, per_minute: int, what: str, *, unlimited: bool = False) -> None:
        self._per_minute, self._what, self._unlimited = per_minute, what, unlimited
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def spend(self, key: str) -> None:
        """Raises a 429 if `key` has nothing left."""
        if wait := self.spend_or_wait(key):
            detail = f"The limit is {self._per_minute:,} {self._what} a minute. Wait {wait} s."
            if READER.get().translates:  # What is limited is a fragment of English.
                detail = Text("That is too often. Wait {n} s.", n=wait)
            raise TooOften("rate_limited", detail, retry_after=wait)

    def refund(self, key: str) -> None:
        """For a limit on failures: each try is paid for first, and a success is given back."""
        if key in self._full_at:
            self._full_at[key] -= 60 / self._per_minute

    def spend_or_wait(self, key: str) -> int:
        """0 if one was spent, or else the seconds until there is one."""
        if self._unlimited:
            return 0
        now = time.monotonic()
        full_at = max(self._full_at.get(key, now), now) + 60 / self._per_minute
        if (too_early := full_at - now - 60) > 1e-6:
            return math.ceil(too_early)
        self._full_at[key] = full_at
        self._full_at.move_to_end(key)
        while len(self._full_at) > _MOST_KEYS or next(iter(self._full_at.values())) < now:
            self._full_at.popitem(last=False)
        return 0
