"""The waits that rules are written with."""

from collections.abc import Awaitable, Callable, Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from msgspec import Struct

from parlour.engine.legality import Offer
from parlour.engine.messages import Move, menu_of
from parlour.engine.state import current, running
from parlour.flows.errors import FlowError
from parlour.flows.runtime import primitive

if TYPE_CHECKING:
    from typing_extensions import TypeForm

M = TypeVar("M", bound=Move)

Duration = timedelta | float
Verdict = bool | str | tuple[str, str] | None
"""True or None accepts a move. False, a code, or a code and a sentence refuses it."""

Kind = Literal["one", "any", "all", "until"]

_last_moves: object = Move
"""What was last found to be move types. The next wait most often takes the same."""

_asking = primitive(Offer, unread=("options", "check", "sample"))


class Pending(Struct, frozen=True, gc=False):
    """An open wait, less its code. This is what a save holds."""

    kind: Kind
    seats: tuple[int, ...]
    """Those who have yet to answer."""
    opened: int
    """The match's `seq` when the wait began."""
    since: datetime
    deadline: datetime | None = None
    paused_with: timedelta | None = None
    """The time that is left, while the deadline stands still."""


@overload
def ask(
    name: str,
    seat: int,
    moves: "TypeForm[M]",
    *,
    options: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[M], Verdict] | None = None,
    sample: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    timeout: None = None,
) -> Awaitable[M]: ...
@overload
def ask(
    name: str,
    seat: int,
    moves: "TypeForm[M]",
    *,
    options: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[M], Verdict] | None = None,
    sample: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    timeout: Duration | None,
) -> Awaitable[M | None]: ...
@_asking
def ask(
    name: str,
    seat: int,
    moves: Any,
    *,
    options: Any = None,
    check: Any = None,
    sample: Any = None,
    timeout: Duration | None = None,
) -> Any:
    """Waits for one seat's move. Gives None if `timeout` passes first.

    `options` lists candidates and `check` judges any move; with no `check`, the list decides.
    `sample` gives tests and bots some of the moves that cannot be listed.
    """
    run = current.get(None)
    if moves is _last_moves and run and timeout is None and type(seat) is int and seat in run.seats:
        return Pending("one", (seat,), run.seq, run.now)  # The common case, in fewer steps.
    return _pending(name, "one", (seat,), moves, timeout)


@overload
def ask_any(
    name: str,
    seats: Iterable[int],
    moves: "TypeForm[M]",
    *,
    options: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[int, M], Verdict] | None = None,
    sample: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    timeout: None = None,
) -> Awaitable[tuple[int, M]]: ...
@overload
def ask_any(
    name: str,
    seats: Iterable[int],
    moves: "TypeForm[M]",
    *,
    options: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[int, M], Verdict] | None = None,
    sample: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    timeout: Duration | None,
) -> Awaitable[tuple[int, M] | None]: ...
@_asking
def ask_any(
    name: str,
    seats: Iterable[int],
    moves: Any,
    *,
    options: Any = None,
    check: Any = None,
    sample: Any = None,
    timeout: Duration | None = None,
) -> Any:
    """Waits for the first of several seats, and gives that seat and its move."""
    pending = _pending(name, "any", tuple(sorted(set(seats))), moves, timeout)
    if not pending.seats and timeout is None:
        raise FlowError(f"ask_any({name!r}) has no seats and no timeout, so it could never end.")
    return pending


@_asking
def ask_all(
    name: str,
    seats: Iterable[int],
    moves: "TypeForm[M]",
    *,
    options: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[int, M], Verdict] | None = None,
    sample: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    timeout: Duration | None = None,
) -> Awaitable[dict[int, M]]:
    """Waits for each seat, and gives the moves by seat. The late are left out.

    The rules see no answer until all are in, so none can leak.
    """
    pending: Awaitable[dict[int, M]] = _pending(
        name, "all", tuple(sorted(set(seats))), moves, timeout
    )
    return pending


class Watch(Struct):
    condition: Callable[[], object] | None


@primitive(Watch)
def until(
    name: str, condition: Callable[[], object] | None = None, *, timeout: Duration | None = None
) -> Awaitable[bool]:
    """Asks nobody. Gives True once `condition` holds, or False if `timeout` passes first.

    This is how an any-time move, a new seat or another branch wakes a flow.
    """
    if condition is not None and not callable(condition):
        raise FlowError(f"until({name!r}) takes a function, as in `lambda: room.solved`.")
    pending: Awaitable[bool] = _pending(name, "until", (), Move, timeout)
    return pending


def as_timedelta(duration: Duration) -> timedelta:
    return duration if isinstance(duration, timedelta) else timedelta(seconds=duration)


def _pending(
    name: str, kind: Kind, seats: tuple[int, ...], moves: Any, timeout: Duration | None
) -> Any:
    global _last_moves
    menu_of(moves)  # Here, so that a slip is reported at the author's line.
    _last_moves = moves
    run = running()
    for seat in seats:
        if type(seat) is not int or seat not in run.seats:
            raise FlowError(
                f"The wait {name!r} asks seat {seat!r}, which this match does not have."
            )
    deadline = None if timeout is None else run.now + max(as_timedelta(timeout), timedelta())
    return Pending(kind, seats, run.seq, run.now, deadline)
