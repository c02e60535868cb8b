"""Ways to take a mend out of the hall again, to show that the simulation would miss it."""

from typing import Any
from unittest.mock import patch

from parlour.hall.features import clocks as timing
from parlour.hall.time import HallTime
from parlour.store import changes, heartbeat


def _never_a_stall(time: HallTime) -> int:
    return time.wall()


def _only_foreseen(error: Exception) -> Any:
    if type(error) not in changes._FAILURES:
        raise error
    return changes._FAILURES[type(error)]


UNDOINGS: dict[str, list[Any]] = {
    # A heartbeat that gets through is taken to mean that moves do.
    "stalls": [
        patch.object(heartbeat, "_NEEDED_BY_MOVES", {}),
        patch.object(HallTime, "_glance", _never_a_stall),
        patch.object(HallTime, "interrupt", lambda time: setattr(time, "interrupted", True)),
    ],
    # A timeout that cannot be paid for is refused as a move would be.
    "antes": [patch.object(timing, "CannotPay", type("Never", (Exception,), {}))],
    # One match's failed commit fails its whole batch.
    "batches": [patch.object(changes, "_failure_in", _only_foreseen)],
}
