"""A match, played again from its record: a finished one, or the steps that a player missed."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from parlour.engine import Events, Match, Record, Text, watchdog
from parlour.hall import history
from parlour.hall.errors import Conflict, Forbidden, Invalid, NotFound, Refused
from parlour.hall.hall import Hall
from parlour.hall.pictures import events_for, picture_of
from parlour.hall.table import marks
from parlour.hall.table.feature import Picture
from parlour.hall.table.table import Table
from parlour.hall.table.terms import FormerSeat
from parlour.hall.table.updates import AddressedEvents, Update, addressed, seen_by, undone_by
from parlour.hall.table.viewer import Viewer
from parlour.store import cash_outs, matches
from parlour.store.matches import Seat

LONGEST = 10_000


class ReplayedStep(NamedTuple):
    """A replayed step is a match as one viewer saw it, just after that step."""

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
    _check_is_replayable(table)
    if (record := await history.record_of(hall.database, table.id, table.seq)) is None:
        raise _no_record()
    return record


async def replay_for(hall: Hall, now: Update, viewer: Viewer, step: int) -> ReplayedStep:
    """Someone who has since left the table sees the steps for which they had a seat."""
    if viewer.former is None or viewer.is_removed:
        viewer.require_watching()
    _check_is_replayable(now.table)
    return await _as_seen(hall, now, viewer, step)


async def missed_step(
    hall: Hall, now: Update, viewer: Viewer, step: int | None
) -> tuple[ReplayedStep, int]:
    """Gives a step since the viewer's last move, as they saw it, and that move's step."""
    query = matches.last_step_by(now.table.id, viewer.require_seat())
    if (last := await hall.database.read(query)) is None:
        raise _no_record()
    _check_length(now.table)
    step = min(max(step or 0, last[0]), now.table.seq)
    return await _as_seen(hall, now, viewer, step), last[0]


async def _as_seen(hall: Hall, now: Update, viewer: Viewer, step: int) -> ReplayedStep:
    then, log = await _replay_to(hall, now, step)
    as_then = Viewer.of(then.table, viewer.holder)
    as_then.require_watching()
    picture = picture_of(then, as_then, hall.audience.connected(now.table.id))
    picture = marks.withheld(picture, now.table, viewer)
    return ReplayedStep(then, picture, events_for(then, as_then), seen_by(log, as_then.seat))


async def _replay_to(hall: Hall, now: Update, step: int) -> tuple[Update, AddressedEvents]:
    """The table as it was after `step`, and all the events until then."""
    table, game = now.table, now.table.game
    if (start := await history.start_of(hall.database, table.id)) is None:
        raise _no_record()
    if not 1 <= step <= table.seq:
        raise Invalid("bad_step", f"This match has the steps 1 to {table.seq}.")
    if game is None or not start.fits(game):
        raise _rules_changed()

    match, last = _made(lambda: next(start.replay(game)), now)
    reached, events_at = 1, {1: last}
    async for each in history.steps_of(hall.database, table.id, step):
        match, last = _made(partial(each.after, match), now)
        reached += 1
        if last:
            events_at[reached] = last
            for undone in undone_by(last):
                events_at.pop(undone, None)
    if reached < step:
        raise _no_record()
    # The stored result holds, though today's rules may add scores that it never had.
    status, result = ("done", table.result) if match.result else ("playing", None)
    # It was within the limits of its own day.
    table = table.with_terms(largest_view=sys.maxsize, most_listed=sys.maxsize - 1)
    then = replace(table, match=match, seq=match.seq, result=result, status=status)
    if table.terms.former and result is None:
        then = _as_seated_then(then, match, await hall.database.read(cash_outs.of_match(table.id)))
    log = [event for events in events_at.values() for event in events]
    return Update(then, now.downtime, now.wall, last), log


def _as_seated_then(table: Table, match: Match[Any], cashed: dict[int, Seat]) -> Table:
    everyone = {x.seat: Seat(x.holder, x.name) for x in table.terms.former} | cashed | table.seats
    so_far = {n: seat for n, seat in sorted(everyone.items()) if n < match.next_seat}
    seats = {n: seat for n, seat in so_far.items() if n in match.seats}
    former = [FormerSeat(n, x.holder, x.name, None) for n, x in so_far.items() if n not in seats]
    return replace(table, seats=seats, terms=replace(table.terms, former=tuple(former)))


@watchdog.entry
def _made(
    step: Callable[[], tuple[Match[Any], Events]], now: Update
) -> tuple[Match[Any], AddressedEvents]:
    try:
        match, events = step()
        return match, addressed(events, now.shift)
    except (Exception, SystemExit, watchdog.Runaway):
        raise _rules_changed() from None


def _check_is_replayable(table: Table) -> None:
    if table.status != "done":
        raise Conflict("not_finished", "A match can be replayed once it is over.")
    _check_length(table)


def _check_length(table: Table) -> None:
    if table.seq > LONGEST:
        raise Conflict(
            "too_long", Text("Only matches of up to {n:,} steps are replayed.", n=LONGEST)
        )


def _no_record() -> Refused:
    return NotFound("no_record", "This match has no record.")


def _rules_changed() -> Refused:
    return Conflict("rules_changed", "The rules have changed since this match was played.")
