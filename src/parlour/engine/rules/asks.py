"""The waits that rules are written with."""

from collections.abc import Awaitable, Callable, Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

from msgspec import Struct
from msgspec.structs import replace

from parlour.engine.choices.legality import Offer, Verdict, parameter_count
from parlour.engine.play.display import as_plain_data
from parlour.engine.play.pending import Duration, Kind, Pending, as_timedelta
from parlour.engine.play.run import current, running
from parlour.engine.rules.messages import Move, menu_of
from parlour.flows.errors import FlowError
from parlour.flows.runtime import primitive

if TYPE_CHECKING:
    from typing_extensions import TypeForm

M = TypeVar("M", bound=Move)

Condition = Callable[[], object]

_asking = primitive(Offer, unread=("options", "check", "sample"))


@overload
def ask(
    name: str,
    seat: int,
    moves: "TypeForm[M]",
    *,
    options: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[M], Verdict] | None = None,
    sample: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    prompt: str | None = None,
    data: object = None,
    secret: bool = False,
    timeout: None = None,
    unless: None = None,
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
    prompt: str | None = None,
    data: object = None,
    secret: bool = False,
    timeout: Duration | None = None,
    unless: Condition | None = None,
) -> Awaitable[M | None]: ...
@_asking
def ask(name: str, seat: int, moves: Any, **terms: Any) -> Any:
    """Waits for one seat's move. Gives None if `timeout` passes first, or `unless` comes to hold.

    `options` lists candidates and `check` judges any move; with no `check`, the list decides.
    `sample` gives tests and bots some of the moves that cannot be listed. `prompt` and `data` go to
    the seat that is asked, and with `secret` nobody else learns which seat that is.
    """
    menu_of(moves)  # Here, so that a slip is reported at the author's line.
    run = current.get(None) or running()
    if type(seat) is not int or seat not in run.seats:
        raise _no_such_seat(name, seat)
    pending = Pending("one", (seat,), run.seq, run.now, None, None)
    return _with_terms(pending, **terms) if terms else pending


@overload
def ask_any(
    name: str,
    seats: Iterable[int],
    moves: "TypeForm[M]",
    *,
    options: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[int, M], Verdict] | None = None,
    sample: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    prompt: str | Callable[[int], str] | None = None,
    data: object = None,
    secret: bool = False,
    timeout: None = None,
    unless: None = None,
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
    prompt: str | Callable[[int], str] | None = None,
    data: object = None,
    secret: bool = False,
    timeout: Duration | None = None,
    unless: Condition | None = None,
) -> Awaitable[tuple[int, M] | None]: ...
@_asking
def ask_any(name: str, seats: Iterable[int], moves: Any, **terms: Any) -> Any:
    """Waits for the first of several seats, and gives that seat and its move."""
    asked = tuple(sorted(set(seats)))
    if not asked and terms.get("timeout") is None and terms.get("unless") is None:
        raise FlowError(f"ask_any({name!r}) has no seats and no timeout, so it could never end.")
    return _with_terms(_of_many(name, "any", asked, moves), **terms)


@_asking
def ask_all(
    name: str,
    seats: Iterable[int],
    moves: "TypeForm[M]",
    *,
    options: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[int, M], Verdict] | None = None,
    sample: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    prompt: str | Callable[[int], str] | None = None,
    data: object = None,
    secret: bool = False,
    timeout: Duration | None = None,
    unless: Condition | None = None,
) -> Awaitable[dict[int, M]]:
    """Waits for each seat, and gives the moves by seat. The late are left out.

    The rules see no answer until all are in, so none can leak.
    """
    asked = tuple(sorted(set(seats)))
    pending = _with_terms(
        _of_many(name, "all", asked, moves), timeout, unless, secret, prompt, data
    )
    return cast("Awaitable[dict[int, M]]", pending)


class Awaited(Struct):
    """What an `until` is waiting for."""

    condition: Condition | None


@primitive(Awaited)
def until(
    name: str, condition: Condition | None = None, *, timeout: Duration | None = None
) -> Awaitable[bool]:
    """Asks nobody. Gives True once `condition` holds, or False if `timeout` passes first.

    This is how an any-time move, a new seat or another branch wakes a flow.
    """
    if condition is not None and not callable(condition):
        raise FlowError(f"until({name!r}) takes a function, as in `lambda: room.solved`.")
    return cast("Awaitable[bool]", _with_terms(_of_many(name, "until", (), Move), timeout))


def _of_many(name: str, kind: Kind, seats: tuple[int, ...], moves: Any) -> Pending:
    menu_of(moves)
    run = running()
    for seat in seats:
        if type(seat) is not int or seat not in run.seats:
            raise _no_such_seat(name, seat)
    return Pending(kind, seats, run.seq, run.now, None, None)


def _no_such_seat(name: str, seat: object) -> FlowError:
    return FlowError(f"The wait {name!r} asks seat {seat!r}, which this match does not have.")


def _with_terms(
    pending: Pending,
    timeout: Duration | None = None,
    unless: object = None,
    secret: object = False,
    prompt: Any = None,
    data: Any = None,
    **deferred: object,
) -> Pending:
    if unless is not None and not callable(unless):
        raise FlowError("A wait's `unless` takes a function, as in `lambda: table.taken_back`.")
    deadline = None if timeout is None else pending.since + max(as_timedelta(timeout), timedelta())
    pending = replace(pending, deadline=deadline, secret=bool(secret))
    if secret:  # Or `can_undo` would tell whether anyone was asked.
        running().events.stands = True
    if prompt is None and data is None:
        return pending
    return replace(
        pending,
        prompt=_for_each(pending.seats, prompt, _as_text),
        data=_for_each(pending.seats, data, as_plain_data),
        data_is_by_seat=callable(data),
    )


def _for_each(seats: tuple[int, ...], given: Any, read: Callable[[object], Any]) -> Any:
    """One value for all, or by seat if `given` is a function."""
    if not callable(given):
        return read(given)
    return {seat: read(given() if parameter_count(given) == 0 else given(seat)) for seat in seats}


def _as_text(prompt: object) -> str | None:
    if prompt is not None and not isinstance(prompt, str):
        raise FlowError(f"A wait's `prompt` is text, not {type(prompt).__name__}.")
    return None if prompt is None else f"{prompt}"
