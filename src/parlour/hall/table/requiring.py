"""What most commands need of a table, or else the refusal that says why not."""

from typing import Any

from parlour.engine import HOST, Match, Text
from parlour.hall.errors import Conflict, Forbidden, Refused
from parlour.hall.table.table import Table
from parlour.hall.table.viewer import Viewer
from parlour.store.matches import Seat


def match_in_play(table: Table) -> Match[Any]:
    if table.status == "playing" and table.match is not None:
        return table.match
    if table.status == "open":
        raise Conflict("not_started", "This match has not started.")
    if table.status == "done":
        raise Conflict("game_over", "The game is over.")
    detail = Text(
        "This match is parked until the host mends its rules. Its chips and clock are safe."
    )
    raise Conflict("parked", detail)


def seat_held_by(table: Table, holder: str) -> int:
    seat = Viewer.seat_at(table, holder)
    if seat is None:
        seat = Viewer.of(table, holder).require_seat()
    if seat != HOST and table.seats[seat].has_given_up and table.status != "done":
        raise Forbidden("resigned", "You resigned, and a bot plays your seat now.")
    return seat


def seat_to_move(table: Table, holder: str, move: object) -> int:
    """The holder's own, or `HOST` where the table's maker sends one of the host's moves."""
    if holder != table.terms.maker or table.seat_for(holder, move) != HOST:
        return seat_held_by(table, holder)
    if table.is_staked:
        raise Forbidden("staked", "At a table for chips, the host has no moves of their own.")
    return HOST


def seat_named(table: Table, number: int, name: str | None) -> Seat:
    """With a `name`, it refuses a seat that has changed hands since the sender saw it."""
    seat = table.seats.get(number)
    if seat is None or name not in (None, seat.name):
        raise Conflict("no_such_player", "That player is not at this table.")
    return seat


def seat_to_arrange(table: Table, holder: str, number: int | None, name: str | None) -> int:
    """Gives the holder's own seat, or any that the host names."""
    viewer = Viewer.of(table, holder)
    if number is None:
        number = viewer.require_seat()
    elif number != viewer.seat:
        viewer.require_host()
    seat_named(table, number, name)
    return number


def already_started() -> Refused:
    return Conflict("already_started", "This match has started.")
