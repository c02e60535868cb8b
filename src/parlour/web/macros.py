"""Remembers what macros drew, where that can depend on nothing but their arguments.

A file that is imported without context sees no view and no seat. So a drawing is only ever given
to a caller who passed the very same values, and would have drawn the very same thing.
"""

import marshal
import sys
from collections.abc import Callable, Mapping
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.environment import TemplateModule
from jinja2.runtime import Context, Macro
from markupsafe import Markup, escape

_MOST_BYTES = 12 * 2**20
"""Of each of two generations."""
_ENTRY_BYTES = 250
_MARSHAL_VERSION = 2
"""The last that writes equal values alike, whichever of their parts are the same object."""
_CHANGING = {
    *("append", "clear", "extend", "insert", "pop", "popitem", "remove", "reverse"),
    *("setdefault", "sort", "update", "add", "discard"),
}
_BY_CHANCE = ("random", "lipsum")

_Key = tuple[Macro, bytes]


class _Drawings:
    """Two generations. When the newer is full the older goes, less what was used meanwhile."""

    def __init__(self) -> None:
        self.newer: dict[_Key, str] = {}
        self.older: dict[_Key, str] = {}
        self._size = 0

    def keep(self, key: _Key, drawing: str) -> None:
        self._size += _ENTRY_BYTES + len(key[1]) + sys.getsizeof(drawing)
        if self._size > _MOST_BYTES:
            self.older, self.newer, self._size = self.newer, {}, 0
        self.newer[key] = drawing


_drawings = _Drawings()


class _Remembered(Macro):
    """A macro that draws once for each set of plain arguments."""

    def __init__(self, macro: Macro) -> None:
        vars(self).update(vars(macro))
        self._macro = macro

    def drawn(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        macro = self._macro
        try:
            # Unlike JSON or `==`, it tells 1 from True, and refuses `Markup` and any other class.
            key = macro, marshal.dumps((args, kwargs), _MARSHAL_VERSION)
        except ValueError:
            return macro(*args, **kwargs)
        drawing = _drawings.newer.get(key)
        if drawing is None:
            drawing = _drawings.older.get(key) or macro(*args, **kwargs)
            _drawings.keep(key, drawing)
        return drawing


def _output(value: object) -> object:
    """As `escape`, without copying what is already safe. That was a third of drawing a board."""
    kind = type(value)
    return value if kind is Markup else str(value) if kind is int else escape(value)


class RememberingTemplate(jinja2.Template):
    @classmethod
    def from_code(cls, *args: Any, **kwargs: Any) -> jinja2.Template:
        template = super().from_code(*args, **kwargs)
        template.root_render_func.__globals__["escape"] = _output
        return template

    def make_module(
        self,
        vars: dict[str, Any] | None = None,
        shared: bool = False,
        locals: Mapping[str, Any] | None = None,
    ) -> TemplateModule:
        module = super().make_module(vars, shared, locals)
        if vars is None and _is_steady(self.environment, self.name, set()):
            for name, value in list(module.__dict__.items()):
                if type(value) is Macro:
                    setattr(module, name, _Remembered(value))
        return module


class RememberingContext(Context):
    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        kind = type(function)
        if (kind is not _Remembered and kind is not Macro) or not self.eval_ctx.autoescape:
            return super().call(function, *args, **kwargs)
        if kwargs:  # Jinja's own, for functions that ask for the context.
            kwargs.pop("_loop_vars", None)
            kwargs.pop("_block_vars", None)
        if type(function) is _Remembered:
            return function.drawn(args, kwargs)
        return function(self.eval_ctx, *args, **kwargs)


def _is_steady(environment: jinja2.Environment, name: str | None, seen: set[str]) -> bool:
    """Whether a file, and all that it brings in, keeps no state and leaves nothing to chance."""
    if name is None or environment.loader is None:
        return False
    if name in seen:
        return True
    seen.add(name)
    try:
        tree = environment.parse(environment.loader.get_source(environment, name)[0])
    except jinja2.TemplateError:
        return False
    outside_macros = (each for each in tree.body if not isinstance(each, nodes.Macro))
    return not (
        any(each.find(nodes.Call) for each in outside_macros)  # Such as `namespace()`.
        or any(each.attr in _CHANGING for each in tree.find_all(nodes.Getattr))
        or any(each.name in _BY_CHANCE for each in tree.find_all(nodes.Filter))
        or any(each.name in _BY_CHANCE for each in tree.find_all(nodes.Name))
        or any(each.value in _BY_CHANCE for each in tree.find_all(nodes.Const))
    ) and all(_is_steady(environment, each, seen) for each in meta.find_referenced_templates(tree))
