"""Moves by people and by bots, and what a viewer is told of the play."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from parlour.engine import (
    HOST,
    IllegalMove,
    Match,
    menu_of,
    step_due,
    turn_as_sent,
)
from parlour.hall.errors import Conflict, Invalid, check_key, no_such_match
from parlour.hall.features import ratings
from parlour.hall.features.clocks import catch_up
from parlour.hall.features.leaving import come_back
from parlour.hall.table import departures
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command, PlayersCommand
from parlour.hall.table.feature import Feature, Picture
from parlour.hall.table.requiring import match_in_play, seat_to_move
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer

_RESIGNED = (
    "The bot in seat {} of {} match {} resigned, because no move is listed for it at the wait {}."
    " Give that wait `options`, in which `between` and `subset` can leave a field open."
)
_encode = msgspec.json.Encoder().encode


class Waiting(Struct, frozen=True):
    """A `Waiting` is one open request. Only your own have a name, moves, a prompt and data."""

    seat: int
    """The seat that is asked."""
    deadline: datetime | None
    """When its time to answer ends, if it does."""
    name: str | None = None
    """The name of the wait in the rules."""
    moves: list[str] = []
    """The types of move that would answer it."""
    prompt: str | None = None
    """What the rules ask, in words."""
    data: Any = None
    """What the rules show along with the question."""
    ongoing: bool = False
    """Whether the request may stay open after a move, as that of a lobby or a trade does."""


class Shown(Struct, frozen=True):
    view: Any
    """What your seat sees. There is none while the match is open or parked."""
    waiting: list[Waiting]
    """The open requests, less those that are other seats' secrets."""
    legal: list[dict[str, Any]]
    """Your moves that can be listed."""
    choices: list[dict[str, Any]] = []
    """Your moves that have a field left open, as a range, a subset or amounts."""
    events: list[dict[str, Any]] = []
    """The events that you may see, of the steps that this tells of."""


class MakeMove(PlayersCommand, frozen=True):
    """A person makes a move. Any move also takes their seat back, if they have been away."""

    move: Any
    """A `Move`, or its JSON form."""
    key: str | None = None
    """A second move under one key has no effect."""
    seq: int | None = None
    """The step that its sender had seen."""
    game: str | None = None
    """If it is given, a match of any other game is refused."""

    def carry_out(self, changes: TableChanges) -> None:
        table = changes.table
        if self.game not in (None, table.game_name):
            raise no_such_match()
        seat = seat_to_move(table, self.holder, self.move)
        if table.terms.away or (seat != HOST and table.seats[seat].bot):
            come_back(changes, seat)
        _move(changes, seat, self.move, self.key, self.seq)


class MakeBotMove(Command, frozen=True):
    """The bot in a seat makes the move that it chose after the step `seq`."""

    is_unasked = True

    seat: int
    move: Any
    """None if the bot had nothing to choose from, and so resigns."""
    seq: int

    def carry_out(self, changes: TableChanges) -> None:
        table, seat = changes.table, self.seat
        if seat not in table.seats or not table.seats[seat].bot or table.terms.bots_rest:
            raise Conflict("stale", "No bot plays that seat now.")
        if self.move is not None:
            try:
                _move(changes, seat, self.move, None, self.seq)
            except IllegalMove:
                if table.seq == self.seq:
                    raise
                raise Conflict("stale", "Another move has made the bot's illegal.") from None
        elif table.seq == self.seq:
            requests = match_in_play(table).requests(seat)
            if len(table.seats) > 2 and any(each.deadline for each in requests):
                # Resigning would end the match for all the others.
                raise Conflict("no_move", "The bot lets this wait's time run out.")
            waits = " and ".join(repr(ask.name) for ask in requests)
            changes.log(_RESIGNED.format(seat, table.game_name, table.id, waits))
            departures.forfeit(changes, seat)


def _move(changes: TableChanges, seat: int, given: Any, key: str | None, seq: int | None) -> None:
    check_key(key)
    try:
        body = _encode(given)
    except (UnicodeError, TypeError, RecursionError):
        raise Invalid("bad_request", "A move must be JSON, in valid Unicode.") from None
    table = before = changes.table
    at = table.match_time(changes.now)
    if table.match and step_due(table.match, at):
        catch_up(changes)
        table = changes.table
        at = table.match_time(changes.now)
    if table is not before and before.match and (request := before.match.request_for(seat, given)):
        ends = before.turns.ends(seat, request.deadline) if before.turns else request.deadline
        if ends is not None and ends < at:
            raise Conflict("late", "The time for that move ran out before it arrived.")
    if (
        seq is not None
        and seq < table.seq
        and table.match
        and _is_stale(table.match, seat, given, seq)
    ):
        raise Conflict("stale", "The game has moved on since you chose that move.")
    outcome, held = match_in_play(table).apply(seat, given, at), table.seats.get(seat)
    if held and held.bot and held.holder:
        changes.play(table, "move", at, outcome, seat, body, key, mark="stand_in")
        return
    changes.play(ratings.having_moved(table, seat), "move", at, outcome, seat, body, key)


def _is_stale(match: Match[Any], seat: int, given: Any, seq: int) -> bool:
    if request := match.request_for(seat, given):
        return request.opened > seq
    return not any(menu_of(handler.moves).type_of(given) for handler in match.game.anytime)


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    table, match, seat = update.table, update.table.match, viewer.seat
    if match is None or table.status != "playing" or (seat is None and not viewer.may_watch):
        picture |= {"waiting": [], "legal": [], "choices": []}
        return
    if table.runaways:
        update.refuse_to_run_away_again(seat)
    held = None if seat is None else table.seats.get(seat)
    may_move = not (held and held.bot and held.has_given_up)
    try:
        most = table.terms.most_listed
        picture |= turn_as_sent(match, seat, update.shift, may_move=may_move, most=most)
    except BaseException as error:
        raise update.fault(error, seat) from None


FEATURE = Feature(
    "moves",
    shown=Shown,
    commands=(MakeMove, MakeBotMove),
    show_own=_show_own,
    follows_play=lambda table: True,
)
