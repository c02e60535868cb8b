"""These are the objects that compiled flows are made of, and that they hand to `tree` to be run."""

import ast
import inspect
import warnings
from collections.abc import Callable, Generator, Mapping, Sequence
from functools import update_wrapper
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType
from typing import Any, Generic, NoReturn, ParamSpec, Self, TypeVar, get_overloads

from msgspec import Struct

from parlour.flows.errors import FlowError
from parlour.flows.source import Source
from parlour.flows.syntax import Wait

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
    A lambda or a constant for one of those that the function leaves `unread` is not even passed.
    """

    def mark(function: F) -> F:
        setattr(function, _DEFERRED, deferred)
        setattr(function, UNREAD, unread)
        if inspect.getfullargspec(function).varkw:
            # `**keywords` is quicker than many defaults, and its last overload spells them out.
            vars(function)["__signature__"] = inspect.signature(get_overloads(function)[-1])
        return function

    return mark


def deferred_type(function: object) -> type[Struct] | None:
    """Returns the Struct of a primitive wait's deferred arguments, or None for any other object."""
    return getattr(function, _DEFERRED, None) if isinstance(function, FunctionType) else None


class WaitSite:
    """A `WaitSite` is a named place where a flow waits."""

    __slots__ = (
        "deferred",
        "defers",
        "flow",
        "line",
        "live",
        "name",
        "primitive",
        "resume",
        "shared",
        "slots",
    )

    flow: "Flow[..., Any]"
    resume: Callable[..., Any]
    """The rest of the flow: `resume(answer, error, a frame's values)`."""
    deferred: Callable[..., Any]
    """A primitive wait's deferred arguments, in their Struct: `deferred(a frame's values)`."""

    def __init__(self, wait: Wait, live: tuple[str, ...], shared: tuple[str, ...]) -> None:
        self.name = wait.name
        self.line = wait.lineno
        self.primitive = wait.primitive
        """The function that is awaited here, or None for a sub-flow."""
        self.defers = frozenset(wait.deferred)
        """The deferred arguments that the author gave."""
        self.live = live
        """The locals that later code may read."""
        self.shared = shared
        """The locals that a closure may hold. While one does, a frame has its cell for a value."""
        self.slots = tuple(sorted({*live, *shared}))
        """The names of a frame's values."""

    def __str__(self) -> str:
        file = self.flow.native.__code__.co_filename
        return f"{file}:{self.line}: in flow {self.flow.name}, at wait {self.name!r}"


class Flow(Generic[P, T]):
    """A `Flow` is a compiled `async def`. Calling it runs nothing: another flow awaits the call."""

    enter: Callable[..., Any]
    codes: list[CodeType]
    """The code of each function that the flow was compiled into."""
    owner: type | None = None
    """The class of which it is a method."""

    def __init__(
        self, native: FunctionType, source: Source, body: list[ast.stmt], sites: list[WaitSite]
    ) -> None:
        update_wrapper(self, native)
        self.name = native.__name__
        self.native = native
        self.module, self.locals = source.module, source.locals
        self.body = body
        self.sites = {site.name: site for site in sites}
        for site in sites:
            site.flow = self

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> "Call[T]":
        return Call(self, args, kwargs)

    def __set_name__(self, owner: type, name: str) -> None:
        if self.native.__qualname__ == f"{owner.__qualname__}.{self.name}":
            self.owner = owner

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        """Lets a flow be a method."""
        return self if instance is None else MethodType(self, instance)

    def __repr__(self) -> str:
        return f"<flow {self.name}>"


class Call(Generic[T]):
    """A `Call` is a flow with its arguments, about to be awaited."""

    __slots__ = ("args", "awaited", "flow", "kwargs")

    def __init__(self, flow: Flow[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.flow = flow
        self.args = args
        self.kwargs = kwargs
        self.awaited = False

    def __del__(self) -> None:
        """Warns of a call that was never awaited, where the compiler could not see that."""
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
    """A `Frame` is a flow that has stopped at a wait. A compiled function returns one to wait.

    It links to its callers, so the innermost frame stands for a whole strand. Copies of a tree may
    share a frame, so one that is in a tree is replaced and never edited, but for `saved`.
    """

    site: WaitSite
    request: Any
    """What it awaits: a `Fork`, what a primitive wait returned, or None for a sub-flow."""
    values: Sequence[Any]
    """Its locals, in the order of `site.slots`."""
    caller: "Frame | None" = None
    held: Mapping[int, Any] = MappingProxyType({})
    """Answers or results that are in, by seat, while others are awaited."""
    frozen: bool = False
    """Whether it and its callers hold only frozen values and `ROOT`, and so need no copying."""
    saved: Any = None
    """A cache of the form in which a frozen strand's frames were last saved."""

    @property
    def stack(self) -> "list[Frame]":
        """This frame and its callers, the outermost first."""
        frames = [self]
        while caller := frames[-1].caller:
            frames.append(caller)
        return frames[::-1]


def cell_for(value: object) -> CellType:
    """Returns the cell of a shared local: the one that closures hold, or else a new one."""
    if type(value) is CellType:
        return value
    return CellType() if value is UNBOUND else CellType(value)


def value_in(slot: object) -> Any:
    """Returns the value of one of a frame's locals, whether or not it is in a cell."""
    try:
        return slot.cell_contents if type(slot) is CellType else slot
    except ValueError:
        return UNBOUND


def out_of_budget(where: str) -> NoReturn:
    raise FlowError(
        f"{where}: this loop went round {LOOP_BUDGET:,} times without waiting. "
        "If it is meant to, move it into a plain function."
    )
