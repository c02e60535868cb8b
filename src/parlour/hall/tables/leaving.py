"""Seats whose players give up or go away, and the bots that stand in for them."""

from datetime import datetime

from msgspec.structs import replace

from parlour.engine import HOST
from parlour.hall.errors import Refused
from parlour.hall.tables import payouts
from parlour.hall.tables.changes import TableChanges
from parlour.hall.tables.commands import WhyCalledOff
from parlour.hall.tables.requiring import match_in_play
from parlour.hall.tables.table import Table
from parlour.hall.time import to_microseconds
from parlour.store.matches import Outcome

STAND_IN = "search"
"""The bot that takes over a seat whose player has resigned, or is away."""
MOST_MISSED = 3
"""After so many timeouts in a row, a player is taken to be away."""
_MOST_NOTED = 64


def has_left(table: Table, holder: str) -> bool:
    """Whether this player has left the table, or has asked to leave. Asking twice is no error."""
    seat, terms = table.seat_of(holder), table.terms
    if seat is None:
        return table.former_seat_of(holder) is not None
    return seat in terms.leaving or seat in terms.away


def step_away(changes: TableChanges, seat: int, at: datetime) -> None:
    """A player leaves of their own will. A game with an `away` keeps their seat for them."""
    table = changes.table
    if (match := match_in_play(table)).game.away is None:
        give_up(changes, seat, at)
        return
    terms = replace(table.terms, away=(*table.terms.away, seat))
    changes.play(replace(table, terms=terms), "away", at, match.away(seat, True, at), seat)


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
    """Ends the match as that seat's loss. Nobody wins by a removal, so then it is called off."""
    table = changes.table
    at, held = at or table.match_time(changes.now), table.seats[seat]
    if held.holder in table.terms.removed:
        call_off(changes, "void")
        return
    bot = held.bot if held.has_given_up or not held.holder else None
    ended = _with_seat(table, seat, bot=bot, outcome="resigned")
    changes.play(ended, "resign", at, match_in_play(table).resign(seat, at), seat)


def stand_in_if_away(changes: TableChanges, seat: int) -> None:
    """Only for someone else's sake: with nobody there, bots would play on for ever."""
    table = changes.table
    if table.status == "playing" and table.turns and seat in table.seats:
        is_away = table.turns.clocks[seat].missed >= MOST_MISSED and not table.seats[seat].bot
        if is_away and _people_besides(table, seat):
            since = table.terms.stood_in_at | {seat: to_microseconds(match_in_play(table).now)}
            table = replace(table, terms=replace(table.terms, stood_in_at=since))
            changes.note(_with_seat(table, seat, bot=STAND_IN), seat)


def come_back(changes: TableChanges, seat: int) -> None:
    """Takes a seat back from the bot that stood in, or returns to one that was kept."""
    table = changes.table
    if table.status != "playing" or seat == HOST:
        return
    if seat in table.terms.away:
        at, away = table.match_time(changes.now), tuple(n for n in table.terms.away if n != seat)
        outcome = match_in_play(table).away(seat, False, at)
        changes.play(
            replace(table, terms=replace(table.terms, away=away)), "back", at, outcome, seat
        )
    elif table.seats[seat].bot:
        terms = replace(table.terms, leaving=tuple(n for n in table.terms.leaving if n != seat))
        changes.note(_with_seat(replace(table, terms=terms), seat, bot=None), seat)


def call_off(changes: TableChanges, why: WhyCalledOff) -> None:
    """Ends the match with no result, and gives every stake back."""
    table = changes.table
    if table.status == "done":
        raise Refused(409, "game_over", "That match is over, and has been paid.")
    terms = replace(table.terms, called_off=why)
    changes.note(replace(table, status="done", terms=terms, seats=payouts.refunded(table)))


def _people_besides(table: Table, seat: int) -> bool:
    return any(not each.bot for number, each in table.seats.items() if number != seat)


def _with_seat(table: Table, seat: int, **fields: object) -> Table:
    return replace(table, seats={**table.seats, seat: replace(table.seats[seat], **fields)})
