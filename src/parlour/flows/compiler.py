"""The `@flow` decorator runs the compiler's passes, and reports all that they refuse at once."""

import ast
import inspect
from collections.abc import Callable, Coroutine
from types import FunctionType
from typing import Any, ParamSpec, TypeVar

from parlour.flows.building import Builder
from parlour.flows.errors import FlowError
from parlour.flows.liveness import live_locals, local_names, shared_locals
from parlour.flows.lower import Lowering
from parlour.flows.normalise import normalise
from parlour.flows.runtime import Call, Flow, WaitSite
from parlour.flows.source import Source, source_of
from parlour.flows.syntax import Wait
from parlour.flows.validate import validated

P = ParamSpec("P")
T = TypeVar("T")


def flow(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Call[T]]:
    """Makes an `async def` into a [flow](flows.md), which can be saved wherever it waits.

    Write `@flow` directly above the `async def`, in a `.py` file. A flow may await the waits and
    other flows. What cannot be saved is refused at import, with a `FlowError`.
    """
    native = _plain_async_function(function)
    source = source_of(native)
    body, sites = _analyse(source)
    if source.problems:
        raise FlowError("\n".join(_every_problem(source)))

    lowering = Lowering(source.filename, body, sites, source.class_name)
    builder = Builder(source, native, local_names(source, body), [*sites.values()])
    compiled: Flow[P, T] = Flow(native, source, body, [*sites.values()])
    compiled.enter = builder.entry(lowering.from_start())
    for wait, site in sites.items():
        site.resume = builder.resume(wait, site, lowering.from_wait(wait))
        if wait.primitive is not None:
            site.deferred = builder.deferred(wait, site)
    compiled.codes = builder.codes
    return compiled


def _analyse(source: Source) -> tuple[list[ast.stmt], dict[Wait, WaitSite]]:
    written = validated(source)
    shared = shared_locals(source, written)
    body = normalise(source, written, shared)
    live = live_locals(source, body)
    return body, {wait: WaitSite(wait, names, shared) for wait, names in live.items()}


def _every_problem(source: Source) -> list[str]:
    """Returns the problems of this flow and of those below it, so that one run shows them all."""
    problems = [*source.problems]
    for later in source.later_in_the_file(flow):
        _analyse(later)
        problems += later.problems
    return [problem for _, problem in sorted(set(problems))]


def _plain_async_function(function: object) -> FunctionType:
    if not isinstance(function, FunctionType):
        raise FlowError(f"@flow goes directly above an `async def`, not above {function!r}.")
    code = inspect.unwrap(function).__code__
    place = f"{code.co_filename}:{code.co_firstlineno}: in flow {code.co_name}"
    if hasattr(function, "__wrapped__"):
        raise FlowError(f"{place}: put @flow directly above `async def`, below other decorators.")
    if not inspect.iscoroutinefunction(function) and not inspect.isasyncgenfunction(function):
        raise FlowError(f"{place}: write a flow as `async def`.")
    return function
