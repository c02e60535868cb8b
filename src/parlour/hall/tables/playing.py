"""The steps that seats ask for in play: moves, undos and resignations."""

from typing import Any

import msgspec
from msgspec.structs import replace

from parlour.engine import Match, menu_of, step_due
from parlour.hall.errors import Refused, check_key, log, no_such_match, not_your_seat
from parlour.hall.tables.changes import TableChanges
from parlour.hall.tables.commands import MakeBotMove, MakeMove
from parlour.hall.tables.leaving import come_back, forfeit, has_left, step_away
from parlour.hall.tables.requiring import match_in_play, seat_held_by, seat_to_move
from parlour.hall.tables.timing import catch_up

_RESIGNED = (
    "The bot in seat %d of %s match %s resigned, because no move is listed for it at the wait %s."
    " Give that wait `options`, in which `between` and `subset` can leave a field open."
)
_encode = msgspec.json.Encoder().encode


def move_for_a_person(changes: TableChanges, command: MakeMove) -> None:
    """Any move also takes the seat back, if its player has been away."""
    table = changes.table
    if command.game not in (None, table.game_name):
        raise no_such_match()
    seat = seat_to_move(table, command.holder, command.move)
    if seat in table.terms.away:
        catch_up(changes)
    if table.terms.away or table.has_bots:
        come_back(changes, seat)
    move(changes, seat, command.move, command.key, command.seq)


def move(changes: TableChanges, seat: int, given: Any, key: str | None, seq: int | None) -> None:
    check_key(key)
    try:
        body = _encode(given)
    except (UnicodeError, TypeError, RecursionError):
        raise Refused(422, "bad_request", "A move must be JSON, in valid Unicode.") from None
    table = before = changes.table
    at = table.match_time(changes.now)
    if table.match and step_due(table.match, at):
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
    outcome, held = match_in_play(table).apply(seat, given, at), table.seats.get(seat)
    if held and held.bot and held.holder:
        changes.play(table, "move", at, outcome, seat, body, key, mark="stand_in")
        return
    if seat in table.terms.unmoved:
        unmoved = tuple(each for each in table.terms.unmoved if each != seat)
        table = replace(table, terms=replace(table.terms, unmoved=unmoved))
    changes.play(table, "move", at, outcome, seat, body, key)


def move_for_a_bot(changes: TableChanges, command: MakeBotMove) -> None:
    if command.seat not in changes.table.seats or not changes.table.seats[command.seat].bot:
        raise Refused(409, "stale", "No bot plays that seat now.")
    if command.move is not None:
        move(changes, command.seat, command.move, None, command.seq)
    elif (table := changes.table).seq == command.seq:
        requests = match_in_play(table).requests(command.seat)
        if len(table.seats) > 2 and any(each.deadline for each in requests):
            # Resigning would end the match for all the others.
            raise Refused(409, "no_move", "The bot lets this wait's time run out.")
        waits = " and ".join(repr(ask.name) for ask in requests)
        log.warning(_RESIGNED, command.seat, table.game_name, table.id, waits)
        forfeit(changes, command.seat)


def _is_stale(match: Match[Any], seat: int, given: Any, seq: int) -> bool:
    if request := match.request_for(seat, given):
        return request.opened > seq
    return not any(menu_of(handler.moves).type_of(given) for handler in match.game.anytime)


def undo(changes: TableChanges, holder: str, key: str | None, seq: int | None) -> None:
    check_key(key)
    seat = seat_held_by(changes.table, holder)
    catch_up(changes)
    table = changes.table
    at = table.match_time(changes.now)
    if table.status == "done" or seq not in (None, table.seq):
        raise Refused(409, "cannot_undo", "The game has moved on.")
    changes.play(table, "undo", at, match_in_play(table).undo(seat, at), seat, key=key)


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
    step_away(changes, seat, changes.table.match_time(changes.now))
