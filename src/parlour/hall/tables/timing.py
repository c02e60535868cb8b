"""The steps that time makes: the rules' deadlines, and the table's clock."""

from datetime import datetime, timedelta
from typing import Any

import msgspec

from parlour.engine import IllegalMove, Match, RecordedStep, move_at_a_timeout
from parlour.flows.errors import FlowError
from parlour.hall.errors import log
from parlour.hall.tables.changes import CannotPay, TableChanges
from parlour.hall.tables.leaving import forfeit, give_up, stand_in_if_away

_INSTANT = timedelta(microseconds=1)

_CANNOT_PAY = "Seat %d forfeits %s match %s: a timeout staked more chips than its player has."


def catch_up(changes: TableChanges) -> None:
    """Does, in order, all that the passing of time has made due."""
    while (table := changes.table).status == "playing" and (match := table.match):
        now = table.match_time(changes.now)
        out, deadline = table.turns.next_out() if table.turns else None, match.deadline
        until = min(out[0], now) if out else now
        try:
            if deadline and deadline < until:
                # One at a time beside a clock, which the wait that follows may start.
                until = deadline + _INSTANT if table.turns else until
                changes.play(table, "tick", until, match.tick(until))
            elif out and until < now:
                _run_out(changes, match, out[1], until)
            else:
                return
        except CannotPay as short:
            # Nobody chose this stake, so there is no move to refuse.
            log.warning(_CANNOT_PAY, short.seat, table.game_name, table.id)
            forfeit(changes, short.seat, max(min(deadline or until, until), match.now))


def _run_out(changes: TableChanges, match: Match[Any], seat: int, at: datetime) -> None:
    table = changes.table
    assert table.turns is not None
    is_open = not table.turns.clocks[seat].secret and not table.seats[seat].bot
    if table.terms.time_bank and is_open:
        give_up(changes, seat, at, "lost")
    elif (answer := move_at_a_timeout(match, seat)) is None:
        # At a table that seats can leave, the others play on if the rules will see this one out.
        (give_up if match.game.leave and is_open else forfeit)(changes, seat, at)
    else:
        body = msgspec.json.encode(answer)
        try:
            outcome = RecordedStep("timeout", at, seat, msgspec.json.decode(body)).after(match)
        except IllegalMove as refusal:
            raise FlowError(f"The move made at a timeout was refused: {refusal.code}.") from None
        changes.play(table, "timeout", at, outcome, seat, body, mark="timed_out")
        stand_in_if_away(changes, seat)
