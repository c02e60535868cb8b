"""A table's host: removing a player, handing the table over, and the game's moves for a host."""

from collections.abc import Iterable
from typing import Any, ClassVar

from msgspec.structs import replace

from parlour.engine import (
    HOST,
    Text,
)
from parlour.hall.errors import Conflict
from parlour.hall.features import rooms
from parlour.hall.features.clocks import catch_up
from parlour.hall.features.ratings import is_rated
from parlour.hall.table import departures
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.requiring import match_in_play, seat_named
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store.matches import Seat

_MOST_NOTED = 200


class Shown(Part, frozen=True):
    host: str | None = None
    """The host's name."""
    is_host: bool = False
    """Whether you are the host."""
    host_moves: list[dict[str, Any]] = []
    """For the host alone: their own moves that can be listed."""
    host_choices: list[dict[str, Any]] = []
    """For the host alone: their own moves that have a field left open."""


class HandOver(rooms.RoomCommand, frozen=True):
    """Hand over.

    It makes a seat's player the host in your place. With `name`, only while the seat has it.
    """

    action: ClassVar[str] = "host"
    seat: int
    name: str | None = None

    @property
    def announcement(self) -> str:
        return Text("{name} is the host now.", name=self.name)

    def carry_out(self, changes: TableChanges) -> None:
        self.require_the_host(table := changes.table)
        if not _is_playing(table, self.seat, heir := seat_named(table, self.seat, self.name)):
            raise _cannot_host()
        changes.set(maker=heir.holder, maker_name=heir.name, maker_stands=False)

    def passed_on(self, earlier: Table, latest: Table) -> Command:
        seat = latest.seat_of(seat_named(earlier, self.seat, self.name).holder)
        if seat is None:
            raise _cannot_host()
        return HandOver(self.holder, seat, latest.seats[seat].name)


def _cannot_host() -> Conflict:
    return Conflict("no_such_player", "Only a person who is playing can host.")


class Remove(rooms.RoomCommand, frozen=True):
    """Remove a player.

    They cannot come back to the room. With `name`, it is done only while the seat has that name.
    With `lock`, the room is locked too, so that they cannot come back as a new guest.
    """

    action: ClassVar[str] = "remove"
    seat: int
    name: str | None = None
    lock: bool = False

    @property
    def announcement(self) -> str:
        if self.lock:
            return Text("{name} is removed, and the room is locked.", name=self.name)
        return Text("{name} is removed.", name=self.name)

    def carry_out(self, changes: TableChanges) -> None:
        self.require_the_host(changes.table)
        catch_up(changes)
        seat = seat_named(changes.table, self.seat, self.name)
        _remove(changes, self.seat, seat, self.lock)

    def passed_on(self, earlier: Table, latest: Table) -> Command:
        return RemoveAnywhere(self.holder, seat_named(earlier, self.seat, self.name), self.lock)


class RemoveAnywhere(rooms.RoomCommand, frozen=True):
    """The host removes someone who sat at an earlier table, whether or not they sit at this one."""

    sat: Seat
    lock: bool

    def carry_out(self, changes: TableChanges) -> None:
        self.require_the_host(changes.table)
        catch_up(changes)
        number = changes.table.seat_of(self.sat.holder)
        seat = self.sat if number is None else changes.table.seats[number]
        _remove(changes, number, seat, self.lock)


def _remove(changes: TableChanges, number: int | None, seat: Seat, lock: bool) -> None:
    table = changes.table
    if seat.holder and seat.holder == table.terms.marks_for:
        raise Conflict("cannot_remove", "That is the table's own host, who may come back.")
    if table.is_run_by(seat.holder):
        raise Conflict("cannot_remove", "You are the host. Leave the table instead.")
    locked = {"locked": True} if lock and seat.holder else {}
    if number is not None and table.status != "done":
        _unseat(changes, number, seat)
    elif not seat.holder:
        raise Conflict("cannot_remove", "A bot need not be removed from a match that is over.")
    if table.status == "done":  # They keep their match, with its result and its replay.
        changes.set(kept_out=(*rooms.kept_out_of(table), seat.holder), **locked)
    else:
        changes.set(removed=_removed_with(table, seat), **locked)


def _unseat(changes: TableChanges, number: int, seat: Seat) -> None:
    table = changes.table
    if table.status == "open":
        departures.get_up(changes, number)
        return
    match = match_in_play(table)
    if why := why_nobody_can_be_removed(table):
        raise Conflict("cannot_remove", why)
    if not (seat.holder or match.game.leave):
        raise Conflict("cannot_remove", "This game has no way to free a bot's seat in play.")
    if not seat.has_given_up:
        _see_out(changes, number)


def why_nobody_can_be_removed(table: Table) -> str | None:
    """A host must not win chips or a rating by throwing out whoever is ahead."""
    if table.status in ("open", "done"):
        return None
    if table.is_staked or is_rated(table):
        return Text("Nobody can be removed in play where chips or ratings are at stake.")
    if len(table.seats) <= 2 and not (table.game and table.game.leave):
        return Text("Nobody can be removed in play where the match could not go on without them.")
    return None


def _removed_with(table: Table, seat: Seat) -> tuple[str, ...]:
    removed = table.terms.removed
    if seat.holder is None or seat.holder in removed:
        return removed
    return (*removed, seat.holder)[-_MOST_NOTED:]


def _see_out(changes: TableChanges, seat: int) -> None:
    """Takes a seat out of play, unless that would end the match or leave it stuck."""
    table = changes.table
    match, at = match_in_play(table), table.match_time(changes.now)
    # The step may end the match, and then its standings must know of the removal.
    without = table.with_terms(removed=_removed_with(table, table.seats[seat]))
    trial = replace(changes, latest=without, steps=[], entries=[], met=None)
    departures.give_up(trial, seat, at)
    if (result := trial.table.result) and result.winners:
        raise Conflict("cannot_remove", "The match would end, and nobody may win by a removal.")
    if trial.table.status == "playing" and not match.game.join and _has_no_rival(trial.table):
        raise Conflict("cannot_remove", "Only you could finish, and nobody may win by a removal.")
    if match.game.leave is None and any(
        not (request.deadline or match.legal(request.seat)) for request in match.waiting
    ):
        detail = Text("No bot can play this game, so it could not go on without them.")
        raise Conflict("cannot_remove", detail)
    changes.extend(trial)


def _has_no_rival(table: Table) -> bool:
    """Whether only the host, or the host's team, could still finish the match."""
    own = table.seat_of(table.terms.maker)
    playing = {number for number, seat in table.seats.items() if not seat.has_given_up}
    return own is not None and bool(playing) and playing <= {*table.side_of(own)}


def _pass_on_if_gone(changes: TableChanges, command: Command) -> None:
    """When a host gives up their seat, the first person who stays takes over, unless muted."""
    table, terms, before = changes.table, changes.table.terms, changes.stored
    if not before or (before.seats is table.seats and before.terms.away == terms.away):
        return
    if terms.maker_stands:
        if table.seat_of(terms.maker) is not None:
            changes.amend(maker_stands=False)  # Or a repeat of their leaving would close the table.
    elif (terms.maker or terms.marks_for) and table.status != "done":
        staying = {x.holder: x.name for n, x in table.seats.items() if _is_playing(table, n, x)}
        if terms.marks_for in staying:
            changes.amend(
                maker=terms.marks_for, maker_name=staying[terms.marks_for], marks_for=None
            )
        elif terms.maker not in staying:
            if terms.maker and before.seat_of(terms.maker) is None:
                return  # The room is theirs, though others have come to its next table first.
            heir = heir_among(table, filter(None, staying))
            if table.has_private_marks and table.status != "open":
                changes.amend(marks_for=terms.marks_for or terms.maker)
            changes.amend(maker=heir, maker_name=staying.get(heir, ""))


def heir_among(table: Table, holders: Iterable[str]) -> str | None:
    """Gives the one who takes over from the host: the first who is not muted, or else the first."""
    return min(holders, key=lambda each: not Viewer.of(table, each).may_talk, default=None)


def _is_playing(table: Table, number: int, seat: Seat) -> bool:
    return bool(seat.holder) and not seat.has_given_up and number not in table.terms.away


def _show(update: Update, picture: Picture) -> None:
    if update.table.terms.maker is not None:
        picture["host"] = update.table.terms.maker_name


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    table, match = update.table, update.table.match
    if viewer.role != "host":
        return
    picture["is_host"] = True
    if match and match.game.hosted and table.status == "playing" and not table.is_staked:
        try:
            picture["host_moves"], picture["host_choices"] = match.legal(HOST), match.choices(HOST)
        except BaseException as error:
            raise update.fault(error, None) from None


FEATURE = Feature(
    "hosting",
    shown=Shown,
    commands=(HandOver, Remove, RemoveAnywhere),
    after=_pass_on_if_gone,
    follows_play=lambda table: table.game and table.game.hosted,
    show=_show,
    show_own=_show_own,
)
