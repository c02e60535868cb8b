"""The simulation's own account of when no move could commit, whatever the halls believed."""

from faults.simulation.loop import true_time

UNNOTICED = 2.5
"""The seconds of a standstill that clocks may run through, as the manual says."""


class Standstills:
    def __init__(self) -> None:
        self._causes: set[object] = set()
        self._since = 0.0
        self._long: list[tuple[float, float]] = []

    def begin(self, cause: object) -> None:
        if not self._causes:
            self._since = true_time()
        self._causes.add(cause)

    def end(self, cause: object) -> None:
        if cause in self._causes:
            self._causes.remove(cause)
            if not self._causes and true_time() - self._since > UNNOTICED:
                self._long.append((self._since, true_time()))

    def owed(self, start: float, end: float) -> float:
        """The seconds between two moments that no clock may have counted."""
        overlaps = (min(until, end) - max(since, start) for since, until in self._long)
        return sum(max(overlap - UNNOTICED, 0) for overlap in overlaps)
