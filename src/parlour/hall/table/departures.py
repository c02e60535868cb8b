"""Seats whose players give up or go away, and the bots that stand in for them."""

from datetime import datetime

from msgspec.structs import replace

from parlour.engine import HOST
from parlour.hall.errors import Conflict
from parlour.hall.table import payouts
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.requiring import match_in_play
from parlour.hall.table.table import Table
from parlour.hall.table.terms import WhyCalledOff
from parlour.store.matches import SeatOutcome

STAND_IN = "search"
"""The bot that takes over a seat whose player has resigned, or is away."""
_MOST_NOTED = 64


def has_left(table: Table, holder: str) -> bool:
    """Whether this player has left the table, or has asked to leave. Asking twice is no error."""
    seat, terms = table.seat_of(holder), table.terms
    if seat is None:
        return table.former_seat_of(holder) is not None
    return seat in terms.leaving or seat in terms.away


def step_away(changes: TableChanges, seat: int, at: datetime, is_beaten: bool) -> None:
    """A player leaves of their own will. A game with an `away` keeps their seat for them."""
    table = changes.table
    if (match := match_in_play(table)).game.away is None:
        give_up(changes, seat, at)
    elif is_beaten and not table.is_for_cash:
        _resign(changes, table, seat, at, "resigned")
    else:
        table = table.with_terms(away=(*table.terms.away, seat))
        changes.play(table, "away", at, match.away(seat, True, at), seat)


def give_up(
    changes: TableChanges, seat: int, at: datetime, outcome: SeatOutcome = "resigned"
) -> None:
    """The rules see a seat out if they can. Otherwise a bot takes it, or the match ends."""
    table = changes.table
    if outcome == "lost":
        table = table.with_terms(out_of_time=(*table.terms.out_of_time, seat)[-_MOST_NOTED:])
    if (match := match_in_play(table)).game.leave is not None:
        changes.play(table, "leave", at, match.leave(seat, at), seat)
        if changes.table.status == "playing" and seat in changes.table.seats:
            table = changes.table.with_seat(seat, bot=STAND_IN)
            leaving = tuple(sorted({seat, *table.terms.leaving} & table.seats.keys()))
            changes.note(table.with_terms(leaving=leaving), seat)
    else:
        _resign(changes, table, seat, at, outcome)


def _resign(
    changes: TableChanges, table: Table, seat: int, at: datetime, outcome: SeatOutcome
) -> None:
    if len(table.seats) > 2 and has_people_besides(table, seat):
        changes.note(table.with_seat(seat, bot=STAND_IN, outcome=outcome), seat)
    else:
        ended = table.with_seat(seat, bot=None, outcome=outcome)
        changes.play(ended, "resign", at, match_in_play(table).resign(seat, at), seat)


def forfeit(changes: TableChanges, seat: int, at: datetime | None = None) -> None:
    """Ends the match as that seat's loss. Nobody wins by a removal, so then it is called off."""
    table = changes.table
    at, held = at or table.match_time(changes.now), table.seats[seat]
    if held.holder in table.terms.removed:
        call_off(changes, "void")
        return
    bot = held.bot if held.has_given_up or not held.holder else None
    ended = table.with_seat(seat, bot=bot, outcome="resigned")
    changes.play(ended, "resign", at, match_in_play(table).resign(seat, at), seat)


def come_back(changes: TableChanges, seat: int) -> None:
    """Takes a seat back from the bot that stood in, or returns to one that was kept."""
    table = changes.table
    if table.status != "playing" or seat == HOST:
        return
    if seat in table.terms.away:
        at, away = table.match_time(changes.now), tuple(n for n in table.terms.away if n != seat)
        outcome = match_in_play(table).away(seat, False, at)
        changes.play(table.with_terms(away=away), "back", at, outcome, seat)
    elif table.seats[seat].bot:
        leaving = tuple(each for each in table.terms.leaving if each != seat)
        changes.note(table.with_terms(leaving=leaving).with_seat(seat, bot=None), seat)


def call_off(changes: TableChanges, why: WhyCalledOff) -> None:
    """Ends the match with no result, and gives every stake back."""
    table = changes.table
    if table.status == "done":
        raise Conflict("game_over", "That match is over, and has been paid.")
    terms = replace(table.terms, called_off=why)
    seats = payouts.refunded(table)
    changes.note(replace(table, status="done", terms=terms, seats=seats, active_at=changes.now))


def get_up(changes: TableChanges, place: int) -> None:
    """Frees a seat before the start, and its stake goes back."""
    table = changes.table
    seats = {number: seat for number, seat in table.seats.items() if number != place}
    changes.note(replace(table, seats=seats))
    if all(seat.bot for seat in seats.values()) and not table.terms.maker_stands:
        call_off(changes, "abandoned")


def has_people_besides(table: Table, seat: int) -> bool:
    return any(not each.bot for number, each in table.seats.items() if number != seat)
