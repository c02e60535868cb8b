"""The steps of a match in play: moves, undos, deadlines, the table's clock, and giving up."""

from datetime import datetime, timedelta
from typing import Any

import msgspec
from msgspec.structs import replace

from parlour.engine.errors import IllegalMove
from parlour.engine.internal import is_due, move_at_a_timeout
from parlour.engine.match import Match
from parlour.engine.messages import HOST, menu_of
from parlour.engine.record import RecordedStep
from parlour.flows.errors import FlowError
from parlour.hall.errors import Refused, check_key, log, not_your_seat
from parlour.hall.tables.changes import CannotPay, TableChanges
from parlour.hall.tables.commands import MakeBotMove
from parlour.hall.tables.table import Table
from parlour.store.matches import Outcome

STAND_IN = "search"
"""The bot that takes over a seat whose player has resigned, or is away."""
MOST_MISSED = 3
"""After so many timeouts in a row, a player is taken to be away."""
_MOST_NOTED = 64
_INSTANT = timedelta(microseconds=1)

_CANNOT_PAY = "Seat %d forfeits %s match %s: a timeout staked more chips than its player has."
_RESIGNED = (
    "The bot in seat %d of %s match %s resigned, because no move is listed for it at the wait %s."
    " Give that wait `options`, in which `between` and `subset` can leave a field open."
)
_encode = msgspec.json.Encoder().encode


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


def move(changes: TableChanges, seat: int, given: Any, key: str | None, seq: int | None) -> None:
    check_key(key)
    try:
        body = _encode(given)
    except (UnicodeError, TypeError, RecursionError):
        raise Refused(422, "bad_request", "A move must be JSON, in valid Unicode.") from None
    table = before = changes.table
    at = table.match_time(changes.now)
    if table.turns or (table.match and is_due(table.match, at)):
        catch_up(changes)
        table = changes.table
        at = table.match_time(changes.now)
    if table is not before and before.match and (request := before.match.request_for(seat, given)):
        ends = before.turns.ends(seat, request.deadline) if before.turns else request.deadline
        if ends is not None and ends < at:
            raise Refused(409, "late", "The time for that move ran out before it arrived.")
    if (
        seq is not None
        and seq < table.seq
        and table.match
        and _is_stale(table.match, seat, given, seq)
    ):
        raise Refused(409, "stale", "The game has moved on since you chose that move.")
    changes.play(table, "move", at, match_in_play(table).apply(seat, given, at), seat, body, key)


def undo(changes: TableChanges, holder: str, key: str | None, seq: int | None) -> None:
    check_key(key)
    seat = seat_held_by(changes.table, holder)
    catch_up(changes)
    table = changes.table
    at = table.match_time(changes.now)
    if table.status == "done" or seq not in (None, table.seq):
        raise Refused(409, "cannot_undo", "The game has moved on.")
    changes.play(table, "undo", at, match_in_play(table).undo(seat, at), seat, key=key)


def come_back(changes: TableChanges, seat: int) -> None:
    """Takes a seat back from the bot that stood in."""
    table = changes.table
    if table.status == "playing" and seat != HOST and table.seats[seat].bot:
        changes.note(_with_seat(table, seat, bot=None), seat)


def move_for_a_bot(changes: TableChanges, command: MakeBotMove) -> None:
    if command.seat not in changes.table.seats or not changes.table.seats[command.seat].bot:
        raise Refused(409, "stale", "No bot plays that seat now.")
    if command.move is not None:
        move(changes, command.seat, command.move, None, command.seq)
    elif (table := changes.table).seq == command.seq:
        waits = " and ".join(repr(ask.name) for ask in match_in_play(table).requests(command.seat))
        log.warning(_RESIGNED, command.seat, table.game_name, table.id, waits)
        forfeit(changes, command.seat)


def _is_stale(match: Match[Any], seat: int, given: Any, seq: int) -> bool:
    if request := match.request_for(seat, given):
        return request.opened > seq
    return not any(menu_of(handler.moves).type_of(given) for handler in match.game.anytime)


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
        forfeit(changes, seat, at)
    else:
        body = _encode(answer)
        try:
            outcome = RecordedStep("timeout", at, seat, msgspec.json.decode(body)).after(match)
        except IllegalMove as refusal:
            raise FlowError(f"The move made at a timeout was refused: {refusal.code}.") from None
        changes.play(table, "timeout", at, outcome, seat, body)
        _stand_in_if_away(changes, seat)


def _stand_in_if_away(changes: TableChanges, seat: int) -> None:
    """Only for someone else's sake: with nobody there, bots would play on for ever."""
    table = changes.table
    if table.status == "playing" and table.turns and seat in table.seats:
        is_away = table.turns.clocks[seat].missed >= MOST_MISSED and not table.seats[seat].bot
        if is_away and _people_besides(table, seat):
            changes.note(_with_seat(table, seat, bot=STAND_IN), seat)


def resign(changes: TableChanges, holder: str) -> None:
    if has_left(changes.table, holder):
        return
    seat = seat_held_by(changes.table, holder)
    catch_up(changes)
    if has_left(changes.table, holder):
        return
    match_in_play(changes.table)
    if seat not in changes.table.seats:
        raise not_your_seat()
    give_up(changes, seat, changes.table.match_time(changes.now))


def has_left(table: Table, holder: str) -> bool:
    """Then a request to leave has been sent again, and is a success."""
    return table.seat_of(holder) is None and table.former_seat_of(holder) is not None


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


def _people_besides(table: Table, seat: int) -> bool:
    return any(not each.bot for number, each in table.seats.items() if number != seat)


def _with_seat(table: Table, seat: int, **fields: object) -> Table:
    return replace(table, seats={**table.seats, seat: replace(table.seats[seat], **fields)})
