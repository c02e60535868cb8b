"""What the hall does to a table unasked: parking, expiry and idleness."""

from msgspec.structs import replace

from parlour.hall import playing, seating
from parlour.hall.draft import Draft
from parlour.hall.errors import log, rules_failed


class Upkeep:
    def __init__(self, serving_since: int) -> None:
        self._serving_since = serving_since
        self._broken: set[str] = set()
        """Matches whose rules raised with no move to refuse. They wait for the next start."""

    def meet_the_rules(self, draft: Draft) -> None:
        """Parks a match whose save does not fit today's rules, and resumes one that fits again."""
        table = draft.table
        if table.status == "playing" and table.match is None:
            log.warning("Parked %s match %s. %s", table.game_name, table.id, table.why_unfit)
            # Nobody could have played it since this server started.
            stopped = max(table.active_at, self._serving_since)
            draft.note(replace(table, status="parked", active_at=stopped))
        elif table.status == "parked" and table.match and table.id not in self._broken:
            offset = table.offset + max(draft.now - table.active_at, 0)
            draft.note(replace(table, status="playing", offset=offset, active_at=draft.now))

    def wake(self, draft: Draft) -> None:
        """Does whatever is due. A timer may come early, or twice: then there is nothing to do."""
        steps = len(draft.steps)
        try:
            _do_what_is_due(draft)
        except Exception as error:
            table = draft.table
            rules_failed(f"{table.game_name} match {table.id}, which is now parked", error)
            self._broken.add(table.id)
            draft.note(replace(table, status="parked", active_at=draft.now))
        table = draft.table
        if len(draft.steps) == steps and table.due_at is not None and table.due_at <= draft.now:
            draft.note(table, quiet=True)


def _do_what_is_due(draft: Draft) -> None:
    playing.catch_up(draft)
    table = draft.table
    if table.status == "open" and draft.now >= draft.expires_at(table):
        seating.call_off(draft, "expired")
    elif (
        table.status == "playing" and table.match and draft.now >= table.active_at + draft.idle_span
    ):
        if idlers := [seat for _, seat in sorted(table.awaited())] or table.match.seats:
            playing.forfeit(draft, idlers[0])
        else:
            seating.call_off(draft, "abandoned")
