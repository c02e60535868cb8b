"""Reads a match's log: its events, and its record."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, cast

import msgspec

from parlour.engine import Record, Step
from parlour.hall.meter.visits import in_slices
from parlour.hall.table.updates import AddressedEvents
from parlour.hall.time import to_datetime
from parlour.store import matches
from parlour.store.database import Database
from parlour.store.matches import LogEntry

PAGE = 200
"""Steps whose events are read at a time."""


def events_in(entry: LogEntry) -> AddressedEvents:
    return msgspec.json.decode(entry.events) if entry.events else []


async def events_between(
    database: Database, match_id: str, after: int, last: int
) -> tuple[AddressedEvents, int]:
    """One page of the events of the steps after `after`, and the step that it reaches."""
    if after >= last:
        return [], last
    entries = await database.read(matches.entries_after(match_id, after, min(PAGE, last - after)))
    entries = [entry for entry in entries if entry.seq <= last]
    events = [event for entry in entries for event in events_in(entry)]
    return events, entries[-1].seq if entries else last


async def start_of(database: Database, match_id: str) -> Record | None:
    """The record with no steps. None if the match never started, or its log was pruned."""
    first = await database.read(matches.entries_after(match_id, 0, 1))
    is_the_deal = first and first[0].seq == 1
    return msgspec.json.decode(first[0].body or b"", type=Record) if is_the_deal else None


async def steps_of(database: Database, match_id: str, last: int) -> AsyncIterator[Step[datetime]]:
    """Reads the steps after the deal, a page at a time. It stops early if the log has a gap."""
    reached = 1
    while reached < last:
        page = await database.read(
            matches.entries_after(match_id, reached, min(PAGE, last - reached))
        )
        if not page or page[-1].seq != reached + len(page):
            return
        async for entry in in_slices(page):
            yield step_in(entry)
        reached += len(page)


async def record_of(database: Database, match_id: str, last: int) -> Record | None:
    """The record up to step `last`. None if the match never started, or its log was pruned."""
    if (start := await start_of(database, match_id)) is None:
        return None
    steps = [step async for step in steps_of(database, match_id, last)]
    return start.with_steps(steps) if len(steps) == last - 1 else None


def step_in(entry: LogEntry) -> Step[datetime]:
    move = msgspec.json.decode(entry.body) if entry.body else None
    return Step(cast(Any, entry.kind), to_datetime(entry.at), entry.seat, move)
