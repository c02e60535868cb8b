"""What most commands need of a table, or else the refusal that says why not."""

from typing import Any

from parlour.engine.match import Match
from parlour.engine.messages import HOST
from parlour.hall.errors import Refused, not_your_seat
from parlour.hall.tables.table import Table


def match_in_play(table: Table) -> Match[Any]:
    if table.status == "playing" and table.match is not None:
        return table.match
    if table.status == "open":
        raise Refused(409, "not_started", "This match starts when its seats are full.")
    if table.status == "done":
        raise Refused(409, "game_over", "The game is over.")
    detail = "This match is parked until the host mends its rules. Its chips and clock are safe."
    raise Refused(409, "parked", detail)


def seat_held_by(table: Table, holder: str) -> int:
    seat = table.seat_of(holder)
    if seat is None:
        raise not_your_seat()
    if seat != HOST and table.seats[seat].has_given_up and table.status != "done":
        raise Refused(403, "resigned", "You resigned, and a bot plays your seat now.")
    return seat
