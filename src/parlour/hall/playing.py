"""The steps of a match in play: moves, deadlines, the turn clock and resignations."""

import secrets
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from parlour.engine.internal import is_due
from parlour.engine.match import Match
from parlour.engine.messages import HOST, menu_of
from parlour.hall.draft import Draft
from parlour.hall.errors import Refused, not_your_seat
from parlour.hall.table import Table

STAND_IN = "search"
"""The bot that takes over a seat whose player has resigned."""

encode_move = msgspec.json.Encoder(order="sorted").encode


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


def move(draft: Draft, seat: int, body: bytes, key: str | None, seq: int | None) -> None:
    """`body` is the move's JSON, as it will stand in the log."""
    given = msgspec.json.decode(body)
    table = before = draft.table
    at = table.match_time(draft.now)
    if table.terms.clock or (table.match and is_due(table.match, at)):
        catch_up(draft)
        table = draft.table
        at = table.match_time(draft.now)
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
    draft.play(table, "move", at, match_in_play(table).apply(seat, given, at), seat, body, key)


def _is_stale(match: Match[Any], seat: int, given: Any, seq: int) -> bool:
    if request := match.request_for(seat, given):
        return request.opened > seq
    return not any(menu_of(handler.moves).type_of(given) for handler in match.game.anytime)


def catch_up(draft: Draft) -> None:
    """Does, in order, all that the passing of time has made due."""
    while (table := draft.table).status == "playing" and (match := table.match):
        now = table.match_time(draft.now)
        overdue = _overdue(table, now)
        until = overdue[0] if overdue else now
        if (deadline := match.deadline) and deadline < until:
            draft.play(table, "tick", until, match.tick(until))
        elif overdue:
            _move_for(draft, match, overdue[1], overdue[0])
        else:
            return


def _overdue(table: Table, now: datetime) -> tuple[datetime, int] | None:
    if table.terms.clock is None:
        return None
    turns = [(table.turn_ends(since, None) or now, seat) for since, seat in table.awaited()]
    return min((turn for turn in turns if turn[0] < now), default=None)


def _move_for(draft: Draft, match: Match[Any], seat: int, at: datetime) -> None:
    kinds = tuple(kind for request in match.requests(seat) for kind in request.moves)
    answers = [each for each in match.legal(seat) if isinstance(each, kinds)]
    if answers:
        body = encode_move(secrets.choice(answers))
        outcome = match.apply(seat, msgspec.json.decode(body), at)
        draft.play(draft.table, "move", at, outcome, seat, body)
    else:
        forfeit(draft, seat)


def resign(draft: Draft, holder: str) -> None:
    seat = seat_held_by(draft.table, holder)
    catch_up(draft)
    table = draft.table
    match_in_play(table)
    if seat == HOST:
        raise not_your_seat()
    others = [each for number, each in table.seats.items() if number != seat]
    if len(others) > 1 and any(not each.bot for each in others):
        stand_in = replace(table.seats[seat], bot=STAND_IN, outcome="resigned")
        draft.note(replace(table, seats={**table.seats, seat: stand_in}), seat)
    else:
        forfeit(draft, seat)


def forfeit(draft: Draft, seat: int) -> None:
    table = draft.table
    at = table.match_time(draft.now)
    outcome = match_in_play(table).resign(seat, at)
    seats = {**table.seats, seat: replace(table.seats[seat], outcome="resigned")}
    draft.play(replace(table, seats=seats), "resign", at, outcome, seat)
