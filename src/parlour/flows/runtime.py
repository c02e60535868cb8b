"""What compiled flows are made of, and what they hand to the trampoline."""

import warnings
from collections.abc import Callable, Generator, Mapping, Sequence
from functools import update_wrapper
from types import FunctionType, MappingProxyType, MethodType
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
UNREAD = "__parlour_unread__"


def primitive(deferred: type[Struct], *, unread: tuple[str, ...] = ()) -> Callable[[F], F]:
    """Marks a function as a wait. Its first argument is the wait's name.

    The parameters that are also fields of `deferred` hold code, which no save can. The compiler
    keeps their expressions, and evaluates them again from the saved locals whenever needed.
    A lambda for one of those that the function leaves `unread` is not even made for the call.
    """

    def mark(function: F) -> F:
        setattr(function, _DEFERRED, deferred)
        setattr(function, UNREAD, unread)
        return function

    return mark


def deferred_type(function: object) -> type[Struct] | None:
    """None unless `function` is a primitive wait."""
    return getattr(function, _DEFERRED, None) if isinstance(function, FunctionType) else None


class Site:
    """A named place where a flow waits."""

    __slots__ = ("deferred", "flow", "line", "live", "name", "primitive", "resume")

    flow: "Flow[..., Any]"
    resume: Callable[..., Any]
    """The rest of the flow: `resume(answer, error, *live locals)`."""
    deferred: Callable[..., Any]
    """A primitive wait's deferred arguments, in their Struct: `deferred(*live locals)`."""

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


class Frame(Struct):
    """A flow at a wait: what a compiled function returns in place of waiting.

    It links to its callers, so the innermost frame stands for a whole strand. Copies of a tree
    may share it, so once it is in a tree it is replaced and, `saved` apart, never edited.
    """

    site: Site
    request: Any
    """What it awaits: a `Fork`, what a primitive wait returned, or None for a sub-flow."""
    values: Sequence[Any]
    """The live locals, in the order of `site.live`."""
    caller: "Frame | None" = None
    held: Mapping[int, Any] = MappingProxyType({})
    """Answers or results that are in, by seat, while others are awaited."""
    portable: bool = False
    """It and its callers hold only frozen values and `ROOT`, so they need no copying."""
    saved: Any = None
    """Where a save keeps the form that it gave to a portable strand's frames."""

    @property
    def stack(self) -> "list[Frame]":
        """It and its callers, the outermost first."""
        frames = [self]
        while caller := frames[-1].caller:
            frames.append(caller)
        return frames[::-1]


def out_of_budget(where: str) -> NoReturn:
    raise FlowError(
        f"{where}: this loop went round {LOOP_BUDGET:,} times without waiting. "
        "If it is meant to, move it into a plain function."
    )
