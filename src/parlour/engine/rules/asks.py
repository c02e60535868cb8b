"""The waits that rules are written with."""

from collections.abc import Awaitable, Callable, Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

from msgspec import Struct
from msgspec.structs import replace

from parlour.engine.choices.legality import ByType, Offer, Verdict, parameter_count
from parlour.engine.play.display import with_texts_apart
from parlour.engine.play.pending import Duration, Pending, WaitKind, as_timedelta
from parlour.engine.play.run import current, running
from parlour.engine.rules.messages import Move, menu_of
from parlour.engine.rules.text import Text
from parlour.flows.errors import FlowError
from parlour.flows.runtime import primitive

if TYPE_CHECKING:
    from typing_extensions import TypeForm

M = TypeVar("M", bound=Move)

Condition = Callable[[], object]

_asking = primitive(Offer, unread=("options", "check", "sample", "prechecked"))
_last_read: list[object] = [Move]
"""The types of move that `ask` was last given. It is mostly given the same again."""


@overload
def ask(
    name: str,
    seat: int,
    moves: "TypeForm[M]",
    *,
    options: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[M], Verdict] | ByType | None = None,
    sample: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    prompt: str | None = None,
    data: object = None,
    secret: bool = False,
    timeout: None = None,
    unless: None = None,
    prechecked: bool = False,
) -> Awaitable[M]: ...
@overload
def ask(
    name: str,
    seat: int,
    moves: "TypeForm[M]",
    *,
    options: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[M], Verdict] | ByType | None = None,
    sample: Callable[[], Iterable[M]] | Iterable[M] | None = None,
    prompt: str | None = None,
    data: object = None,
    secret: bool = False,
    timeout: Duration | None = None,
    unless: Condition | None = None,
    prechecked: bool = False,
) -> Awaitable[M | None]: ...
@_asking
def ask(name: str, seat: int, moves: Any, **terms: Any) -> Any:
    """Waits for one seat's move, and returns it. Returns `None` if the wait ends without one.

    >>> class Quiz(State): ...
    >>> class Guess(Move):
    ...     word: str
    >>> @flow
    ... async def play(state):
    ...     guess = await ask("guess", 0, Guess, prompt="Name a fruit", timeout=20)
    ...     return Result(winners=[0] if guess and guess.word == "fig" else [])
    >>> game = Game("fruit", seats=1, setup=lambda deal: Quiz(), play=play, view=lambda *_: {})
    >>> match, _ = game.start()
    >>> match.apply(0, Guess("fig"), match.now)[0].result.winners
    [0]

    Args:
        name: The wait's name, which saves hold. It is literal text, and unique in its flow.
        seat: The seat that is asked.
        moves: A `Move` class, or several joined by `|`.
        options: The moves to list, or a function that returns them. With no `check`, only these are
            accepted.
        check: `check(move)` judges any move, and returns a `Verdict`. A dict, as in `{Say:
            function}`, gives one for each type. A type that it leaves out goes by `options` alone.
        sample: Examples of moves that cannot be listed, for tests and bots. No client sees them.
        prompt: Words for the seat that is asked.
        data: Anything else that only that seat needs.
        secret: Whether to hide from everyone else which seat is asked.
        timeout: How long to wait, in seconds or as a `timedelta`.
        unless: A function. The wait is withdrawn as soon as it returns true after any step.
        prechecked: Whether `check` is sure to accept all that `options` lists. If so, it is not
            asked about each listed move, which makes bots faster. It still judges every move sent.
    """
    if moves is not _last_read[0]:
        menu_of(moves)  # Here, so that a slip is reported at the author's line.
        _last_read[0] = moves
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
    check: Callable[[int, M], Verdict] | ByType | None = None,
    sample: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    prompt: str | Callable[[int], str] | None = None,
    data: object = None,
    secret: bool = False,
    timeout: None = None,
    unless: None = None,
    prechecked: bool = False,
    ongoing: bool = False,
) -> Awaitable[tuple[int, M]]: ...
@overload
def ask_any(
    name: str,
    seats: Iterable[int],
    moves: "TypeForm[M]",
    *,
    options: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    check: Callable[[int, M], Verdict] | ByType | None = None,
    sample: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    prompt: str | Callable[[int], str] | None = None,
    data: object = None,
    secret: bool = False,
    timeout: Duration | None = None,
    unless: Condition | None = None,
    prechecked: bool = False,
    ongoing: bool = False,
) -> Awaitable[tuple[int, M] | None]: ...
@_asking
def ask_any(name: str, seats: Iterable[int], moves: Any, **terms: Any) -> Any:
    """Waits for the first of several seats to move, and returns `(seat, move)`.

    It takes the keywords of `ask`, and like it returns `None` if the wait ends without a move. The
    functions among them, but for `unless`, may take the seat as their first argument.

    `ongoing=True` is for a lobby, a vote or a trade that is written as a loop. If the flow is back
    at this wait by the end of the step, it is [the same request](flows.md).
    """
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
    check: Callable[[int, M], Verdict] | ByType | None = None,
    sample: Callable[[int], Iterable[M]] | Iterable[M] | None = None,
    prompt: str | Callable[[int], str] | None = None,
    data: object = None,
    secret: bool = False,
    timeout: Duration | None = None,
    unless: Condition | None = None,
    prechecked: bool = False,
) -> Awaitable[dict[int, M]]:
    """Waits for a move from each of several seats, and returns `{seat: move}`.

    The rules see no answer until all are in, so none can leak. A seat that is too late is left out.
    The keywords are those of `ask_any`.

    >>> class Sale(State): ...
    >>> class Bid(Move):
    ...     chips: int
    >>> @flow
    ... async def play(state):
    ...     bids = await ask_all("bid", [0, 1], Bid)
    ...     return Result(winners=[max(bids, key=lambda seat: bids[seat].chips)])
    >>> game = Game("auction", seats=2, setup=lambda deal: Sale(), play=play, view=lambda *_: {})
    >>> match, _ = game.start()
    >>> match, _ = match.apply(1, Bid(7), match.now)
    >>> [request.seat for request in match.waiting]
    [0]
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
    """Waits until `condition()` holds and returns `True`, or `False` if `timeout` passes first.

    It asks nobody. An any-time move, a new seat or another branch wakes the flow by changing what
    the condition reads. With no condition it is a plain pause.
    """
    if condition is not None and not callable(condition):
        raise FlowError(f"until({name!r}) takes a function, as in `lambda: room.solved`.")
    return cast("Awaitable[bool]", _with_terms(_of_many(name, "until", (), Move), timeout))


def _of_many(name: str, kind: WaitKind, seats: tuple[int, ...], moves: Any) -> Pending:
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
    ongoing: object = False,
    **deferred: object,
) -> Pending:
    if unless is not None and not callable(unless):
        raise FlowError("A wait's `unless` takes a function, as in `lambda: table.taken_back`.")
    deadline = None if timeout is None else pending.since + max(as_timedelta(timeout), timedelta())
    pending = replace(pending, deadline=deadline, secret=bool(secret), ongoing=bool(ongoing))
    if secret:  # Or `can_undo` would tell whether anyone was asked.
        running().events.stands = True
    if prompt is None and data is None:
        return pending
    texts: list[Any] = []
    return replace(
        pending,
        prompt=_for_each(pending.seats, prompt, lambda given: _as_text(given, texts)),
        data=_for_each(pending.seats, data, lambda given: with_texts_apart(given, texts)),
        texts=texts or None,
        data_is_by_seat=callable(data),
    )


def _for_each(seats: tuple[int, ...], given: Any, read: Callable[[object], Any]) -> Any:
    """One value for all, or by seat if `given` is a function."""
    if not callable(given):
        return read(given)
    return {seat: read(given() if parameter_count(given) == 0 else given(seat)) for seat in seats}


def _as_text(prompt: object, texts: list[Any]) -> str | None:
    if prompt is not None and not isinstance(prompt, str):
        raise FlowError(f"A wait's `prompt` is text, not {type(prompt).__name__}.")
    if type(prompt) is Text:
        with_texts_apart(prompt, texts)
    return None if prompt is None else f"{prompt}"
