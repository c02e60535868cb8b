"""What compiled flows are made of, and what they hand to the trampoline."""

import warnings
from collections.abc import Callable, Generator, Mapping
from functools import update_wrapper
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any, Generic, NoReturn, ParamSpec, Self, TypeVar

from msgspec import Struct

from parlour.flows.errors import FlowError

if TYPE_CHECKING:
    import ast

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

LOOP_BUDGET = 1_000_000

UNBOUND = object()
"""Stands for a local that later code may read, but that has no value yet."""

_DEFERRED = "__parlour_deferred__"


def primitive(*deferred: str) -> Callable[[F], F]:
    """Marks a function as a wait. Its first argument is the wait's name.

    The `deferred` parameters hold code, which no save can. The compiler keeps their expressions,
    and evaluates them again from the saved locals whenever they are needed.
    """

    def mark(function: F) -> F:
        setattr(function, _DEFERRED, deferred)
        return function

    return mark


def deferred_parameters(function: object) -> tuple[str, ...] | None:
    """None unless `function` is a primitive wait."""
    return getattr(function, _DEFERRED, None) if isinstance(function, FunctionType) else None


class Site:
    """A named place where a flow waits."""

    __slots__ = ("deferred", "flow", "line", "live", "name", "primitive", "resume")

    flow: "Flow[..., Any]"
    resume: Callable[..., Any]
    """The rest of the flow: `resume(answer, error, *live locals)`."""
    deferred: Callable[..., dict[str, Any]]
    """The wait's deferred arguments by name: `deferred(*live locals)`."""

    def __init__(self, name: str, line: int, live: tuple[str, ...], primitive: object) -> None:
        self.name = name
        self.line = line
        self.live = live
        self.primitive = primitive
        """The function that is awaited here, or None for a sub-flow."""

    def gather(self, scope: Mapping[str, Any]) -> tuple[Any, ...]:
        return tuple(scope.get(name, UNBOUND) for name in self.live)

    def __str__(self) -> str:
        file = self.flow.native.__code__.co_filename
        return f"{file}:{self.line}: in flow {self.flow.name}, at wait {self.name!r}"


class Flow(Generic[P, T]):
    """A compiled `async def`. Calling it runs nothing: another flow awaits the call."""

    enter: Callable[..., Any]

    def __init__(self, native: FunctionType, body: "list[ast.stmt]", sites: list[Site]) -> None:
        update_wrapper(self, native)
        self.name = native.__name__
        self.native = native
        self.body = body
        self.sites = {site.name: site for site in sites}
        for site in sites:
            site.flow = self

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> "Call[T]":
        return Call(self, args, kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        """Lets a flow be a method."""
        return self if instance is None else MethodType(self, instance)

    def __repr__(self) -> str:
        return f"<flow {self.name}>"


class Call(Generic[T]):
    """A flow with its arguments, about to be awaited."""

    __slots__ = ("args", "awaited", "flow", "kwargs")

    def __init__(self, flow: Flow[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.flow = flow
        self.args = args
        self.kwargs = kwargs
        self.awaited = False

    def __del__(self) -> None:
        """The compiler refuses the calls that it can see, and this tells of the rest."""
        if not self.awaited:
            message = f"The flow {self.flow.name} was called but never awaited, so it did not run."
            warnings.warn(message, RuntimeWarning, stacklevel=2)

    def named(self, name: str) -> Self:
        """Names this wait in saves. The compiler reads the name from the source."""
        return self

    def __await__(self) -> Generator[Any, Any, T]:
        """Compiled flows never get here: the trampoline runs their calls."""
        raise FlowError(f"The flow {self.flow.name} can be awaited only by another @flow.")


class Suspension(Struct):
    """What a compiled function returns in place of waiting."""

    site: Site
    awaited: Any
    values: tuple[Any, ...]


def out_of_budget(where: str) -> NoReturn:
    raise FlowError(
        f"{where}: this loop went round {LOOP_BUDGET:,} times without waiting. "
        "If it is meant to, move it into a plain function."
    )
