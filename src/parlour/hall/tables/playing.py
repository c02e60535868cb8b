"""The steps of a match in play: moves, deadlines, the turn clock and resignations."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from parlour.engine.internal import is_due, run_of
from parlour.engine.match import Match
from parlour.engine.messages import HOST, menu_of
from parlour.engine.rng import Rng
from parlour.hall.errors import Refused, check_key, log, not_your_seat
from parlour.hall.tables.changes import CannotPay, TableChanges
from parlour.hall.tables.commands import MakeBotMove
from parlour.hall.tables.table import Table

STAND_IN = "search"
"""The bot that takes over a seat whose player has resigned."""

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
    if seat != HOST and table.seats[seat].bot and table.status != "done":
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
    if table.terms.clock or (table.match and is_due(table.match, at)):
        catch_up(changes)
        table = changes.table
        at = table.match_time(changes.now)
    if table is not before and before.match and (request := before.match.request_for(seat, given)):
        ends = before.turn_ends(request.since, request.deadline)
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


def move_for_a_bot(changes: TableChanges, command: MakeBotMove) -> None:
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
        overdue = _overdue(table, now)
        until = overdue[0] if overdue else now
        deadline = match.deadline
        try:
            if deadline and deadline < until:
                changes.play(table, "tick", until, match.tick(until))
            elif overdue:
                _move_for(changes, match, overdue[1], overdue[0])
            else:
                return
        except CannotPay as short:
            # Nobody chose this stake, so there is no move to refuse.
            log.warning(_CANNOT_PAY, short.seat, table.game_name, table.id)
            forfeit(changes, short.seat, max(min(deadline or until, until), match.now))


def _overdue(table: Table, now: datetime) -> tuple[datetime, int] | None:
    if table.terms.clock is None:
        return None
    turns = [(table.turn_ends(since, None) or now, seat) for since, seat in table.awaited()]
    return min((turn for turn in turns if turn[0] < now), default=None)


def _move_for(changes: TableChanges, match: Match[Any], seat: int, at: datetime) -> None:
    kinds = tuple(kind for request in match.requests(seat) for kind in request.moves)
    answers = [each for each in match.legal(seat) if isinstance(each, kinds)]
    if answers:
        # From the match's own secret, so that it is the same each time and nobody can foresee it.
        answer = Rng(b"%b turn clock %d" % (run_of(match).key, match.seq)).choice(answers)
        outcome = match.apply(seat, answer, at)
        changes.play(changes.table, "move", at, outcome, seat, _encode(answer))
    else:
        forfeit(changes, seat)


def resign(changes: TableChanges, holder: str) -> None:
    seat = seat_held_by(changes.table, holder)
    catch_up(changes)
    table = changes.table
    match_in_play(table)
    if seat == HOST:
        raise not_your_seat()
    others = [each for number, each in table.seats.items() if number != seat]
    if len(others) > 1 and any(not each.bot for each in others):
        stand_in = replace(table.seats[seat], bot=STAND_IN, outcome="resigned")
        changes.note(replace(table, seats={**table.seats, seat: stand_in}), seat)
    else:
        forfeit(changes, seat)


def forfeit(changes: TableChanges, seat: int, at: datetime | None = None) -> None:
    table = changes.table
    at = at or table.match_time(changes.now)
    outcome = match_in_play(table).resign(seat, at)
    seats = {**table.seats, seat: replace(table.seats[seat], outcome="resigned")}
    changes.play(replace(table, seats=seats), "resign", at, outcome, seat)
