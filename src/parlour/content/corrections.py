"""Works out which rows of a file are new, and which correct what is stored.

Two banks may ask "Which of these is a fruit?", so likeness alone seldom decides. A row corrects
an item if the file is also, on the whole, the sheet that brought that item.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from parlour.content.declaring import Content, Likeness
from parlour.content.rows import Entry

MOST_COMPARED = 20
"""The most items compared for each clue, so that near twins are not compared pair by pair."""


class EarlierImport(NamedTuple):
    """An `EarlierImport` is the name of a file that was imported, and the keys of its rows."""

    name: str
    keys: set[str]


class Plan(NamedTuple):
    """A `Plan` says what importing a file would do to the stored items."""

    rows: list[tuple[Entry, Entry | None]]
    """Each distinct row of the file, with the stored item that it corrects."""
    rivals: list[Entry]
    """Stored items that are like a row, but stay as they are."""
    dropped: list[Entry]
    """Stored items that the sheet used to have."""


def plan(
    content: Content,
    name: str,
    entries: Iterable[Entry],
    stored: Mapping[str, Entry],
    sheets: Sequence[EarlierImport],
) -> Plan:
    rows: dict[str, Entry] = {}
    for entry in entries:
        rows.setdefault(entry.key, entry)
    pairs = sorted(_alike(content, rows, stored), key=lambda pair: pair[0], reverse=True)
    met = {old.key for likeness, _, old in pairs if likeness >= Likeness.LIKELY}
    origins = _Origins(name, len(rows), met | (rows.keys() & stored.keys()), stored, sheets)

    corrects: dict[str, Entry] = {}
    taken: set[str] = set()
    for likeness, new, old in pairs:
        is_free = new.key not in corrects and old.key not in taken
        if is_free and origins.allow(likeness, old.key, stays=new.key == old.key):
            corrects[new.key] = old
            taken.add(old.key)
    rivals = {
        new.key: old
        for _, new, old in reversed(pairs)
        if new.key not in corrects and old.key not in taken
    }
    return Plan(
        [(entry, corrects.get(key)) for key, entry in rows.items()],
        [*reversed(rivals.values())],
        [stored[key] for key in sorted(origins.own - origins.others - taken - rows.keys())],
    )


def _alike(
    content: Content, rows: Mapping[str, Entry], stored: Mapping[str, Entry]
) -> Iterable[tuple[Likeness, Entry, Entry]]:
    absent: defaultdict[Hashable, list[Entry]] = defaultdict(list)
    for key, old in stored.items():
        if key not in rows:
            for clue in content.clues(old.item):
                absent[clue].append(old)
    for key, new in rows.items():
        if key in stored and not _is_same(stored[key], new):
            others, least = {key: stored[key]}, Likeness.SAME_WORDS
        else:
            clues = content.clues(new.item) if absent else ()
            others = {old.key: old for c in clues for old in absent.get(c, [])[:MOST_COMPARED]}
            # A row that is stored already may still have its wrong twin stored beside it.
            least = Likeness.CERTAIN if key in stored else Likeness.SAME_WORDS
        for old in others.values():
            if (likeness := content.likeness(new.item, old.item)) >= least:
                yield likeness, new, old


def _is_same(old: Entry, new: Entry) -> bool:
    """Compares two items as JSON, since a game with no `kind` reads items back as plain data."""
    return old == new or msgspec.json.encode(old) == msgspec.json.encode(new)


class _Origins:
    """This works out which stored items came from the same sheet, by those that the file shares."""

    def __init__(
        self,
        name: str,
        size: int,
        met: set[str],
        stored: Iterable[str],
        sheets: Sequence[EarlierImport],
    ) -> None:
        self.own: set[str] = set()
        self.others: set[str] = set()
        self._named: set[str] = set()
        live = set(stored)
        unknown = live.difference(*(sheet.keys for sheet in sheets))
        for sheet in sheets:
            keys = sheet.keys & live
            shared = len(keys & met)
            if sheet.name == name and 2 * shared >= min(size, len(keys)):
                self.own |= keys
                self._named |= keys
            elif shared > 1 and 2 * shared > len(keys):
                self.own |= keys
            elif shared < len(keys):
                self.others |= keys
        # What an earlier release stored names no sheet, and may be many banks together.
        shared = len(unknown & met)
        self._unknown = unknown if shared > 1 and 2 * shared > size else set()

    def allow(self, likeness: Likeness, key: str, *, stays: bool) -> bool:
        if likeness == Likeness.CERTAIN:
            return True
        if key in self.others and not stays:
            return False
        if likeness == Likeness.SAME_WORDS:
            return key in self._named
        return key in self.own or key in self._unknown
