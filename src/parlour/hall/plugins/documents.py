"""Small records that a plugin keeps in the database, beside its matches."""

from collections.abc import Sequence
from typing import NamedTuple

from parlour.hall.drafts.storage import Storage
from parlour.hall.errors import BrokenPlugin
from parlour.hall.meter.allowance import SMALL
from parlour.store import documents, matches, pruning
from parlour.store.database import Query, WallClock


class Document(NamedTuple):
    """A `Document` is one small record. Storing it again changes only its body."""

    kind: str
    """What sort of record it is. Put its format's version in it, as in "team/1"."""
    key: str
    """Its name among those of its kind."""
    body: bytes
    """Its contents, as bytes."""
    parent: str = ""
    """The name under which `Documents.list` finds it."""


class Documents:
    """`Documents`, which is `house.documents`, keeps a plugin's small records, such as teams.

    No other game's plugin sees them.
    """

    def __init__(self, storage: Storage, clock: WallClock) -> None:
        self._database, self._game, self._clock = storage.database, storage.game, clock
        self._storage = storage

    async def get(self, kind: str, key: str) -> bytes | None:
        """Returns a document's body, or `None`."""
        return await self._database.read(documents.get_document(self._own(kind), key))

    async def list(self, kind: str, parent: str = "", limit: int = 1000) -> dict[str, bytes]:
        """Returns the bodies of one parent's newest `limit` documents by key, oldest first."""
        return await self._database.read(documents.list_documents(self._own(kind), parent, limit))

    async def change(
        self,
        put: Sequence[Document] = (),
        remove: Sequence[tuple[str, str]] = (),
        erase: Sequence[str] = (),
    ) -> None:
        """Stores `Document`s, removes `(kind, key)` pairs and erases matches by id: all or nothing.

        A match of another game, or one that holds stakes, is not erased. Over 4 KB of documents are
        refused with a 409 if the game or the visitor has [no room left](hosting.md#storage).
        """
        if not all(isinstance(each, Document) and type(each.body) is bytes for each in put):
            raise BrokenPlugin("`put` is a list of Documents, whose bodies are bytes.")
        now = self._clock()

        def write() -> Query[None]:
            for kind, key in remove:
                yield from documents.remove_document(self._own(kind), key)
            for place, (kind, key, body, parent) in enumerate(put):
                yield from documents.put_document(self._own(kind), key, body, now + place, parent)
            found = (yield from matches.load_matches(erase)) if erase else {}
            if ids := [each for each in found if self._may_erase(*found[each])]:
                yield from pruning.remove(ids)

        if (size := sum(len(each.body) for each in put)) > SMALL:
            await self._storage.write(lambda at: self._storage.within_limits(None, at, write()))
        else:
            await self._database.write(write())
            self._storage.charge_for_a_small_change(size)

    def _may_erase(self, row: matches.MatchRow, seats: dict[int, matches.Seat]) -> bool:
        holds_stakes = row.status != "done" and any(seat.stake for seat in seats.values())
        return row.game == self._game and not holds_stakes

    def _own(self, kind: str) -> str:
        return f"{self._game}/{kind}"
