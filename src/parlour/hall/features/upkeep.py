"""What happens to a table unasked: parking, expiry, idleness, and its bots' rest."""

import logging

from msgspec.structs import replace

from parlour.engine import open_waits
from parlour.hall.features.clocks import catch_up_a_little
from parlour.hall.table import departures
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command
from parlour.hall.table.feature import Feature
from parlour.hall.table.requiring import match_in_play
from parlour.hall.table.table import Table
from parlour.hall.time import SECOND

_PARKED = (
    "Parked {0} match {1}, whose rules fail. It is tried again {2}at the next start."
    " To give its stakes back instead, run: parlour host void {1}"
)
_MOST_AT_ONCE = 8
_FOR_EVER = 100 * 365 * 86_400


class _Upkeep(Command, frozen=True):
    is_unasked = True


class Refresh(_Upkeep, frozen=True):
    """This command reads what another server did.

    Unlike the others it never parks or resumes a match, or two servers with different rules would
    undo each other for ever.
    """


class Resume(_Upkeep, frozen=True):
    """This command tries a parked match again now."""


class Park(_Upkeep, frozen=True):
    """This command sets aside a match that keeps failing, to be tried again after `seconds`."""

    seconds: int | None
    """With None, it is not tried until a server starts."""

    def carry_out(self, changes: TableChanges) -> None:
        # A try that fails in its commit leaves the match parked, and it needs a new time too.
        if (table := changes.table).status in ("playing", "parked"):
            when = f"in {self.seconds} s, and " if self.seconds else ""
            changes.log(_PARKED.format(table.game_name, table.id, when), logging.ERROR)
            due_at = changes.now + (self.seconds or _FOR_EVER) * SECOND
            stopped = changes.now if table.status == "playing" else table.active_at
            changes.note(replace(table, status="parked", active_at=stopped, due_at=due_at))


class Wake(_Upkeep, frozen=True):
    """This command does whatever is due. A timer may come early or twice, which does no harm."""

    def carry_out(self, changes: TableChanges) -> None:
        steps = len(changes.steps)
        _do_what_is_due(changes)
        table = changes.table
        if len(changes.steps) == steps and table.due_at is not None and table.due_at <= changes.now:
            changes.note(table, quiet=True)


class RestBots(_Upkeep, frozen=True):
    """This command stops a table that nobody attends, clocks and all, or sets it going again."""

    resting: bool

    def carry_out(self, changes: TableChanges) -> None:
        table = changes.table
        if not self.resting:
            rouse(changes)
        elif table.status == "playing" and not table.terms.bots_rest:
            table = replace(table.with_terms(bots_rest=True), active_at=changes.now)
            changes.note(table, quiet=True)


def rouse(changes: TableChanges) -> None:
    """Sets a resting table going again, with its clocks as they were."""
    if (table := changes.table).terms.bots_rest and table.status == "playing":
        changes.note(_after_a_standstill(table.with_terms(bots_rest=False), changes.now))


def _after_a_standstill(table: Table, now: int) -> Table:
    return replace(table, offset=table.offset + max(now - table.active_at, 0), active_at=now)


def park_or_resume(changes: TableChanges, command: Command) -> None:
    """Parks a match whose save does not fit the rules here, and resumes one that does.

    One that was parked for failing has a `due_at`, and stays parked until then.
    """
    table, serving_since = changes.table, changes.conditions.serving_since
    if serving_since is None or isinstance(command, Refresh | Park):
        return
    is_time = isinstance(command, Resume) or (table.due_at or 0) <= changes.now
    if table.status == "playing" and table.match is None:
        changes.log(f"Parked {table.game_name} match {table.id}. {table.why_unfit}")
        # Nobody could have played it since this server started.
        stopped = max(table.active_at, serving_since)
        changes.note(replace(table, status="parked", active_at=stopped, due_at=None))
    elif table.status == "parked" and table.match and is_time:
        resumed = _after_a_standstill(table, changes.now)
        changes.note(replace(resumed, status="playing", runaways=set(), unshown=set()))


def _do_what_is_due(changes: TableChanges) -> None:
    if (table := changes.table).terms.bots_rest and table.status == "playing":
        if changes.now >= table.active_at + changes.conditions.idle_span:
            rouse(changes)
            _end_idleness(changes)
        return
    if not catch_up_a_little(changes, _MOST_AT_ONCE):
        return  # The table is still due, so it is woken again.
    table, now, conditions = changes.table, changes.now, changes.conditions
    if table.status == "open" and now >= conditions.expiry_of(table):
        departures.call_off(changes, "expired")
    elif now >= table.active_at + conditions.idle_span and table.can_idle:
        _end_idleness(changes)


def _end_idleness(changes: TableChanges) -> None:
    """The seat that has kept the match waiting longest gives up."""
    table = changes.table
    match, at = match_in_play(table), table.match_time(changes.now)
    idlers = [seat for _, seat in sorted(table.awaited())] or [*match.seats]
    if match.game.away and (present := [n for n in match.seats if n not in table.terms.away]):
        for seat in present:  # Nobody loses what they have scored.
            if changes.table.status == "playing" and seat in changes.table.seats:
                departures.step_away(changes, seat, at, is_beaten=False)
    elif not idlers or _are_rivals_equally_idle(table):
        departures.call_off(changes, "abandoned")
    elif match.game.leave is None or table.seats[idlers[0]].bot:
        departures.forfeit(changes, idlers[0])
    else:
        departures.give_up(changes, idlers[0], at)


def _are_rivals_equally_idle(table: Table) -> bool:
    """Anyone who is asked at an ongoing wait could go on, so none of them can be singled out."""
    waits = [wait for wait in open_waits(match_in_play(table)) if wait.seats]
    wait = min(waits, key=lambda each: each.since, default=None)
    return bool(wait and wait.ongoing and {*wait.seats} - {*table.side_of(wait.seats[0])})


FEATURE = Feature("upkeep", commands=(Refresh, Resume, Park, Wake, RestBots))
