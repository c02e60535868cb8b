"""Who pays for what happens at each table, in time and in storage."""

from collections import OrderedDict, deque

import msgspec

from parlour.hall.dispatch.jobs import Job
from parlour.hall.errors import Refused
from parlour.hall.features.moves import MakeMove
from parlour.hall.handling import creation_in
from parlour.hall.meter.allowance import SMALL, Allowance
from parlour.hall.meter.shares import TRIFLING, Meter, Payer
from parlour.hall.table.commands import Command
from parlour.store.changes import Change, bytes_added

_MOST_TABS, _MOST_TEXTS = 20_000, 200
_FREE = 1024
"""So many bytes of each person's move are not counted. The rate limits bound those."""


class Tabs:
    """A table's timers and bots go on the tab of whoever last changed it."""

    def __init__(self, meter: Meter, allowance: Allowance) -> None:
        self._meter, self._allowance = meter, allowance
        self._tabs: OrderedDict[str, Payer] = OrderedDict()
        self._texts: deque[str] = deque(maxlen=_MOST_TEXTS)
        """The digests of long texts that have been paid for. Other matches share them free."""

    def payer_for(self, match_id: str) -> Payer:
        """A table that nobody has touched on this server pays for itself."""
        last = self._tabs.get(match_id)
        return last.tables if last and last.network else self._meter.payer("", match_id)

    def has_room(self, payer: Payer) -> bool:
        return self._allowance.has_room(payer)

    def lack_of_room(self, payer: Payer, command: Command) -> Refused | None:
        """Whoever has used up their allowance can open no table, and make no large move."""
        is_large = type(command) is MakeMove and len(_as_json(command.move)) > _FREE
        return self._allowance.refusal(payer, SMALL) if is_large or creation_in(command) else None

    def settle(self, jobs: list[Job], seconds: float, stored: Change | None, now: float) -> None:
        """Charges one match's jobs for their own time, and for a part each of what they shared."""
        count = len(jobs)
        size = self._size_of(stored) // count if stored else 0
        for job in jobs:
            payer, command = job.payer, job.command
            payer.unbilled += job.seconds + seconds / count
            if payer.unbilled > TRIFLING or command.is_unasked:
                payer.charge(0, now)
            if size:
                if (counted := size - _FREE if type(command) is MakeMove else size) > 0:
                    self._allowance.charge(payer, counted)
                if job.steps and not command.is_unasked:
                    self._tabs[job.match_id] = payer
        if len(self._tabs) > _MOST_TABS:
            self._tabs.popitem(last=False)

    def _size_of(self, change: Change) -> int:
        size, shared = bytes_added(change)
        for digest in shared.keys() - self._texts if shared else ():
            size += shared[digest]
            self._texts.append(digest)
        return size


def _as_json(move: object) -> bytes:
    try:
        return msgspec.json.encode(move)
    except (UnicodeError, TypeError, RecursionError):
        return b""  # It is refused when its turn comes.
