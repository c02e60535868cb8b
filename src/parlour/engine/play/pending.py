"""An open wait, as a save holds it and as one seat is told of it."""

from datetime import datetime, timedelta
from typing import Any, Literal

from msgspec import Struct

from parlour.engine.play.display import as_plain_data, retold
from parlour.engine.rules.messages import MoveTypes

WaitKind = Literal["one", "any", "all", "until"]
Duration = timedelta | float


def as_timedelta(duration: Duration) -> timedelta:
    return duration if isinstance(duration, timedelta) else timedelta(seconds=duration)


class Request(Struct, frozen=True):
    """A `Request` is what one seat is being asked at an open wait."""

    seat: int
    """The seat that is asked."""
    name: str
    """The name of the wait."""
    moves: MoveTypes
    """The `Move` classes that would answer it."""
    deadline: datetime | None
    """When its time runs out, or `None`."""
    opened: int
    """The match's `seq` when the wait began."""
    since: datetime
    """The time when the wait began."""
    prompt: str | None = None
    """The wait's words for this seat."""
    data: Any = None
    """The wait's `data` for this seat."""
    secret: bool = False
    """Whether it must be hidden from everyone else that this seat is asked."""
    ongoing: bool = False
    """Whether it may stay open after a move, as a lobby or a trade does."""


class Pending(Struct, frozen=True, gc=False, omit_defaults=True):
    """An open wait, less its code."""

    kind: WaitKind
    seats: tuple[int, ...]
    """Those who have yet to answer."""
    opened: int
    """The match's `seq` when the wait began."""
    since: datetime
    deadline: datetime | None
    paused_with: timedelta | None
    """The time that is left, while the deadline stands still."""
    secret: bool = False
    prompt: str | dict[int, str | None] | None = None
    """One for all, or one for each seat."""
    data: Any = None
    data_is_by_seat: bool = False
    ongoing: bool = False

    @property
    def is_timed(self) -> bool:
        return self.deadline is not None or self.paused_with is not None

    texts: list[Any] | None = None
    """Each `Text` that the prompts and the data had, untranslated."""

    def without(self, seat: int) -> tuple[int, ...]:
        return tuple(each for each in self.seats if each != seat)

    def told_to(self, seat: int) -> tuple[str | None, Any]:
        """Gives the prompt and the data that are meant for a seat."""
        prompt = self.prompt.get(seat) if isinstance(self.prompt, dict) else self.prompt
        data = self.data.get(seat) if self.data_is_by_seat else self.data
        data = None if data is None else as_plain_data(data)  # The caller's own copy.
        return (
            (retold(prompt, self.texts), retold(data, self.texts)) if self.texts else (prompt, data)
        )

    def request(self, seat: int, name: str, moves: MoveTypes) -> Request:
        prompt, data = self.told_to(seat)
        return Request(
            seat,
            name,
            moves,
            self.deadline,
            self.opened,
            self.since,
            prompt,
            data,
            self.secret,
            self.ongoing,
        )
