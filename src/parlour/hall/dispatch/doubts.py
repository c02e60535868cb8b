"""Matches whose batch failed for want of the database, until it is known how they stand."""

from collections.abc import Callable

from parlour.hall.settings import Settings
from parlour.hall.time import HallTime
from parlour.store.changes import Change, rehearse
from parlour.store.database import Database, Unavailable


class Doubts:
    """A heartbeat can pass where a move cannot, as when one row is locked. So an outage lasts
    until each write that failed has been tried again, and rolled back.
    """

    def __init__(self, database: Database, time: HallTime, settings: Settings) -> None:
        self._database, self._time, self._settings = database, time, settings
        self._matches: dict[str, Change | None] = {}
        self.blocked: set[str] = set()
        """Those that failed again. They are refused at once, so that no batch waits for them."""

    def add(self, match_id: str, change: Change | None) -> None:
        self._matches[match_id] = change or self._matches.get(match_id)
        self._time.is_blocked |= change is not None

    async def settle(self, on_settled: Callable[[str], None]) -> None:
        """Stops at the first that fails, which goes last the next time."""
        while self._matches and not self._time.interrupted:
            match_id, change = next(iter(self._matches.items()))
            try:
                if change is not None:
                    await rehearse(self._database, change, self._settings.unfinished_matches)
            except Unavailable as error:
                self._matches[match_id] = self._matches.pop(match_id)
                if error.is_a_lock:
                    self.blocked.add(match_id)
                raise
            if self._matches[match_id] is change:
                del self._matches[match_id]
            self.blocked.discard(match_id)
            self._time.is_blocked = any(self._matches.values())
            on_settled(match_id)
