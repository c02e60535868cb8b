"""Checks that the ledger, the balances and the stakes all agree."""

from parlour.store.database import Query, Sql
from parlour.store.ledger import ESCROW, PLAYER

_CHIPS = "match_id, seat, holder, is_player, stake, payout"
_EVERY_SEAT = f"(SELECT {_CHIPS} FROM seats UNION ALL SELECT {_CHIPS} FROM cash_outs) AS every_seat"


def ledger_faults() -> Query[list[str]]:
    faults = []
    ((total,),) = yield Sql("SELECT coalesce(sum(amount), 0) FROM ledger")
    if total:
        faults.append(f"The ledger sums to {total}, not to zero.")

    rows = yield Sql("SELECT account, sum(amount) FROM ledger GROUP BY account")
    posted = {row[0]: int(row[1]) for row in rows if row[0].startswith((PLAYER, ESCROW))}
    rows = yield Sql("SELECT id, chips FROM players")
    held = {PLAYER + row[0]: row[1] for row in rows}
    rows = yield Sql(
        f"SELECT match_id, sum(stake - payout) FROM {_EVERY_SEAT} JOIN matches ON id = match_id"
        " WHERE status <> 'done' GROUP BY match_id"
    )
    held |= {ESCROW + row[0]: int(row[1]) for row in rows}
    for account in sorted(posted.keys() | held.keys()):
        if posted.get(account, 0) != held.get(account, 0):
            faults.append(
                f"{account} holds {held.get(account, 0)} chips, "
                f"but its ledger rows sum to {posted.get(account, 0)}."
            )

    rows = yield Sql(
        "SELECT owing.match_id, seat, owed, coalesce(posted, 0) FROM"
        f" (SELECT match_id, holder, max(seat) AS seat, sum(payout - stake) AS owed"
        f" FROM {_EVERY_SEAT} WHERE is_player = 1 GROUP BY 1, 2) AS owing LEFT JOIN"
        " (SELECT match_id, account, sum(amount) AS posted FROM ledger GROUP BY 1, 2) AS sums"
        f" ON sums.match_id = owing.match_id AND account = '{PLAYER}' || holder"
        " WHERE owed <> coalesce(posted, 0)"
    )
    faults += [
        f"Match {match_id} should have moved {owed} chips for seat {seat}, but moved {moved}."
        for match_id, seat, owed, moved in rows
    ]
    return faults
