"""What happens to a table unasked: parking, expiry and idleness."""

from msgspec.structs import replace

from parlour.hall.errors import log
from parlour.hall.tables import leaving, timing
from parlour.hall.tables.changes import TableChanges
from parlour.hall.tables.commands import Command, Park, Refresh, Resume
from parlour.hall.tables.requiring import match_in_play
from parlour.hall.time import SECOND

_PARKED = (
    "Parked %s match %s, whose rules fail. It is tried again %sat the next start."
    " To give its stakes back instead, run: parlour host void %s"
)
_FOR_EVER = 100 * 365 * 86_400


def park_or_resume(changes: TableChanges, command: Command) -> None:
    """Parks a match whose save does not fit the rules here, and resumes one that does.

    One that was parked for failing has a `due_at`, and stays parked until then.
    """
    table, serving_since = changes.table, changes.conditions.serving_since
    if serving_since is None or isinstance(command, Refresh | Park):
        return
    is_time = isinstance(command, Resume) or (table.due_at or 0) <= changes.now
    if table.status == "playing" and table.match is None:
        log.warning("Parked %s match %s. %s", table.game_name, table.id, table.why_unfit)
        # Nobody could have played it since this server started.
        stopped = max(table.active_at, serving_since)
        changes.note(replace(table, status="parked", active_at=stopped, due_at=None))
    elif table.status == "parked" and table.match and is_time:
        offset = table.offset + max(changes.now - table.active_at, 0)
        resumed = replace(table, status="playing", offset=offset, active_at=changes.now)
        changes.note(replace(resumed, runaways=set(), unshown=set()))


def park(changes: TableChanges, seconds: int | None) -> None:
    """A try that fails in its commit leaves the match parked, and it needs a new time too."""
    table = changes.table
    if table.status in ("playing", "parked"):
        when = f"in {seconds} s, and " if seconds else ""
        log.error(_PARKED, table.game_name, table.id, when, table.id)
        due_at = changes.now + (seconds or _FOR_EVER) * SECOND
        stopped = changes.now if table.status == "playing" else table.active_at
        changes.note(replace(table, status="parked", active_at=stopped, due_at=due_at))


def wake(changes: TableChanges) -> None:
    steps = len(changes.steps)
    _do_what_is_due(changes)
    table = changes.table
    if len(changes.steps) == steps and table.due_at is not None and table.due_at <= changes.now:
        changes.note(table, quiet=True)


def _do_what_is_due(changes: TableChanges) -> None:
    timing.catch_up(changes)
    table, now, conditions = changes.table, changes.now, changes.conditions
    if table.status == "open" and now >= conditions.expiry_of(table):
        leaving.call_off(changes, "expired")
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
                leaving.step_away(changes, seat, at)
    elif not idlers:
        leaving.call_off(changes, "abandoned")
    elif match.game.leave is None or table.seats[idlers[0]].bot:
        leaving.forfeit(changes, idlers[0])
    else:
        leaving.give_up(changes, idlers[0], at)
