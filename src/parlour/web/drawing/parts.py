"""Draws a part only once for the same arguments. `rewriting.py` sends a template's calls here.

A part is a macro that reads nothing but its arguments. Its drawing is remembered only if those are
plain data, and all that it called was known to be pure. So a drawing is only ever given to a caller
who passed the very same values, and would have drawn the very same thing.
"""

import re
from collections.abc import Callable
from types import MappingProxyType, MethodType
from typing import Any, TypeVar

from jinja2 import Environment, Undefined, pass_context, pass_environment
from jinja2.filters import FILTERS as JINJAS_FILTERS
from jinja2.runtime import Context, Macro
from jinja2.utils import Namespace
from markupsafe import Markup, escape

from parlour.web.drawing.memory import key_of, memory

_Function = TypeVar("_Function", bound=Callable[..., Any])

_needs_escaping = re.compile("[&<>'\"]").search
_pure: dict[int, object] = {id(each): each for each in (range, dict, Namespace)}
_TWINS: dict[type, type] = {dict: MappingProxyType, list: tuple, set: frozenset}
_READ_ONLY = {
    kind: {name for name in dir(kind) if name[0] != "_" and hasattr(_TWINS.get(kind, kind), name)}
    for kind in (*_TWINS, str, Markup, int, float, tuple, frozenset)
}
"""By type, its methods that change nothing. They are those that its read-only twin has too."""
_last_doubt = object()
"""It is replaced whenever a template does something that may not be pure."""


def pure(function: _Function) -> _Function:
    """Lets parts call a global. Its result must depend on its arguments alone."""
    _pure[id(function)] = function
    return function


def escaped(value: object) -> object:
    """Does as `escape` does, for text that will only be joined. What is safe is not copied."""
    if type(value) is Markup or (type(value) is str and not _needs_escaping(value)):
        return value
    return str(value) if type(value) is int else escape(value)


@pass_environment
def _mark(environment: Environment, macro: Any, part: int, outside: dict[str, object]) -> None:
    """Makes a macro a part, unless the context has a value for a name that it reads."""
    if all(
        isinstance(value, Undefined)
        or (id(value) in _pure and value is environment.globals.get(name))
        for name, value in outside.items()
    ):
        macro.parlour_part = part


@pass_context
def _call(context: Context, function: Any, args: tuple[Any, ...], kwargs: Any = None) -> Any:
    if type(function) is not Macro or not (part := getattr(function, "parlour_part", 0)):
        return _call_another(context, function, args, kwargs or {})
    try:
        key = key_of(part, [args, kwargs] if kwargs else args)
    except ValueError:
        return function(*args, **kwargs or {})
    drawing = memory[key]
    if drawing is None:
        doubt = _last_doubt
        drawing = function(*args, **kwargs) if kwargs else function(*args)
        if doubt is _last_doubt:
            memory.keep(key, drawing)
    return drawing


def _call_another(context: Context, function: Any, args: tuple[Any, ...], kwargs: Any) -> Any:
    global _last_doubt
    if id(function) not in _pure:
        _last_doubt = object()
        # One of Jinja's decorators would have left a mark on a method that wants the context.
        is_plain = type(function) is MethodType and not getattr(function, "__dict__", None)
        if not (is_plain or type(function) is Macro):
            return context.call(function, *args, **kwargs)
    return function(*args, **kwargs)


@pass_context
def _call_method(
    context: Context, owner: Any, name: str, args: tuple[Any, ...], kwargs: Any = None
) -> Any:
    kind = type(owner)
    if name in _READ_ONLY.get(kind, ()) and not (kind is dict and name in owner):
        return getattr(owner, name)(*args, **kwargs or {})
    return _call(context, context.environment.getattr(owner, name), args, kwargs)


@pass_context
def _random(context: Context, items: Any) -> Any:
    return _call(context, JINJAS_FILTERS["random"], (items,))


FILTERS: dict[str, Callable[..., Any]] = {
    "_escaped": escaped,
    "_mark": _mark,
    "_call": _call,
    "_call_method": _call_method,
    "random": _random,  # Jinja's other filters are pure.
}
