"""A finished match, played again from its record."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from parlour.engine import Events, Match, Record, watchdog
from parlour.hall import history
from parlour.hall.errors import Conflict, Forbidden, Invalid, NotFound
from parlour.hall.hall import Hall
from parlour.hall.pictures import events_for, picture_of
from parlour.hall.table import marks
from parlour.hall.table.feature import Picture
from parlour.hall.table.table import Table
from parlour.hall.table.terms import FormerSeat
from parlour.hall.table.updates import AddressedEvents, Update, addressed, seen_by, undone_by
from parlour.hall.table.viewer import Viewer
from parlour.store import cash_outs
from parlour.store.matches import Seat

LONGEST = 10_000


class ReplayedStep(NamedTuple):
    """A replayed step is a finished match as one viewer saw it, just after that step."""

    update: Update
    picture: Picture
    events: list[dict[str, Any]]
    """The events of this step that the viewer saw."""
    log: list[dict[str, Any]]
    """Those of all the steps until then."""


async def open_record(hall: Hall, table: Table, viewer: Viewer) -> Record:
    """The whole record, secrets and all: only for its players, and where the game allows it."""
    viewer.require_seat()
    if table.game is None or not table.game.open_record:
        raise Forbidden("record_closed", "This game keeps its records to itself.")
    if marks.hidden_from(table, viewer):
        raise Forbidden("record_closed", "This record has everyone's marks, so it is closed.")
    return await _record(hall, table)


async def replay_for(hall: Hall, now: Update, viewer: Viewer, step: int) -> ReplayedStep:
    """Someone who has since left the table sees the steps for which they had a seat."""
    if viewer.former is None or viewer.is_removed:
        viewer.require_watching()
    then, log = await _replay_to(hall, now, step)
    as_then = Viewer.of(then.table, viewer.holder)
    as_then.require_watching()
    picture = picture_of(then, as_then, hall.audience.connected(now.table.id))
    picture = marks.withheld(picture, now.table, viewer)
    return ReplayedStep(then, picture, events_for(then, as_then), seen_by(log, as_then.seat))


async def _replay_to(hall: Hall, now: Update, step: int) -> tuple[Update, AddressedEvents]:
    """The table as it was after `step`, and all the events until then."""
    table = now.table
    record = await _record(hall, table)
    game = table.game
    if not 1 <= step <= table.seq:
        raise Invalid("bad_step", f"This match has the steps 1 to {table.seq}.")
    changed = Conflict("rules_changed", "The rules have changed since this match was played.")
    if game is None or not record.fits(game):
        raise changed

    steps = record.replay(game)
    try:
        played = await hall.slow_lane.gather(
            _next_of(steps, now, at == step) for at in range(1, step + 1)
        )
    except (Exception, SystemExit, watchdog.Runaway):
        raise changed from None
    match, last = played[-1]
    assert match is not None
    # The stored result holds, though today's rules may add scores that it never had.
    status, result = ("done", table.result) if match.result else ("playing", None)
    then = replace(table, match=match, seq=match.seq, result=result, status=status)
    if table.terms.former and result is None:
        then = _as_seated_then(then, match, await hall.database.read(cash_outs.of_match(table.id)))
    undone = {step for _, events in played for step in undone_by(events)}
    log = [
        event
        for step, (_, events) in enumerate(played, 1)
        if step not in undone
        for event in events
    ]
    return Update(then, now.downtime, now.wall, last), log


def _as_seated_then(table: Table, match: Match[Any], cashed: dict[int, Seat]) -> Table:
    everyone = {x.seat: Seat(x.holder, x.name) for x in table.terms.former} | cashed | table.seats
    so_far = {n: seat for n, seat in sorted(everyone.items()) if n < match.next_seat}
    seats = {n: seat for n, seat in so_far.items() if n in match.seats}
    former = [FormerSeat(n, x.holder, x.name, None) for n, x in so_far.items() if n not in seats]
    return replace(table, seats=seats, terms=replace(table.terms, former=tuple(former)))


@watchdog.entry
def _next_of(
    steps: Iterator[tuple[Match[Any], Events]], now: Update, is_kept: bool
) -> tuple[Match[Any] | None, AddressedEvents]:
    match, events = next(steps)
    return match if is_kept else None, addressed(events, now.shift)


async def _record(hall: Hall, table: Table) -> Record:
    if table.status != "done":
        raise Conflict("not_finished", "A match can be replayed once it is over.")
    if table.seq > LONGEST:
        raise Conflict("too_long", f"Only matches of up to {LONGEST:,} steps are replayed.")
    record = await history.record_of(hall.database, table.id, table.seq)
    if record is None:
        raise NotFound("no_record", "This match has no record.")
    return record
