"""Queries on stored drafts: loading and storing them, and erasing what was deleted long ago."""

import asyncio
from datetime import datetime
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from parlour.hall.drafts.draft import Draft
from parlour.hall.drafts.holdings import Holding, hold, holding_of, holdings_of
from parlour.hall.time import SECOND, to_datetime
from parlour.store import documents, matches
from parlour.store.database import Database, Query

_DRAFT = "parlour.draft/1"
_TO_REVIEW = "parlour.to-review/1"
"""Such a document is named for a holder that keeps something only for the time being."""
_OF_A_TABLE = "parlour.draft-of-a-table/1"
"""Such a document is a draft as it was when a table was opened. It is needed until the start."""

OF_A_DRAFT, OF_MATCHES, OF_A_PLUGIN = "draft/", "matches/", "plugin/"
"""A holder's name starts with one of these."""

UNDO_DAYS = 30
_UNDO_TIME = UNDO_DAYS * 86_400 * SECOND
_HOUR = 3600 * SECOND
_REVIEWS_AT_ONCE = 5
_listing: WeakValueDictionary[tuple[Database, str], asyncio.Lock] = WeakValueDictionary()


def load(game: str, id: str) -> Query[Draft | None]:
    if not (id.isascii() and id.isalnum()):
        return None
    body = yield from documents.get_document(_DRAFT, f"{game}/{id}")
    return msgspec.json.decode(body, type=Draft) if body else None


def ids_of(game: str, owner: str) -> Query[list[str]]:
    """The ids of a player's drafts, the deleted among them."""
    keys = yield from documents.document_keys(_DRAFT, f"{game}/{owner}")
    return [key.rpartition("/")[2] for key in keys]


async def listed(
    database: Database, game: str, owner: str, *, deleted: bool = False
) -> list[Draft]:
    """A player's drafts, or those that they can still restore. The last changed is first.

    They may come to 100 MB. So each has a read of its own, and a player's requests take turns.
    """
    wanted = []
    async with _listing.setdefault((database, owner), asyncio.Lock()):
        for id in await database.read(ids_of(game, owner)):
            draft = await database.read(load(game, id))
            if draft and draft.owner == owner and bool(draft.deleted_at) == deleted:
                wanted.append(draft)
    return sorted(wanted, key=lambda each: each.changed_at, reverse=True)


def size_of_texts(game: str) -> Query[int]:
    """Adds up the bytes of a game's drafts, and of its plugin's own documents."""
    return documents.size_under(f"{game}/", (_DRAFT,))


def store(draft: Draft, now: int, contents: dict[str, bytes] | None = None) -> Query[None]:
    """`contents` has the bytes of new files, by their ids."""
    for removal in draft.removed:
        removal.at = removal.at or to_datetime(now)
    known = {"", *draft.parts, *(each.part for each in draft.removed)}
    draft.clashes = [each for each in draft.clashes if each.part in known]
    game, holder, body = draft.game, OF_A_DRAFT + draft.id, msgspec.json.encode(draft)
    key = f"{game}/{draft.id}"
    yield from documents.put_document(_DRAFT, key, body, now, f"{game}/{draft.owner}")
    files = [*draft.files, *(each.file for each in draft.removed if each.file)]
    yield from hold(Holding(game, holder, draft.owner, files, len(body)), now, contents)
    if draft.deleted_at or draft.removed:
        yield from documents.put_document(_TO_REVIEW, f"{game}/{holder}", b"", now)


def erase(draft: Draft, now: int) -> Query[None]:
    yield from documents.remove_document(_DRAFT, f"{draft.game}/{draft.id}")
    yield from hold(Holding(draft.game, OF_A_DRAFT + draft.id, ""), now)


def keep_for_matches(draft: Draft, now: int) -> Query[None]:
    """Keeps a draft's files for a match that is being dealt from it."""
    held = yield from holding_of(draft.game, OF_MATCHES + draft.id)
    files = {each.id: each for each in (*held.files, *draft.files)}
    yield from hold(replace(held, files=[*files.values()]), now)
    yield from _review_later(f"{draft.game}/{held.holder}", now, dealt_at=now)


def keep_for_table(table: str, draft: Draft, now: int) -> Query[None]:
    """Keeps a draft as it is now for an open table, and its files for the match to come."""
    body = msgspec.json.encode(replace(draft, removed=[], clashes=[], pages={}, keys={}))
    yield from _put_afresh(_OF_A_TABLE, f"{table}/{draft.id}", body, now)
    if draft.files:
        yield from keep_for_matches(draft, now)


def kept_for_table(table: str, id: str) -> Query[Draft | None]:
    if not (id.isascii() and id.isalnum()):
        return None
    body = yield from documents.get_document(_OF_A_TABLE, f"{table}/{id}")
    return msgspec.json.decode(body, type=Draft) if body else None


def copies_for_tables() -> Query[list[tuple[str, str]]]:
    """Gives the table and the draft's id of each copy that `keep_for_table` made."""
    keys = yield from documents.document_keys(_OF_A_TABLE, "")
    return [(table, id) for table, _, id in (key.rpartition("/") for key in keys)]


def forget_copy(table: str, id: str) -> Query[None]:
    return documents.remove_document(_OF_A_TABLE, f"{table}/{id}")


def _forget_started_tables(now: int) -> Query[None]:
    for key in (yield from documents.older_documents(_OF_A_TABLE, now - _HOUR, _REVIEWS_AT_ONCE)):
        found = yield from matches.load_matches([key.rpartition("/")[0]], saves=False)
        if any(row.status == "open" for row, _ in found.values()):
            body = yield from documents.get_document(_OF_A_TABLE, key)
            yield from _put_afresh(_OF_A_TABLE, key, body or b"", now)
        else:
            yield from documents.remove_document(_OF_A_TABLE, key)


def _review_later(key: str, now: int, dealt_at: int) -> Query[None]:
    yield from _put_afresh(_TO_REVIEW, key, b"%d" % dealt_at, now)


def _put_afresh(kind: str, key: str, body: bytes, now: int) -> Query[None]:
    """Stores a document as a new one. A put alone would keep the time of the old one."""
    yield from documents.remove_document(kind, key)
    yield from documents.put_document(kind, key, body, now)


def tidy(now: int) -> Query[None]:
    """Erases a few of the things whose time is over. It runs whenever something is added."""
    yield from _forget_started_tables(now)
    long_ago = now - _UNDO_TIME
    for key in (yield from documents.older_documents(_TO_REVIEW, long_ago, _REVIEWS_AT_ONCE)):
        game, _, holder = key.partition("/")
        body = yield from documents.get_document(_TO_REVIEW, key)
        yield from documents.remove_document(_TO_REVIEW, key)
        if holder.startswith(OF_A_DRAFT):
            yield from erase_deleted(game, holder, to_datetime(long_ago), now)
        # A provider is not told its match, so any match that is old enough may be the one.
        elif (yield from documents.has_match_from_before(game, int(body or 0) + _HOUR)):
            yield from _review_later(key, now, int(body or 0))
        else:
            yield from hold(Holding(game, holder, ""), now)


def erase_deleted(game: str, holder: str, before: datetime, now: int) -> Query[None]:
    """Erases a draft, or its parts and files, if they were deleted before then."""
    if (draft := (yield from load(game, holder.removeprefix(OF_A_DRAFT)))) is None:
        return
    if draft.deleted_at and draft.deleted_at < before:
        yield from erase(draft, now)
    elif draft.deleted_at or draft.removed:
        draft.removed = [each for each in draft.removed if each.at and each.at >= before]
        yield from store(draft, now)


def hand_over(guest: str, account: str, now: int) -> Query[None]:
    """Gives an account all that a guest keeps, in every game. No allowance stands in the way."""
    for holding in (yield from holdings_of(guest)):
        if not holding.holder.startswith(OF_A_DRAFT):
            yield from hold(replace(holding, owner=account), now)
        elif draft := (yield from load(holding.game, holding.holder.removeprefix(OF_A_DRAFT))):
            yield from documents.remove_document(_DRAFT, f"{draft.game}/{draft.id}")
            yield from store(replace(draft, owner=account), now)
