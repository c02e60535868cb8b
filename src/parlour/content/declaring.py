"""`Content`: how a game reads, shows and compares the items that hosts add to it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import msgspec

from parlour.content.rows import Entry, Rows
from parlour.content.upload import Upload
from parlour.engine import Game, Text
from parlour.hall.errors import BrokenPlugin
from parlour.hall.plugins.declaring import load_part, plugin_of


class Likeness(IntEnum):
    """A `Likeness` says whether a new item is a correction of a stored one."""

    NONE = 0
    """It is another item."""
    SAME_WORDS = 1
    """It is a correction only if it comes in the same sheet, under the same name."""
    LIKELY = 2
    """It is a correction if it comes in the same sheet."""
    CERTAIN = 3
    """It is a correction wherever it comes from."""


class Choice(NamedTuple):
    """A `Choice` is something that a host may say about how to read a file."""

    label: str
    """What the page calls it."""
    values: Sequence[str]
    """The answers that the host may give."""


def _fields(entry: Entry) -> dict[str, str]:
    item = msgspec.to_builtins(entry.item)
    fields = item if isinstance(item, dict) else {"item": item}
    return {
        name: value if isinstance(value, str) else msgspec.json.encode(value).decode()
        for name, value in fields.items()
    }


class Content(msgspec.Struct, frozen=True, kw_only=True):
    """A `Content` tells `parlour content` and the owners' page how to handle a game's items.

    Without one, they list, export, remove and undo any game's items, with a column for each field.
    It adds uploads, an export that the game's import reads, and corrections that change a key.
    """

    kind: Any = Any
    """The Struct that each item is."""
    read: Callable[[Upload], Rows] | None = None
    """`read(upload)` returns the `Rows` in a host's file."""
    cells: Callable[[Entry], Mapping[str, str]] = _fields
    """`cells(entry)` returns an item's text by column, for lists, reports and the CSV export."""
    columns: Sequence[str] = ()
    """The columns that an export has even if no item fills them."""
    write: Callable[[Sequence[Entry]], str] | None = None
    """`write(entries)` returns an export as plain text, in place of CSV."""
    clues: Callable[[Any], Sequence[Hashable]] = lambda item: ()
    """`clues(item)` returns hashable values. Only items that share a key or a clue are compared."""
    likeness: Callable[[Any, Any], Likeness] = lambda new, old: Likeness.LIKELY
    """`likeness(new, old)` returns the `Likeness` of two items that are compared."""
    choices: Mapping[str, Choice] = {}
    """Each `Choice` that a host may make about a file, by name."""
    noun: str = Text("items")
    """What the owners' page calls the items."""
    headline: str = ""
    """The column that leads an item on the owners' page. By default, its first."""
    hint: str = ""
    """Words for the owners' page, on which files can be read."""
    notice: str = ""
    """What a host must know before importing, such as who will meet the items.

    The page and the report both show it. A path in it becomes a link.
    """


def declared_content(game: Game[Any]) -> Content | None:
    plugin = plugin_of(game)
    if plugin is None or plugin.content is None:
        return None
    is_named = isinstance(plugin.content, str)
    content = load_part(game, plugin.content)[0] if is_named else plugin.content
    if not isinstance(content, Content):
        raise BrokenPlugin(f"The content of {game.name}'s plugin is not a Content.")
    return content
