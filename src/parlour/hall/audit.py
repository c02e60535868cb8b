"""Checks that what is stored holds together: the ledger, and each match against its own log."""

from typing import Any

import msgspec
from msgspec import Struct

from parlour.engine import CashOut, Match, Record
from parlour.hall import history, rating_audit
from parlour.hall.features.ratings import is_rated, standings_to_rate
from parlour.hall.hall import Hall
from parlour.hall.loading import table_from
from parlour.hall.table import ending
from parlour.hall.table.changes import players_of
from parlour.hall.table.payouts import payout_to
from parlour.hall.table.table import Table
from parlour.store import audit, cash_outs, matches, ratings


class Audit(Struct):
    faults: list[str] = []
    notes: list[str] = []
    """What could not be checked, and why."""
    matches: int = 0


async def audit_hall(hall: Hall) -> Audit:
    report = Audit(faults=await hall.database.read(audit.ledger_faults()))
    report.faults += rating_audit.faults_in(*await hall.database.read(ratings.everything()))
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
    older = record is not None and not record.fits(table.game)
    if table.match is None:
        problem = f"does not load. {table.why_unfit or 'It has no save.'}"
        return ("", problem) if older and table.status == "done" else (problem, "")
    if (table.match.seq, table.match.result) != (table.seq, table.result):
        return "has a save that disagrees with its row.", ""
    stakes = {} if table.terms.practice else table.match.stakes
    if any(stakes.get(n, 0) != seat.stake for n, seat in table.seats.items()):
        return "holds other stakes than its rules declare.", ""
    if table.result and any(
        payout_to(table, seat, ending.payouts_at(table).get(n, 0)) != seat.payout
        for n, seat in table.seats.items()
    ):
        return "paid something other than its result.", ""
    if table.terms.standings and not _stands_as_it_ended(table):
        return "has standings that do not follow from its result.", ""
    if table.terms.standings and not await _is_rated_as_it_ended(hall, table):
        return "was rated by something other than its result.", ""
    if record is None:
        pruned = await hall.database.read(matches.is_pruned(table.id))
        return ("", "") if pruned else ("has steps missing from its log.", "")
    if older:
        return "", f"was not replayed: it began under version {record.version} of the rules."
    cashed: dict[int, CashOut] = {}
    for replayed, events in record.replay(table.game):  # noqa: B007 (the last is compared below)
        cashed |= events.cashed_out
    if _as_compared(replayed, table, record) != _as_compared(table.match, table, record):
        return "replays to another state. If the rules were edited, they needed a new version.", ""
    if cashed or table.terms.left_behind:
        return await _cash_out_fault(hall, table, cashed), ""
    return "", ""


def _stands_as_it_ended(table: Table) -> bool:
    result, stored = table.result, [*table.terms.standings]
    assert result is not None
    left = {each.seat: each.left for each in stored if each.left}
    outcomes = {each.seat: each.outcome for each in stored}
    return (
        ending.work_out_standings(table, result, left) == stored
        and ending.work_out_payouts(table, result, stored) == ending.payouts_at(table)
        and all(seat.outcome == outcomes.get(n) for n, seat in table.seats.items())
    )


async def _is_rated_as_it_ended(hall: Hall, table: Table) -> bool:
    if not is_rated(table):
        return True
    places = {player: each.place for player, each in standings_to_rate(table).items()}
    query = ratings.places_in_match(table.game_name, table.id, players_of(table))
    return await hall.database.read(query) == places


def _as_compared(match: Match[Any], table: Table, record: Record) -> Any:
    """Gives a save, less what may differ between the stored match and a replay of it today."""
    save = msgspec.json.decode(match.save())
    # The point to undo to is an earlier save, as the rules of that day wrote it.
    save.setdefault("table", {}).pop("undoable", None)
    if not record.features:  # A migration may have given it a clock, which its deal never had.
        save["table"].pop("turns", None)
    del save["format"]
    if table.result and (result := save["match"]["result"]):
        # Rules may have gained scores or places since. The stored match never had them.
        for name in ("scores", "places"):
            if not getattr(table.result, name):
                result.pop(name, None)
    return save


async def _cash_out_fault(hall: Hall, table: Table, cashed: dict[int, CashOut]) -> str:
    stored = await hall.database.read(cash_outs.of_match(table.id))
    # Beside a server, seats may have left since the match was read.
    paid = {n: seat for n, seat in stored.items() if n in cashed}
    is_real = not table.terms.practice
    for number, left in cashed.items():
        seat = paid.get(number)
        # The house keeps what a bot cashes out for someone who gave up.
        chips = table.capped(seat, left.chips) * is_real
        owed = {chips, *([0] if table.game and not table.game.leave else [])}
        if seat is None or seat.stake != left.stake * is_real or seat.payout not in owed:
            return f"paid seat {number} something other than it cashed out."
    if sum(seat.stake - seat.payout for seat in paid.values()) != table.terms.left_behind:
        return "has lost count of what its cash-outs left behind."
    return ""
