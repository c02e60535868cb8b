"""What happens to a table unasked: parking, expiry and idleness."""

from msgspec.structs import replace

from parlour.hall.errors import log, rules_failed
from parlour.hall.tables import playing, seating
from parlour.hall.tables.changes import TableChanges


def park_or_resume(changes: TableChanges) -> None:
    """Parks a match whose save does not fit today's rules, and resumes one that fits again."""
    table, conditions = changes.table, changes.conditions
    if conditions.serving_since is None:
        return
    if table.status == "playing" and table.match is None:
        log.warning("Parked %s match %s. %s", table.game_name, table.id, table.why_unfit)
        # Nobody could have played it since this server started.
        stopped = max(table.active_at, conditions.serving_since)
        changes.note(replace(table, status="parked", active_at=stopped))
    elif table.status == "parked" and table.match and table.id not in conditions.broken:
        offset = table.offset + max(changes.now - table.active_at, 0)
        changes.note(replace(table, status="playing", offset=offset, active_at=changes.now))


def wake(changes: TableChanges) -> None:
    steps = len(changes.steps)
    try:
        _do_what_is_due(changes)
    except Exception as error:
        table = changes.table
        rules_failed(f"{table.game_name} match {table.id}, which is now parked", error)
        changes.note(replace(table, status="parked", active_at=changes.now))
        changes.is_broken = True
    table = changes.table
    if len(changes.steps) == steps and table.due_at is not None and table.due_at <= changes.now:
        changes.note(table, quiet=True)


def _do_what_is_due(changes: TableChanges) -> None:
    playing.catch_up(changes)
    table, now, conditions = changes.table, changes.now, changes.conditions
    if table.status == "open" and now >= conditions.expiry_of(table):
        seating.call_off(changes, "expired")
    elif (
        table.status == "playing" and table.match and now >= table.active_at + conditions.idle_span
    ):
        if idlers := [seat for _, seat in sorted(table.awaited())] or table.match.seats:
            playing.forfeit(changes, idlers[0])
        else:
            seating.call_off(changes, "abandoned")
