"""The rules' hold on time: the deadlines of open waits, and the table's clock for those asked."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial

from parlour.engine.play import ongoing
from parlour.engine.play.pending import Duration, Pending, as_timedelta
from parlour.engine.play.run import Run, acting, running
from parlour.engine.play.turns import SeatClock

_Timer = Pending | SeatClock
_Setting = tuple[datetime | None, timedelta | None]
"""A deadline, or else the time that is left while it stands still."""


class Clock:
    """The `Clock`, which is `state.clock`, reads and changes the deadlines of the open waits.

    That includes the table's clock for the seats that they ask. Each method works on every open
    wait, unless `wait` (a name) or `seat` picks some.
    """

    def left(self, *, wait: str | None = None, seat: int | None = None) -> timedelta | None:
        """Returns the time to the nearest deadline, running or paused, or `None` if none is set."""
        return min((_left(each) for each, _ in _timers(wait, seat)), default=None)

    def pause(self, *, wait: str | None = None, seat: int | None = None) -> None:
        """Stops the deadlines. Moves are still taken, and the next wait's time runs as usual."""
        _change(wait, seat, lambda each: (None, _left(each)))

    def resume(self, *, wait: str | None = None, seat: int | None = None) -> None:
        """Starts the deadlines again, with the time that they had left."""
        _change(wait, seat, lambda each: (running().now + _left(each), None))

    def extend(self, by: Duration, *, wait: str | None = None, seat: int | None = None) -> None:
        """Adds time, or takes it away if `by` is negative."""

        def extended(timer: _Timer) -> _Setting:
            left = max(_left(timer) + as_timedelta(by), timedelta())
            return (None, left) if timer.deadline is None else (running().now + left, None)

        _change(wait, seat, extended)


def _left(timer: _Timer) -> timedelta:
    if timer.deadline is not None:
        return timer.deadline - running().now
    return timer.paused_with or timedelta()


def _timers(wait: str | None, seat: int | None) -> Iterator[tuple[_Timer, Callable[..., None]]]:
    """Each with the function that sets it."""
    run = running()
    clocks = dict(run.turns.clocks) if run.turns else {}
    waits = [(x, partial(run.change_wait, path)) for path, x in run.tree.strands.items()]
    # The flow may be on its way back to these, so their deadlines still count.
    waits += [(x, partial(ongoing.retime, run, path)) for path, x in (run.ongoing or {}).items()]
    for strand, change in waits:
        pending = strand.request
        if type(pending) is not Pending or wait not in (None, strand.site.name):
            continue
        if pending.is_timed and (seat is None or seat in pending.seats):
            yield pending, change
        for asked in pending.seats if clocks and not pending.ongoing else ():
            if seat in (None, asked) and asked in clocks and clocks[asked].opened == pending.opened:
                yield clocks.pop(asked), partial(_set_clock, run, asked)


def _set_clock(run: Run, seat: int, **setting: object) -> None:
    run.turns = run.turns and run.turns.with_clock(seat, **setting)


def _change(wait: str | None, seat: int | None, change: Callable[[_Timer], _Setting]) -> None:
    acting("the clock").events.stands = True  # An undo could not tell what time is owed.
    for timer, set_to in _timers(wait, seat):
        deadline, paused_with = change(timer)
        set_to(deadline=deadline, paused_with=paused_with)
