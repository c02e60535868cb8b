"""Takes the steps that the match's timer makes due, and decides what becomes of a late seat."""

from datetime import datetime
from typing import Any

import msgspec

from parlour.engine import Match, Step, step_due
from parlour.hall.errors import log
from parlour.hall.tables.changes import CannotPay, TableChanges
from parlour.hall.tables.leaving import forfeit, give_up, stand_in_if_away

_CANNOT_PAY = "Seat %d forfeits %s match %s: a timeout staked more chips than its player has."


def catch_up(changes: TableChanges) -> None:
    """Does, in order, all that the passing of time has made due."""
    while (table := changes.table).status == "playing" and (match := table.match):
        bots = [number for number, seat in table.seats.items() if seat.bot]
        if (step := step_due(match, table.match_time(changes.now), bots)) is None:
            return
        try:
            _take(changes, match, step)
        except CannotPay as short:
            # Nobody chose this stake, so there is no move to refuse.
            log.warning(_CANNOT_PAY, short.seat, table.game_name, table.id)
            forfeit(changes, short.seat, max(match.deadline or step.at, match.now))


def _take(changes: TableChanges, match: Match[Any], step: Step[datetime]) -> None:
    table, seat, at = changes.table, step.seat, step.at
    if seat is None:
        changes.play(table, "tick", at, step.after(match))
    elif step.kind == "leave":
        give_up(changes, seat, at, "lost" if table.terms.time_bank else "resigned")
    elif step.kind == "resign":
        forfeit(changes, seat, at)
    else:
        body = msgspec.json.encode(step.move)
        changes.play(table, "timeout", at, step.after(match), seat, body, mark="timed_out")
        stand_in_if_away(changes, seat)
