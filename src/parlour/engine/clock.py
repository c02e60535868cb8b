"""The rules' hold on the deadlines of waits that are open."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from parlour.engine.pending import Duration, Pending, as_timedelta
from parlour.engine.run import acting, running
from parlour.flows.tree import Path


class Clock:
    """Each method works on the waits that are open now: all, or those of one name or seat."""

    def left(self, *, wait: str | None = None, seat: int | None = None) -> timedelta | None:
        """The time to the nearest deadline, running or paused. None if there is none."""
        return min((_left(each) for _, each in _timed(wait, seat)), default=None)

    def pause(self, *, wait: str | None = None, seat: int | None = None) -> None:
        _change(wait, seat, lambda each: (None, _left(each)))

    def resume(self, *, wait: str | None = None, seat: int | None = None) -> None:
        _change(wait, seat, lambda each: (running().now + _left(each), None))

    def extend(self, by: Duration, *, wait: str | None = None, seat: int | None = None) -> None:
        """Adds time, or takes it away if `by` is negative."""

        def extended(pending: Pending) -> tuple[datetime | None, timedelta | None]:
            left = max(_left(pending) + as_timedelta(by), timedelta())
            return (None, left) if pending.deadline is None else (running().now + left, None)

        _change(wait, seat, extended)


def _left(pending: Pending) -> timedelta:
    if pending.deadline is not None:
        return pending.deadline - running().now
    return pending.paused_with or timedelta()


def _timed(wait: str | None, seat: int | None) -> Iterator[tuple[Path, Pending]]:
    for path, strand in list(running().tree.strands.items()):
        pending = strand.request
        if (
            type(pending) is Pending
            and (pending.deadline is not None or pending.paused_with is not None)
            and wait in (None, strand.site.name)
            and (seat is None or seat in pending.seats)
        ):
            yield path, pending


def _change(
    wait: str | None,
    seat: int | None,
    change: Callable[[Pending], tuple[datetime | None, timedelta | None]],
) -> None:
    run = acting("the clock")
    for path, pending in _timed(wait, seat):
        deadline, paused_with = change(pending)
        run.change_wait(path, deadline=deadline, paused_with=paused_with)
