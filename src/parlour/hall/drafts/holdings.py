"""Queries on stored files. A file's bytes are stored once, and stay while anything holds the file.

A holder is a draft, the matches that were dealt from a draft, or a name that a plugin chose.
"""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from parlour.engine import Text
from parlour.hall.drafts.file import File
from parlour.hall.errors import Conflict
from parlour.store import documents
from parlour.store.database import Now, Query

# The version of each stored format is in its kind.
_HOLDING = "parlour.holding/1"
_FILE = "parlour.file/1"
_PIECE = "parlour.file-piece/1"
_LOCK = "parlour.storage-lock/1"

PIECE_SIZE = 256 * 1024
"""Files are kept in pieces, so that a slow phone holds one piece in memory and not a file."""
_LEAST_CHARGE = 64 * 1024
EVERY = 10**9


class Holding(Struct, frozen=True):
    """All that one holder keeps."""

    game: str
    holder: str
    owner: str
    """The player whose allowance this counts against, or "" for nobody."""
    files: list[File] = []
    text_size: int = 0


class _Stored(Struct):
    file: File
    holders: set[str]


def begin() -> Query[int]:
    """Makes every other change to drafts and files wait for this transaction. Gives the time."""
    yield from documents.put_document(_LOCK, "", b"", 0)
    ((now,),) = yield Now()
    return int(now)


def holding_of(game: str, holder: str) -> Query[Holding]:
    body = yield from documents.get_document(_HOLDING, f"{game}/{holder}")
    return msgspec.json.decode(body, type=Holding) if body else Holding(game, holder, "")


def holdings_of(owner: str) -> Query[list[Holding]]:
    bodies = yield from documents.list_documents(_HOLDING, owner, EVERY)
    return [msgspec.json.decode(body, type=Holding) for body in bodies.values()]


def hold(new: Holding, now: int, contents: Mapping[str, bytes] | None = None) -> Query[None]:
    """Replaces what a holder keeps. `contents` has the bytes of new files, by their ids."""
    game, key = new.game, f"{new.game}/{new.holder}"
    before = {each.id for each in (yield from holding_of(game, new.holder)).files}
    after = {each.id: each for each in new.files}
    for id in after.keys() - before:
        stored = yield from _stored(game, id)
        if stored is None:
            stored = _Stored(after[id], set())
            yield from _put_pieces(game, after[id], (contents or {}).get(id), now)
        stored.holders.add(new.holder)
        yield from _put(game, stored, now)
    for id in before - after.keys():
        if stored := (yield from _stored(game, id)):
            stored.holders.discard(new.holder)
            yield from _put(game, stored, now)
    yield from documents.remove_document(_HOLDING, key)  # A put alone would keep the old parent.
    if new.files or new.text_size:
        yield from documents.put_document(_HOLDING, key, msgspec.json.encode(new), now, new.owner)


def _put_pieces(game: str, file: File, data: bytes | None, now: int) -> Query[None]:
    if data is None:
        raise Conflict("no_such_file", Text("{name} has just been deleted.", name=file.name))
    key = f"{game}/{file.id}"
    for at in range(0, len(data), PIECE_SIZE):
        yield from documents.put_document(
            _PIECE, f"{key}/{at}", data[at : at + PIECE_SIZE], now, key
        )


def _put(game: str, stored: _Stored, now: int) -> Query[None]:
    key = f"{game}/{stored.file.id}"
    if stored.holders:
        yield from documents.put_document(_FILE, key, msgspec.json.encode(stored), now, game)
    else:
        yield from documents.remove_document(_FILE, key)
        yield from documents.remove_documents_of(_PIECE, key)


def _stored(game: str, id: str) -> Query[_Stored | None]:
    body = yield from documents.get_document(_FILE, f"{game}/{id}")
    return msgspec.json.decode(body, type=_Stored) if body else None


def file_with(game: str, id: str) -> Query[File | None]:
    stored = yield from _stored(game, id)
    return stored.file if stored else None


def piece_of(game: str, file: File, at: int) -> Query[bytes | None]:
    return documents.get_document(_PIECE, f"{game}/{file.id}/{at}")


def used_by_player(owner: str) -> Query[int]:
    """A file counts once, however many of the player's holders keep it."""
    holdings = yield from holdings_of(owner)
    sizes = {file.id: file.size for each in holdings for file in each.files}
    texts = [each.text_size for each in holdings if each.text_size]
    return sum(max(size, _LEAST_CHARGE) for size in (*sizes.values(), *texts))


def used_by_game(game: str) -> Query[int]:
    bodies = yield from documents.list_documents(_FILE, game, EVERY)
    stored = (msgspec.json.decode(body, type=_Stored) for body in bodies.values())
    return sum(max(each.file.size, _LEAST_CHARGE) for each in stored)
