"""Claiming the win: whoever is left playing only stand-ins need not play the match out."""

from datetime import datetime

from parlour.hall.errors import Refused
from parlour.hall.tables import ending, timing
from parlour.hall.tables.changes import TableChanges
from parlour.hall.tables.requiring import match_in_play, seat_held_by
from parlour.hall.tables.table import Table
from parlour.hall.time import SECOND, to_datetime

GRACE = 120 * SECOND
"""Someone who is absent has this long to take their seat back."""


def claim_from(table: Table, seat: int) -> datetime | None:
    """Gives the match time after which this seat may claim, if nobody comes back. None if never."""
    others, terms = _other_people(table, seat), table.terms
    if not others or any(not table.seats[each].bot for each in others) or table.is_for_cash:
        return None
    left = ending.who_left(table)
    if any(each not in left for each in others):
        return None
    was_removed = any(table.seats[each].holder in terms.removed for each in others)
    if was_removed and table.is_run_by(table.seats[seat].holder):
        return None  # Or a host could win by removing everyone else.
    waits = [terms.stood_in_at.get(each, 0) + GRACE for each in others if left[each] == "absent"]
    return to_datetime(max([table.created_at - SECOND, *waits]))


def claim(changes: TableChanges, holder: str) -> None:
    seat = seat_held_by(changes.table, holder)
    timing.catch_up(changes)
    table = changes.table
    match, at = match_in_play(table), table.match_time(changes.now)
    if table.is_for_cash:
        raise _cannot_claim("A cash table has no winner to claim. Leave with your chips instead.")
    if seat not in table.seats or (since := claim_from(table, seat)) is None:
        raise _cannot_claim("You can claim the win only when every other person has left the game.")
    if at <= since:
        raise _cannot_claim("Someone who is absent has two minutes to come back.")
    loser = _other_people(table, seat)[0]
    changes.play(table, "resign", at, match.resign(loser, at), loser)


def _other_people(table: Table, seat: int) -> list[int]:
    return [number for number, each in table.seats.items() if each.holder and number != seat]


def _cannot_claim(why: str) -> Refused:
    return Refused(409, "cannot_claim", why)
