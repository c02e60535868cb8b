"""Receipts for requests that came with a retry key, by which a repeat is recognised."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import astuple

from parlour.store.database import Query, Sql


class Receipt(Struct, frozen=True):
    """A receipt is stored in the same commit as whatever its request did."""

    holder: str
    scope: str
    """What the key belongs to: the match that the request named, or a word such as "quick"."""
    key: str
    request: str
    """What was asked, so that another request under the same key is told apart."""
    match_id: str = ""
    """The match that answers the request. The receipt is pruned with it."""


class KeyWasUsed(Exception):
    """There is a receipt for this key already."""


def add(receipts: Iterable[Receipt]) -> Query[None]:
    insert = "INSERT INTO receipts VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1"
    for receipt in receipts:
        if not (yield Sql(insert, astuple(receipt))):
            raise KeyWasUsed


def earlier(receipt: Receipt) -> Query[Receipt | None]:
    """Finds the stored receipt that has this one's key."""
    key = receipt.holder, receipt.scope, receipt.key
    rows = yield Sql(
        "SELECT request, match_id FROM receipts WHERE holder = ? AND scope = ? AND retry_key = ?",
        key,
    )
    return Receipt(*key, *rows[0]) if rows else None
