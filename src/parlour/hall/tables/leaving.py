"""Seats whose players give up or go away, and the bots that stand in for them."""

from datetime import datetime

from msgspec.structs import replace

from parlour.engine.messages import HOST
from parlour.hall.tables.changes import TableChanges
from parlour.hall.tables.requiring import match_in_play
from parlour.hall.tables.table import Table
from parlour.store.matches import Outcome

STAND_IN = "search"
"""The bot that takes over a seat whose player has resigned, or is away."""
MOST_MISSED = 3
"""After so many timeouts in a row, a player is taken to be away."""
_MOST_NOTED = 64


def has_left(table: Table, holder: str) -> bool:
    """Or has asked to. Then a request to leave has been sent again, and is a success."""
    seat = table.seat_of(holder)
    return table.former_seat_of(holder) is not None if seat is None else seat in table.terms.leaving


def give_up(changes: TableChanges, seat: int, at: datetime, outcome: Outcome = "resigned") -> None:
    """The rules see a seat out if they can. Otherwise a bot takes it, or the match ends."""
    table = changes.table
    if outcome == "lost":
        terms = replace(table.terms, out_of_time=(*table.terms.out_of_time, seat)[-_MOST_NOTED:])
        table = replace(table, terms=terms)
    if (match := match_in_play(table)).game.leave is not None:
        changes.play(table, "leave", at, match.leave(seat, at), seat)
        if changes.table.status == "playing" and seat in changes.table.seats:
            table = _with_seat(changes.table, seat, bot=STAND_IN)
            leaving = tuple(sorted({seat, *table.terms.leaving} & table.seats.keys()))
            changes.note(replace(table, terms=replace(table.terms, leaving=leaving)), seat)
    elif len(table.seats) > 2 and _people_besides(table, seat):
        changes.note(_with_seat(table, seat, bot=STAND_IN, outcome=outcome), seat)
    else:
        ended = _with_seat(table, seat, bot=None, outcome=outcome)
        changes.play(ended, "resign", at, match.resign(seat, at), seat)


def forfeit(changes: TableChanges, seat: int, at: datetime | None = None) -> None:
    """Ends the match as that seat's loss."""
    table = changes.table
    at, held = at or table.match_time(changes.now), table.seats[seat]
    bot = held.bot if held.has_given_up or not held.holder else None
    ended = _with_seat(table, seat, bot=bot, outcome="resigned")
    changes.play(ended, "resign", at, match_in_play(table).resign(seat, at), seat)


def stand_in_if_away(changes: TableChanges, seat: int) -> None:
    """Only for someone else's sake: with nobody there, bots would play on for ever."""
    table = changes.table
    if table.status == "playing" and table.turns and seat in table.seats:
        is_away = table.turns.clocks[seat].missed >= MOST_MISSED and not table.seats[seat].bot
        if is_away and _people_besides(table, seat):
            changes.note(_with_seat(table, seat, bot=STAND_IN), seat)


def come_back(changes: TableChanges, seat: int) -> None:
    """Takes a seat back from the bot that stood in."""
    table = changes.table
    if table.status == "playing" and seat != HOST and table.seats[seat].bot:
        terms = replace(table.terms, leaving=tuple(n for n in table.terms.leaving if n != seat))
        changes.note(_with_seat(replace(table, terms=terms), seat, bot=None), seat)


def _people_besides(table: Table, seat: int) -> bool:
    return any(not each.bot for number, each in table.seats.items() if number != seat)


def _with_seat(table: Table, seat: int, **fields: object) -> Table:
    return replace(table, seats={**table.seats, seat: replace(table.seats[seat], **fields)})
