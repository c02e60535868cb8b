"""Waits that run sub-flows side by side, one for each seat."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, ClassVar, Literal, TypeVar, cast, overload

from msgspec import Struct

from parlour.flows.errors import FlowError
from parlour.flows.runtime import Call, primitive

T = TypeVar("T")


class Fork(Struct, frozen=True):
    """A `Fork` is what a strand waits for while its branches run."""

    first: bool
    joiners: bool

    # A fork asks nobody and has no deadline. These let code read it like any other wait.
    seats: ClassVar[tuple[int, ...]] = ()
    deadline: ClassVar[None] = None
    kind: ClassVar[str] = "fork"


class Spawn(Struct):
    """A `Spawn` is what `run_all` and `run_any` return: a fork, and each branch's first call."""

    fork: Fork
    calls: dict[int, Call[Any]]


class Branching(Struct):
    """`Branching` holds the arguments of a fork that are code, and so cannot be saved."""

    branch: Callable[[int], Call[Any]]
    where: Callable[[Any], object] | None


@primitive(Branching)
def run_all(
    name: str, seats: Iterable[int], branch: Callable[[int], Call[T]], *, joiners: bool = False
) -> Awaitable[dict[int, T]]:
    """Runs the flow `branch(seat)` for each seat side by side, and returns `{seat: result}`.

    With `joiners`, a seat that joins the match in the meantime gets a branch too.
    """
    return cast("Awaitable[dict[int, T]]", _spawn(Fork(False, joiners), seats, branch))


@overload
def run_any(
    name: str, seats: Iterable[int], branch: Callable[[int], Call[T]], *, joiners: bool = False
) -> Awaitable[tuple[int, T]]: ...
@overload
def run_any(
    name: str,
    seats: Iterable[int],
    branch: Callable[[int], Call[T]],
    *,
    where: Callable[[T], object],
    joiners: Literal[True],
) -> Awaitable[tuple[int, T]]: ...
@overload
def run_any(
    name: str,
    seats: Iterable[int],
    branch: Callable[[int], Call[T]],
    *,
    where: Callable[[T], object],
    joiners: bool = False,
) -> Awaitable[tuple[int, T] | None]: ...
@primitive(Branching)
def run_any(
    name: str,
    seats: Iterable[int],
    branch: Callable[[int], Call[Any]],
    *,
    where: Callable[[Any], object] | None = None,
    joiners: bool = False,
) -> Any:
    """Runs the flow `branch(seat)` for each seat, and returns the first `(seat, result)`.

    The other branches are cancelled. A branch whose result fails `where(result)` just drops out,
    and the wait returns `None` when all have and none can join. `joiners` is as for `run_all`.
    """
    spawn = _spawn(Fork(True, joiners), seats, branch)
    if not (spawn.calls or joiners or where):
        raise FlowError(f"run_any({name!r}) has no seats, so it could never finish.")
    return spawn


def call_for(seat: int, branch: Callable[[int], Call[Any]]) -> Call[Any]:
    call = branch(seat)
    if not isinstance(call, Call):
        raise FlowError("A branch must call a flow, as in `lambda seat: draft(table, seat)`.")
    call.awaited = True
    return call


def _spawn(fork: Fork, seats: Iterable[int], branch: Callable[[int], Call[Any]]) -> Spawn:
    return Spawn(fork, {seat: call_for(seat, branch) for seat in sorted(set(seats))})
