"""The rules' hold on the deadlines of waits that are open."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from msgspec.structs import replace

from parlour.engine.asks import Duration, Pending, as_timedelta
from parlour.engine.state import acting
from parlour.flows.tree import Path

if TYPE_CHECKING:
    from parlour.engine.run import Run


class Clock:
    """Each method works on the waits that are open now: all, or those of one name or seat."""

    def __init__(self, run: "Run") -> None:
        self._run = run

    def left(self, *, wait: str | None = None, seat: int | None = None) -> timedelta | None:
        """The time to the nearest deadline, running or paused. None if there is none."""
        return min((self._left(each) for _, each in self._timed(wait, seat)), default=None)

    def pause(self, *, wait: str | None = None, seat: int | None = None) -> None:
        self._change(wait, seat, lambda each: (None, self._left(each)))

    def resume(self, *, wait: str | None = None, seat: int | None = None) -> None:
        self._change(wait, seat, lambda each: (self._run.now + self._left(each), None))

    def extend(self, by: Duration, *, wait: str | None = None, seat: int | None = None) -> None:
        """Adds time, or takes it away if `by` is negative."""

        def extended(pending: Pending) -> tuple[datetime | None, timedelta | None]:
            left = max(self._left(pending) + as_timedelta(by), timedelta())
            return (None, left) if pending.deadline is None else (self._run.now + left, None)

        self._change(wait, seat, extended)

    def _left(self, pending: Pending) -> timedelta:
        if pending.deadline is not None:
            return pending.deadline - self._run.now
        return pending.paused_with or timedelta()

    def _timed(self, wait: str | None, seat: int | None) -> Iterator[tuple[Path, Pending]]:
        for path, strand in list(self._run.tree.strands.items()):
            pending = strand.request
            if (
                type(pending) is Pending
                and (pending.deadline is not None or pending.paused_with is not None)
                and wait in (None, strand.site.name)
                and (seat is None or seat in pending.seats)
            ):
                yield path, pending

    def _change(
        self,
        wait: str | None,
        seat: int | None,
        change: Callable[[Pending], tuple[datetime | None, timedelta | None]],
    ) -> None:
        tree = acting("the clock").tree
        timed = dict(self._timed(wait, seat))
        for path, pending in timed.items():
            deadline, paused_with = change(pending)
            changed = replace(pending, deadline=deadline, paused_with=paused_with)
            tree.strands[path] = replace(tree.strands[path], request=changed)
        tree.unusual = tree.unusual.union(timed)
