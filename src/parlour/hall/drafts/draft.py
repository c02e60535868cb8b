"""`Draft`: something that a player is writing. Its methods change it in memory only."""

import secrets
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from parlour.engine import Text
from parlour.hall.drafts.file import File, file_key, named_apart
from parlour.hall.drafts.revisions import Revision, digest_of, digests_of, is_empty
from parlour.hall.errors import Conflict, Invalid, NotFound

Fields = dict[str, Any]

MOST_PARTS = MOST_FILES = 500
_MOST_REMOVALS = 100
_MOST_PAGES = 30


class Clash(Struct, frozen=True):
    """A value that was replaced by a page that had never shown it. The author chooses."""

    id: str
    part: str
    field: str
    value: Any


class Removal(Struct):
    """A deleted part or file, which `Draft.undo` brings back."""

    id: str
    part: str = ""
    fields: Fields = {}
    file: File | None = None
    place: int = 0
    at: datetime | None = None
    """This is set when the draft is stored."""


class Draft(Struct, kw_only=True):
    """A `Draft` is something that one player is writing. Edit it within `Drafts.change`."""

    id: str
    """The draft's id."""
    game: str
    """The name of the game that it is for."""
    owner: str
    """The id of its player."""
    fields: Fields = {}
    """Its own fields, by name. Their values are any JSON data."""
    parts: dict[str, Fields] = {}
    """Each part's fields by the part's id, in order."""
    files: list[File] = []
    """Its `File`s."""
    clashes: list[Clash] = []
    """The values that a save replaced unseen. Each has an `id`, `part`, `field` and `value`."""
    removed: list[Removal] = []
    """The parts and files that were deleted. Each has an `id`, for `undo`."""
    changed_at: datetime
    """When it was last changed."""
    deleted_at: datetime | None = None
    """When it was deleted, or `None`."""
    pages: dict[str, Revision] = {}
    """What each of the latest pages last sent. This is for `save` alone."""
    keys: dict[str, Any] = {}
    """What each of the latest keyed changes gave. This is for `Drafts.change` alone."""
    format: Literal[1] = 1

    def part(self, id: str) -> Fields:
        """Returns the fields of one part. The id "" stands for the draft's own fields."""
        if id and id not in self.parts:
            raise NotFound("no_such_part", "That part of the draft has been deleted.")
        return self.parts[id] if id else self.fields

    def file(self, name: str) -> File | None:
        """Returns the file of that name, whatever its capitals, or `None`."""
        return next((each for each in self.files if file_key(each.name) == file_key(name)), None)

    def revision_of(self, part: str = "") -> str:
        """Returns text that names a part as it is now, for its page to send with each save."""
        return str(Revision(secrets.token_hex(8), 0, digests_of(self.part(part))))

    def save(self, part: str, fields: Mapping[str, Any], revision: str) -> None:
        """Stores those of a page's fields that differ from the revision that it follows.

        So a page that is out of date undoes nothing. If a field has been changed both there and
        here, the page's value stands, and the other one is kept among the `clashes`.
        """
        sent = Revision.read(revision)
        # The page may have missed the answer to its last save, so our own record comes first.
        before = self.pages.get(sent.page, sent)
        if sent.count < before.count:
            return
        changed = {n: v for n, v in fields.items() if digest_of(v) != before.seen.get(n, "")}
        if not changed:
            return
        self._make_writable(part, fields)
        for name, value in changed.items():
            self._write(part, name, value, before.seen.get(name, ""))
        seen = {**before.seen, **{name: digest_of(value) for name, value in changed.items()}}
        self.pages.pop(sent.page, None)
        self.pages[sent.page] = Revision(sent.page, sent.count, seen)
        self.pages = dict([*self.pages.items()][-_MOST_PAGES:])

    def _make_writable(self, part: str, fields: Mapping[str, Any]) -> None:
        """Words that are typed into something deleted bring it back."""
        self.deleted_at = None
        if part and part not in self.parts:
            if removal := next((each for each in self.removed if each.part == part), None):
                self.undo(removal.id)
            else:
                self.add_part(fields, id=part)

    def _write(self, part: str, name: str, value: Any, seen: str) -> None:
        fields, new = self.part(part), digest_of(value)
        # A clash is over once the page that had its value has gone on from there.
        self.clashes = [
            each
            for each in self.clashes
            if (each.part, each.field) != (part, name) or digest_of(each.value) not in (seen, new)
        ]
        if digest_of(fields.get(name)) not in (seen, new, ""):
            self.clashes.append(Clash(secrets.token_hex(6), part, name, fields[name]))
        if is_empty(value):
            fields.pop(name, None)
        else:
            fields[name] = value

    def settle(self, clash_id: str, *, use: bool) -> None:
        """Ends a clash. With `use`, its value takes the place of the one that stands."""
        for clash in [each for each in self.clashes if each.id == clash_id]:
            if use:
                self.part(clash.part)[clash.field] = clash.value
            self.clashes.remove(clash)

    def add_part(self, fields: Mapping[str, Any], *, id: str | None = None) -> str:
        """Adds a part at the end, and gives its id."""
        if len(self.parts) >= MOST_PARTS:
            raise Conflict(
                "too_many_parts", Text("A draft can have up to {most} parts.", most=MOST_PARTS)
            )
        id = id or f"p{secrets.token_hex(4)}"
        if id in self.parts or not (id.isprintable() and len(id) <= 64):
            raise Invalid("bad_request", "A part needs an id of its own, of 64 characters.")
        self.parts[id] = dict(fields)
        return id

    def move_part(self, id: str, by: int) -> None:
        """Moves a part later, or earlier if `by` is negative."""
        if id in self.parts:
            place = [*self.parts].index(id) + by
            self._insert(id, self.parts.pop(id), place)

    def _insert(self, id: str, fields: Fields, place: int) -> None:
        parts = [*self.parts.items()]
        parts.insert(max(place, 0), (id, fields))
        self.parts = dict(parts)

    def remove_part(self, id: str) -> None:
        """Deletes a part, and lists it in `removed`."""
        if id in self.parts:
            place = [*self.parts].index(id)
            self._note(Removal(secrets.token_hex(6), id, self.parts.pop(id), place=place))

    def remove_file(self, name: str) -> None:
        """Deletes a file, and lists it in `removed`."""
        if file := self.file(name):
            self._note(Removal(secrets.token_hex(6), file=file, place=self.files.index(file)))
            self.files.remove(file)

    def _note(self, removal: Removal) -> None:
        self.removed = [*self.removed, removal][-_MOST_REMOVALS:]

    def undo(self, removal_id: str) -> str:
        """Puts a deleted part or file back in its place. Gives the part's id, or ""."""
        removal = next((each for each in self.removed if each.id == removal_id), None)
        if removal is None:
            return ""
        self.removed.remove(removal)
        if removal.file is None:
            id = self.add_part(removal.fields, id=removal.part)
            self._insert(id, self.parts.pop(id), removal.place)
        elif (file := named_apart(removal.file, self.files)) not in self.files:
            self.files.insert(removal.place, file)
        return removal.part
