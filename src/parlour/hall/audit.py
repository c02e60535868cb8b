"""Checks that what is stored holds together: the ledger, and each match against its own log."""

from collections import deque

import msgspec
from msgspec import Struct

from parlour.hall import history
from parlour.hall.hall import Hall
from parlour.hall.tables.payouts import payout_to
from parlour.hall.tables.table import Table, table_from
from parlour.store import audit, matches


class Audit(Struct):
    faults: list[str] = []
    notes: list[str] = []
    """What could not be checked, and why."""
    matches: int = 0


async def audit_hall(hall: Hall) -> Audit:
    report = Audit(faults=await hall.database.read(audit.ledger_faults()))
    last = ""
    while ids := await hall.database.read(matches.ids_after(last, 200)):
        for match_id, stored in (await hall.database.read(matches.load_matches(ids))).items():
            name = f"Match {match_id} of {stored[0].game}"
            try:
                fault, note = await _audit_table(hall, table_from(stored, hall.games))
            except (Exception, SystemExit) as error:
                fault, note = f"cannot be read and replayed: {type(error).__name__}.", ""
            if fault and await _has_been_pruned(hall, stored[0]):
                continue
            if stored[0].status == "parked":
                staked = sum(seat.stake for seat in stored[1].values())
                report.notes.append(f"{name} is parked, with {staked:,} chips staked.")
            report.faults += [f"{name} {fault}"] if fault else []
            report.notes += [f"{name} {note}"] if note else []
            report.matches += 1
        last = ids[-1]
    return report


async def _has_been_pruned(hall: Hall, row: matches.MatchRow) -> bool:
    """A match and its log are read apart, and `parlour prune` may come between."""
    now = await hall.database.read(matches.load_matches([row.id], saves=False))
    return row.id not in now or now[row.id][0].created_at != row.created_at


async def _audit_table(hall: Hall, table: Table) -> tuple[str, str]:
    if table.seq == 0:
        return "", ""
    if table.game is None:
        return "", "was not replayed: give its rules with --game."
    record = await history.record_of(hall.database, table.id, table.seq)
    older = record is not None and record.version != table.game.version
    if table.match is None:
        problem = f"does not load. {table.why_unfit or 'It has no save.'}"
        return ("", problem) if older and table.status == "done" else (problem, "")
    if (table.match.seq, table.match.result) != (table.seq, table.result):
        return "has a save that disagrees with its row.", ""
    if any(table.match.stakes.get(n, 0) != seat.stake for n, seat in table.seats.items()):
        return "holds other stakes than its rules declare.", ""
    if table.result and any(
        payout_to(s, n, table.result) != s.payout for n, s in table.seats.items()
    ):
        return "paid something other than its result.", ""
    if record is None:
        pruned = await hall.database.read(matches.is_pruned(table.id))
        return ("", "") if pruned else ("has steps missing from its log.", "")
    if older:
        return "", f"was not replayed: it began under version {record.version} of the rules."
    ((replayed, _),) = deque(record.replay(table.game), maxlen=1)
    if msgspec.json.decode(replayed.save()) != msgspec.json.decode(table.match.save()):
        return "replays to another state. If the rules were edited, they needed a new version.", ""
    return "", ""
