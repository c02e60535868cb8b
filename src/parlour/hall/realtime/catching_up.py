"""Works out what to tell watchers of steps that another process committed."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from parlour.engine import Match, Record, watchdog
from parlour.hall import history
from parlour.hall.table.changes import Conditions
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.store import matches
from parlour.store.database import Database
from parlour.store.matches import LogEntry, Seat

_MOST_REPLAYED = 200
_MOST_READ = 5000


async def updates_since(
    database: Database, known: Table, now: Table | None, conditions: Conditions
) -> list[Update]:
    """What to tell those who were last shown `known`.

    After a failover to a replica that was behind, the match may be at an earlier step, or gone.
    """
    if now is None:
        gone = replace(known, status="done", terms=replace(known.terms, called_off="void"))
        return [] if known.status == "done" else [conditions.update(gone)]
    if known.revision < now.revision and known.seq <= now.seq:
        return await _updates_between(database, known, now, conditions)
    is_same = (known.revision, known.active_at) == (now.revision, now.active_at)
    return [] if is_same else [conditions.update(now)]


async def _updates_between(
    database: Database, known: Table, now: Table, conditions: Conditions
) -> list[Update]:
    """One update for each step, made by playing it again. Failing that, one for them all."""
    after = max(known.seq, now.seq - _MOST_READ)
    query = matches.entries_after(now.id, after, now.seq - after)
    entries = await database.read(query) if now.seq > after else []
    if 0 < len(entries) == now.seq - known.seq <= _MOST_REPLAYED:
        with suppress(BaseException):  # The other process may have had other rules.
            return _replayed(known, now, entries, conditions)
    return [
        conditions.update(now, [event for entry in entries for event in history.events_in(entry)])
    ]


@watchdog.entry
def _replayed(
    known: Table, now: Table, entries: list[LogEntry], conditions: Conditions
) -> list[Update]:
    tables = []
    match = known.match
    for entry in entries[:-1]:
        match = _after(now, match, entry)
        former = {each.seat: Seat(each.holder, each.name) for each in now.terms.former}
        everyone = {**former, **known.seats, **now.seats}
        seats = {number: everyone[number] for number in match.seats}
        past = replace(now, match=match, seats=seats, status="playing", result=None)
        tables.append(replace(past, seq=entry.seq, revision=entry.revision))
    return [
        replace(
            conditions.update(table, history.events_in(entry)),
            seat=entry.seat,
            key=entry.move_key,
            move=entry.body if entry.kind == "move" else None,
        )
        for table, entry in zip([*tables, now], entries, strict=True)
    ]


def _after(table: Table, match: Match[Any] | None, entry: LogEntry) -> Match[Any]:
    if match is not None:
        return history.step_in(entry).after(match)[0]
    assert table.game is not None
    return next(msgspec.json.decode(entry.body or b"", type=Record).replay(table.game))[0]
