"""`Content`: how a game reads, shows and compares the items that hosts add to it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import msgspec

from parlour.content.rows import Entry, Rows
from parlour.content.upload import Upload
from parlour.engine import Game
from parlour.hall.errors import BrokenPlugin
from parlour.hall.plugins.declaring import load_part, plugin_of


class Likeness(IntEnum):
    """Whether a new item is a correction of a stored one."""

    NONE = 0
    SAME_WORDS = 1
    """Only if it comes in the same sheet, under the same name."""
    LIKELY = 2
    """If it comes in the same sheet."""
    CERTAIN = 3
    """Wherever it comes from."""


class Choice(NamedTuple):
    """Something that a host may say about a file."""

    label: str
    values: Sequence[str]


def _fields(entry: Entry) -> dict[str, str]:
    item = msgspec.to_builtins(entry.item)
    fields = item if isinstance(item, dict) else {"item": item}
    return {
        name: value if isinstance(value, str) else msgspec.json.encode(value).decode()
        for name, value in fields.items()
    }


class Content(msgspec.Struct, frozen=True, kw_only=True):
    kind: Any = Any
    """The Struct that each item is."""
    read: Callable[[Upload], Rows] | None = None
    cells: Callable[[Entry], Mapping[str, str]] = _fields
    """An item by column, for lists, reports and exports."""
    columns: Sequence[str] = ()
    """Those that an export has even if no item fills them."""
    write: Callable[[Sequence[Entry]], str] | None = None
    """An export as plain text, where CSV will not do."""
    clues: Callable[[Any], Sequence[Hashable]] = lambda item: ()
    """An item is compared only with those that share its key, or one of these."""
    likeness: Callable[[Any, Any], Likeness] = lambda new, old: Likeness.LIKELY
    choices: Mapping[str, Choice] = {}
    noun: str = "items"
    headline: str = ""
    """The column that leads an item on the owners' page. By default, its first."""
    hint: str = ""
    """Which files it reads, for the owners' page."""
    notice: str = ""
    """What a host must know before importing, such as who will meet the items."""


def declared_content(game: Game[Any]) -> Content | None:
    plugin = plugin_of(game)
    if plugin is None or plugin.content is None:
        return None
    is_named = isinstance(plugin.content, str)
    content = load_part(game, plugin.content)[0] if is_named else plugin.content
    if not isinstance(content, Content):
        raise BrokenPlugin(f"The content of {game.name}'s plugin is not a Content.")
    return content
