"""The double-entry ledger of chips."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from parlour.store.database import Many, Query, Sql

HOUSE = "house"
RAKE = "rake"
PLAYER = "player:"
ESCROW = "escrow:"

MOST_CHIPS = 10**15
"""The most that one transfer may move, so that sums stay within 64 bits."""


class Transfer(Struct, frozen=True):
    """A `Transfer` moves chips from one account to another."""

    source: str
    target: str
    chips: int
    reason: str
    match_id: str | None = None


class NotEnoughChips(Exception):
    """A transfer would take a player below zero."""


def post(transfers: Sequence[Transfer], at: int) -> Query[None]:
    """Writes transfers to the ledger, and updates the players' balances.

    The house has no row for its balance, since every move would have to wait for that row.
    """
    rows = []
    net: Counter[str] = Counter()
    lowest: Counter[str] = Counter()
    for each in transfers:
        for account, amount in ((each.source, -each.chips), (each.target, each.chips)):
            rows.append((at, account, amount, each.reason, each.match_id))
            if account.startswith(PLAYER):
                net[account] += amount
                lowest[account] = min(lowest[account], net[account])
    # In one order, so that two transactions cannot each wait for the other's row.
    for account in sorted(net):
        # A stake must be there before its winnings are, even when one move does both.
        debited = yield Sql(
            "UPDATE players SET chips = chips + ? WHERE id = ? AND chips + ? >= 0 RETURNING 1",
            [net[account], account.removeprefix(PLAYER), lowest[account]],
        )
        if not debited:
            raise NotEnoughChips
    yield Many(
        "INSERT INTO ledger (at, account, amount, reason, match_id) VALUES (?, ?, ?, ?, ?)", rows
    )
