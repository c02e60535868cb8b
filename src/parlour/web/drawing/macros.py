"""Remembers what macros drew, where that can depend on nothing but their arguments.

A file that is imported without context sees no view and no seat. So a drawing is only ever given
to a caller who passed the very same values, and would have drawn the very same thing.
"""

import marshal
import sys
from collections.abc import Mapping
from types import BuiltinMethodType, MethodType
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.environment import TemplateModule
from jinja2.runtime import Context, Macro
from markupsafe import Markup

_MOST_BYTES = 12 * 2**20
"""The most that each of the cache's two generations may hold."""
_ENTRY_BYTES = 250
_MARSHAL_VERSION = 2
"""The last version that writes equal values alike, even if they share parts differently."""
_CHANGING = {
    *("append", "clear", "extend", "insert", "pop", "popitem", "remove", "reverse"),
    *("setdefault", "sort", "update", "add", "discard"),
}
_BY_CHANCE = "random"
_PURE_GLOBALS = {"range", "dict", "namespace", "cycler", "joiner", "countdown"}
"""The globals that cannot know who is looking. Any other may, as the pieces' tools do."""
_METHODS = (BuiltinMethodType, MethodType)

_Key = tuple[Macro, bytes]


class _Drawings:
    """This cache has two generations. When the newer is full, the older is dropped."""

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
    """`RememberingContext` draws such a macro only once for each set of plain arguments."""

    def __init__(self, macro: Macro) -> None:
        vars(self).update(vars(macro))


class RememberingTemplate(jinja2.Template):
    """This template marks its macros as ones to remember, if it is imported and keeps no state."""

    def render(self, *args: Any, **kwargs: Any) -> str:
        context = self.new_context(dict(*args, **kwargs))
        try:
            return "".join(self.root_render_func(context))
        except Exception:
            self.environment.handle_exception()
        finally:
            context.vars.clear()  # Its macros refer back to it, and would wait for the collector.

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
    """This context looks in the cache before it calls a macro that is remembered."""

    def call(
        self,
        function: Any,
        /,
        *args: Any,
        _loop_vars: object = None,
        _block_vars: object = None,
        **kwargs: Any,
    ) -> Any:
        """Calls a function. Jinja passes the two named keywords, for one that wants the context."""
        kind = type(function)
        if kind in _METHODS and not hasattr(function, "jinja_pass_arg"):
            return function(*args, **kwargs)
        if (kind is not _Remembered and kind is not Macro) or not self.eval_ctx.autoescape:
            kwargs["_loop_vars"], kwargs["_block_vars"] = _loop_vars, _block_vars
            return super().call(function, *args, **kwargs)
        if kind is Macro:
            return self._drawn(function, args, kwargs)
        try:
            # Unlike JSON or `==`, it tells 1 from True, and refuses `Markup` and any other class.
            key = function, marshal.dumps((args, kwargs), _MARSHAL_VERSION)
        except ValueError:
            return self._drawn(function, args, kwargs)
        drawing = _drawings.newer.get(key)
        if drawing is None:
            drawing = _drawings.older.get(key) or self._drawn(function, args, kwargs)
            _drawings.keep(key, drawing)
        return drawing

    def _drawn(self, macro: Macro, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        takes_more = macro.caller or macro.catch_kwargs or macro.catch_varargs
        if kwargs or takes_more or len(args) != len(macro.arguments):
            return macro(self.eval_ctx, *args, **kwargs)
        return str.__new__(Markup, macro._func(*args))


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
    varying = environment.globals.keys() - _PURE_GLOBALS
    outside_macros = (each for each in tree.body if not isinstance(each, nodes.Macro))
    return not (
        any(each.find(nodes.Call) for each in outside_macros)  # Such as `namespace()`.
        or any(each.attr in _CHANGING for each in tree.find_all(nodes.Getattr))
        or any(each.name in varying for each in tree.find_all(nodes.Name))
        or any(each.name == _BY_CHANCE for each in tree.find_all(nodes.Filter))
        or any(each.value == _BY_CHANCE for each in tree.find_all(nodes.Const))
    ) and all(_is_steady(environment, each, seen) for each in meta.find_referenced_templates(tree))
