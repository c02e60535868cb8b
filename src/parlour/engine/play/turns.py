"""The table's clock: how long each seat has to answer. It is a value, and part of the match."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from parlour.engine.play.pending import Pending


class TimeControl(Struct, frozen=True, omit_defaults=True):
    seconds: float
    increment: float | None = None
    """If there is one, `seconds` is a bank for the whole match, and not a limit for each wait."""

    @property
    def is_a_bank(self) -> bool:
        return self.increment is not None


class SeatClock(Struct, frozen=True, omit_defaults=True):
    """One seat's part of the table's clock."""

    kept: timedelta
    """The seat's time when it was last asked in public, or its time now if it is not asked."""
    opened: int | None = None
    """The `opened` of the wait that the seat must answer."""
    deadline: datetime | None = None
    paused_with: timedelta | None = None
    secret: bool = False
    """Others must not see this clock run, so the time that it takes is not charged."""
    missed: int = 0
    """The waits in a row at which its time ran out, leaving out secret ones."""

    def left(self, now: datetime) -> timedelta:
        if self.deadline is not None:
            return max(self.deadline - now, timedelta())
        return self.kept if self.paused_with is None else self.paused_with


class Turns(Struct, frozen=True):
    """The table's clock: its terms, and a clock for each seat."""

    control: TimeControl
    clocks: dict[int, SeatClock] = {}

    def next_out(self) -> tuple[datetime, int] | None:
        """Gives the time at which the first running clock ends, and its seat."""
        running = ((each.deadline, seat) for seat, each in self.clocks.items() if each.deadline)
        return min(running, default=None)

    def ends(self, seat: int, deadline: datetime | None) -> datetime | None:
        """The earlier of a wait's own deadline and the seat's."""
        return min(filter(None, (deadline, self.clocks[seat].deadline)), default=None)

    def with_clock(self, seat: int, **fields: object) -> "Turns":
        return replace(self, clocks={**self.clocks, seat: replace(self.clocks[seat], **fields)})

    def following(
        self, waits: Iterable[Pending], seats: Iterable[int], now: datetime, mover: int | None
    ) -> "Turns":
        """Stops the clocks of waits that have ended, and starts those of new ones."""
        asked: dict[int, Pending] = {}
        for wait in sorted(waits, key=lambda wait: (wait.secret, wait.opened), reverse=True):
            asked.update(dict.fromkeys(wait.seats, wait))
        fresh, clocks = SeatClock(timedelta(seconds=self.control.seconds)), {}
        for seat in seats:
            clock, wait_ = self.clocks.get(seat, fresh), asked.get(seat)
            is_same = wait_ and (wait_.opened, wait_.secret) == (clock.opened, clock.secret)
            if not is_same:
                kept = self._kept(clock, now, seat == mover and self._passes_on(seat, asked))
                clock = SeatClock(kept, missed=clock.missed)
                if wait_ is not None:
                    ends = now + kept
                    clock = replace(clock, opened=wait_.opened, deadline=ends, secret=wait_.secret)
            clocks[seat] = clock
        return replace(self, clocks=clocks)

    def _kept(self, clock: SeatClock, now: datetime, earns: bool) -> timedelta:
        if self.control.increment is None or clock.opened is None or clock.secret:
            return clock.kept
        return clock.left(now) + timedelta(seconds=self.control.increment * earns)

    def _passes_on(self, seat: int, asked: Mapping[int, Pending]) -> bool:
        """A turn of several steps earns one increment."""
        in_public = [each for each, wait in asked.items() if not wait.secret]
        return in_public != [seat] or len(self.clocks) == 1
