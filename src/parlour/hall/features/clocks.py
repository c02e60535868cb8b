"""A table's turn clock or time bank, and the steps that the passing of time makes."""

from datetime import datetime
from typing import Any, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import (
    Game,
    Match,
    SeatClock,
    Step,
    Text,
    TimeControl,
    step_due,
)
from parlour.hall.errors import Invalid, busy
from parlour.hall.settings import Settings
from parlour.hall.table import departures
from parlour.hall.table.changes import CannotPay, TableChanges
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.requiring import match_in_play
from parlour.hall.table.table import Table
from parlour.hall.table.terms import Terms
from parlour.hall.table.updates import Update
from parlour.hall.time import to_microseconds

_DAY = 86_400
_SHORTEST, _LONGEST = 1, 7 * _DAY
_MOST_DUE = 250
_MOST_MISSED = 3
"""After so many timeouts in a row, a player is taken to be absent."""
_CANNOT_PAY = "Seat {} forfeits {} match {}: a timeout staked more chips than its player has."


class TimeBank(Struct, frozen=True, forbid_unknown_fields=True):
    """A time bank is each seat's time for the whole match."""

    seconds: float
    """What each seat starts with."""
    increment: float = 0
    """The seconds that a seat gains for each turn that it ends."""


class Asked(Part, frozen=True):
    clock: float | None = None
    """The seconds for each wait, after which a move is made for the seat."""
    time_bank: TimeBank | None = None
    """Each seat's time for the whole match. Whoever runs out loses."""


class Kept(Part, frozen=True):
    stood_in_at: dict[int, int] = {}
    """By seat, the match time at which a bot last took over from a player who was absent."""


class PlayersClock(Struct, frozen=True):
    """This is one seat's part of the table's clock."""

    left: float
    """The seconds that it had at the last step."""
    deadline: datetime | None
    """When its time ends, if it is running."""
    missed: int
    """How many turns in a row it has let run out."""


class Shown(Part, frozen=True):
    out_of_time: list[int] = []
    """The seats whose time bank ran out."""


class ShownOfPlayer(Part, frozen=True):
    clock: PlayersClock | None = None
    """Their time, at a table with a clock."""


def time_control_of(terms: Terms) -> TimeControl | None:
    asked = cast(Asked, terms)
    if asked.time_bank is not None:
        return TimeControl(asked.time_bank.seconds, asked.time_bank.increment)
    return None if asked.clock is None else TimeControl(asked.clock)


def _agree(terms: Terms, game: Game[Any], options: Any, settings: Settings) -> Terms:
    asked = cast(Asked, terms)
    clock = getattr(options, "clock", None) if asked.clock is None else asked.clock
    # An option of that name is the turn clock only if it is a number, which a `bool` is not.
    if type(clock) not in (int, float):
        clock = None
    if clock is not None and not _SHORTEST <= clock <= _LONGEST:
        raise Invalid("bad_clock", "A turn clock is from one second to a week.")
    if bank := asked.time_bank:
        clock = None  # A game's own option may have one by default.
        if asked.clock is not None:
            raise Invalid("bad_clock", "A table has a turn clock or a time bank, not both.")
        if not (_SHORTEST <= bank.seconds <= _LONGEST and 0 <= bank.increment <= _DAY):
            detail = Text(
                "A time bank is from one second to a week, and its increment up to a day."
            )
            raise Invalid("bad_clock", detail)
    return replace(terms, clock=clock)


def catch_up(changes: TableChanges) -> None:
    """Does, in order, all that the passing of time has made due."""
    if not catch_up_a_little(changes, _MOST_DUE + len(changes.table.seats)):
        raise busy()  # Bots with no time left may be due for ever. The timer takes the rest.


def catch_up_a_little(changes: TableChanges, most: int) -> bool:
    """Takes up to `most` of the steps that are due, and says whether that was all."""
    began = len(changes.steps)
    while step := due_step(changes.table, changes.now):
        if len(changes.steps) - began >= most:
            return False
        table, match = changes.table, match_in_play(changes.table)
        try:
            _take(changes, match, step)
        except CannotPay as short:
            # Nobody chose this stake, so there is no move to refuse.
            changes.log(_CANNOT_PAY.format(short.seat, table.game_name, table.id))
            departures.forfeit(changes, short.seat, max(match.deadline or step.at, match.now))
    return True


def due_step(table: Table, now: int) -> Step[datetime] | None:
    """Gives the first step that has become due by this hall time."""
    if table.status != "playing" or table.match is None:
        return None
    bots = [number for number, seat in table.seats.items() if seat.bot]
    return step_due(table.match, table.match_time(now), bots)


def _take(changes: TableChanges, match: Match[Any], step: Step[datetime]) -> None:
    table, seat, at = changes.table, step.seat, step.at
    if seat is None:
        changes.play(table, "tick", at, step.after(match))
    elif step.kind == "leave":
        departures.give_up(changes, seat, at, "lost" if Asked.of(table).time_bank else "resigned")
    elif step.kind == "resign":
        departures.forfeit(changes, seat, at)
    else:
        body = msgspec.json.encode(step.move)
        changes.play(table, "timeout", at, step.after(match), seat, body, mark="timed_out")
        _stand_in_if_absent(changes, seat)


def _stand_in_if_absent(changes: TableChanges, seat: int) -> None:
    """A bot stands in only for someone else's sake. With nobody there, it would play for ever."""
    table = changes.table
    if table.status == "playing" and table.turns and seat in table.seats:
        is_absent = table.turns.clocks[seat].missed >= _MOST_MISSED and not table.seats[seat].bot
        if is_absent and departures.has_people_besides(table, seat):
            since = Kept.of(table).stood_in_at | {seat: to_microseconds(match_in_play(table).now)}
            table = table.with_terms(stood_in_at=since)
            changes.note(table.with_seat(seat, bot=departures.STAND_IN), seat)


def _show(update: Update, picture: Picture) -> None:
    table = update.table
    if table.terms.out_of_time:
        picture["out_of_time"] = table.terms.out_of_time
    if table.match is None or (turns := table.turns) is None:
        return
    for player in picture["players"]:
        if clock := turns.clocks.get(player["seat"]):
            if clock.secret:
                clock = SeatClock(clock.kept, missed=clock.missed)
            ends = clock.deadline if table.status == "playing" else None
            player["clock"] = {
                "left": clock.left(table.match.now).total_seconds(),
                "deadline": ends and ends + update.shift,
                "missed": clock.missed,
            }


FEATURE = Feature(
    "clocks",
    Asked,
    Kept,
    Shown,
    ShownOfPlayer,
    agree=_agree,
    show=_show,
    follows_play=lambda table: table.turns,
)
