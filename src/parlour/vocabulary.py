"""Finds the names that a game declares, which may be translated where a user's words may not."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from msgspec import Struct, structs

from parlour.engine import Event, Game, Move, rules_file, tag_of
from parlour.engine.tools import registry_of
from parlour.flows.syntax import waits_in

FLAGS = ("folded", "alive", "all_in")
_PER_SEAT = {
    **{f"{one}s": one for one in ("hand", "score", "stack", "bet", "clock", "role", "position")},
    **{name: name for name in ("chips", "points", "lives", "money", *FLAGS)},
    "hand_sizes": "hand_size",
    "time_left": "time_left",
    "players": "",
    "seats": "",
}
_BY_SEAT = re.compile(r"(\w+)_(?:by|per)_(?:seat|player)")
NAME = re.compile(r"[a-z][a-z_]\w*")
"""A key like this is taken for a name. Others, such as "ThroneRoom" and "e4", are data."""


def one_seats(name: str) -> str | None:
    """Gives what one seat's item is called, if a list of this name plainly has one for each."""
    return suffixed[1] if (suffixed := _BY_SEAT.fullmatch(name)) else _PER_SEAT.get(name)


class Vocabulary:
    """A vocabulary has the names in some classes, and in those that their fields hold.

    What is drawn is plain data, so a value is known only by the name of its field. Where two
    fields of one name disagree, the value may be a user's, and is left alone.
    """

    def __init__(self, classes: Iterable[type] = (), names: Iterable[str] = ()) -> None:
        self.names = {*names}
        """The types of move and of event, the fields, and the waits."""
        self.choices: dict[str, set[str]] = {}
        """By field, the values of its enums and `Literal`s."""
        self._free_values, self._free_keys, self._seen = set[str](), set[str](), set[type]()
        for kind in classes:
            self._read_class(kind)

    def has_name(self, key: object, under: object = "") -> bool:
        """`under` is the field that holds the dict of which this is a key."""
        is_declared = key in self.names or key in self.choices.get(str(under), ())
        return is_declared and under not in self._free_keys

    def has_choice(self, value: str, under: object) -> bool:
        return value in self.choices.get(str(under), ()) and under not in self._free_values

    def _read_class(self, kind: type) -> None:
        if kind in self._seen or issubclass(kind, Enum):
            return
        self._seen.add(kind)
        if issubclass(kind, Move | Event):
            self.names.add(tag_of(kind))
        for field, hint in _hints_of(kind).items():
            for name in filter(None, {field, one_seats(field)}):
                self.names.add(name)
                self._read_hint(name, hint, self._free_values)

    def _read_hint(self, field: str, hint: Any, free: set[str]) -> None:
        origin, inner = get_origin(hint), get_args(hint)
        is_enum = isinstance(hint, type) and issubclass(hint, Enum)
        if origin is Literal or is_enum:
            values = (getattr(each, "value", each) for each in (hint if is_enum else inner))
            self.choices.setdefault(field, set()).update(x for x in values if isinstance(x, str))
        elif inner:
            is_a_dict = isinstance(origin, type) and issubclass(origin, Mapping)
            for at, each in enumerate(inner[:1] if origin is Annotated else inner):
                self._read_hint(field, each, self._free_keys if is_a_dict and not at else free)
        elif hint in (Any, object, dict, list):
            self._free_values.add(field)
            self._free_keys.add(field)
        elif not isinstance(hint, type):
            self._read_hint(field, getattr(hint, "__supertype__", int), free)  # A `NewType`.
        elif issubclass(hint, str):
            free.add(field)
        elif not hint.__module__.startswith("parlour.engine"):
            self._read_class(hint)


def _hints_of(kind: type) -> dict[str, Any]:
    try:
        if issubclass(kind, Struct):
            hints = {field.encode_name: field.type for field in structs.fields(kind)}
        else:
            hints = get_type_hints(kind)
    except (NameError, TypeError):
        return {}
    return {name: hint for name, hint in hints.items() if not name.startswith("_")}


@lru_cache(maxsize=64)
def vocabulary_of(game: Game[Any]) -> Vocabulary:
    """Gives all that a generated board may have to name."""
    registry = registry_of(game)
    waits = (
        wait.name
        for flow in registry.flows.values()
        for wait in waits_in(flow.body)
        if wait.primitive is not None and all(x.arg != "prompt" for x in wait.written.keywords)
    )
    keys = {*_written_keys(game)}
    names = [*waits, *keys, *filter(None, map(one_seats, keys))]
    return Vocabulary([*game.moves, *registry.classes.values()], names)


def _written_keys(game: Game[Any]) -> Iterator[str]:
    """Gives the keys that the rules write out, since a view or a wait's `data` may be a dict."""
    views_file = getattr(getattr(game.view, "__code__", None), "co_filename", None)
    for path in {rules_file(game), Path(views_file or rules_file(game))}:
        with suppress(OSError, SyntaxError):
            for node in ast.walk(ast.parse(path.read_bytes())):
                keys: list[object] = []
                match node:
                    case ast.Dict():
                        keys = [getattr(key, "value", None) for key in node.keys]
                    case ast.Call(func=ast.Name("dict")):
                        keys = [each.arg for each in node.keywords]
                    case ast.Subscript(slice=ast.Constant(key), ctx=ast.Store()):
                        keys = [key]
                yield from (x for x in keys if isinstance(x, str) and NAME.fullmatch(x))
