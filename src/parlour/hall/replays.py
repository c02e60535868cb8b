"""A finished match, played again from its record."""

import asyncio
from itertools import islice

from msgspec.structs import replace

from parlour.engine.record import Record
from parlour.hall import history
from parlour.hall.errors import Refused, not_your_seat
from parlour.hall.hall import Hall
from parlour.hall.tables.table import Table
from parlour.hall.tables.updates import AddressedEvents, Update, addressed

LONGEST = 10_000


async def open_record(hall: Hall, table: Table, holder: str) -> Record:
    """The whole record, secrets and all: only for its players, and where the game allows it."""
    if table.seat_of(holder) is None:
        raise not_your_seat()
    if table.game is None or not table.game.open_record:
        raise Refused(403, "record_closed", "This game keeps its records to itself.")
    return await _record(hall, table)


async def replay_to(hall: Hall, now: Update, step: int) -> tuple[Update, AddressedEvents]:
    """The table as it was after `step`, and all the events until then."""
    table = now.table
    record = await _record(hall, table)
    game = table.game
    if not 1 <= step <= table.seq:
        raise Refused(422, "bad_step", f"This match has the steps 1 to {table.seq}.")
    changed = Refused(409, "rules_changed", "The rules have changed since this match was played.")
    if game is None or game.version != record.version:
        raise changed

    def play() -> tuple[Update, AddressedEvents]:
        so_far: AddressedEvents = []
        for match, events in islice(record.replay(game), step):  # noqa: B007
            last = addressed(events, now.shift)
            so_far += last
        status = "done" if match.result else "playing"
        then = replace(table, match=match, seq=match.seq, result=match.result, status=status)
        return Update(then, now.downtime, now.wall, last), so_far

    try:
        return await asyncio.to_thread(play)
    except Exception:
        raise changed from None


async def _record(hall: Hall, table: Table) -> Record:
    if table.status != "done":
        raise Refused(409, "not_finished", "A match can be replayed once it is over.")
    if table.seq > LONGEST:
        raise Refused(409, "too_long", f"Only matches of up to {LONGEST:,} steps are replayed.")
    record = await history.record_of(hall.database, table.id, table.seq)
    if record is None:
        raise Refused(404, "no_record", "This match has no record.")
    return record
