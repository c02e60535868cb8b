"""Reads a match's log: its events, and its record."""

from datetime import datetime
from typing import Any, cast

import msgspec

from parlour.engine import Record, Step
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


async def record_of(database: Database, match_id: str, last: int) -> Record | None:
    """The record up to step `last`. None if the match never started, or its log was pruned."""
    entries: list[LogEntry] = []
    while len(entries) < last:
        query = matches.entries_after(match_id, len(entries), min(5000, last - len(entries)))
        page = await database.read(query)
        if not page or page[-1].seq != len(entries) + len(page):
            return None
        entries += page
    if not entries:
        return None
    start = msgspec.json.decode(entries[0].body or b"", type=Record)
    return start.with_steps([step_in(entry) for entry in entries[1:]])


def step_in(entry: LogEntry) -> Step[datetime]:
    move = msgspec.json.decode(entry.body) if entry.body else None
    return Step(cast(Any, entry.kind), to_datetime(entry.at), entry.seat, move)
