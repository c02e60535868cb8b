"""Leaving a table, resigning, and coming back."""

from typing import ClassVar

from msgspec import Struct

from parlour.engine import Text
from parlour.hall.errors import Conflict, not_your_seat
from parlour.hall.features.clocks import catch_up
from parlour.hall.features.ratings import is_rated
from parlour.hall.table import departures
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command, PlayersCommand
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.requiring import already_started, match_in_play, seat_held_by
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer

_FORMER_SHOWN = 12


class FormerPlayer(Struct, frozen=True):
    """This is someone who left the match while it was being played."""

    seat: int
    """The seat that they had."""
    name: str
    """Their name at this table."""
    chips: int | None
    """What they cashed out with, if they did."""


class Shown(Part, frozen=True):
    former: list[FormerPlayer] = []
    """The last twelve who left in play."""


class ShownOfPlayer(Part, frozen=True):
    away: bool = False
    """Whether they have left, and their seat is kept for them."""


class Resign(PlayersCommand, frozen=True):
    """Resign.

    Where other people play on, a bot takes your seat. Otherwise the match ends.
    """

    action: ClassVar[str] = "resign"

    def carry_out(self, changes: TableChanges) -> None:
        # Where anything is at stake, resigning is losing, though the game may keep a seat's score.
        _go(changes, self.holder, is_beaten=changes.table.is_staked or is_rated(changes.table))


def _go(changes: TableChanges, holder: str, is_beaten: bool = False) -> None:
    if departures.has_left(changes.table, holder):
        return
    seat = seat_held_by(changes.table, holder)
    catch_up(changes)
    if departures.has_left(changes.table, holder):
        return
    match_in_play(changes.table)
    if seat not in changes.table.seats:
        raise not_your_seat()
    departures.step_away(changes, seat, changes.table.match_time(changes.now), is_beaten)


class Leave(PlayersCommand, frozen=True):
    """Leave.

    Before the start, your stake comes back. In play, only where the game lets seats leave. When a
    host with no seat leaves, the table closes.
    """

    action: ClassVar[str] = "leave"

    def carry_out(self, changes: TableChanges) -> None:
        table, game = changes.table, changes.table.game
        if departures.has_left(table, self.holder):
            return
        if table.is_run_by(self.holder) and table.seat_of(self.holder) is None:
            _close(changes)
            return
        seat = seat_held_by(table, self.holder)
        if table.status == "open":
            departures.get_up(changes, seat)
        elif table.status == "playing" and game and (game.leave or game.away):
            _go(changes, self.holder)
        else:
            raise already_started()


class GiveWay(PlayersCommand, frozen=True):
    """The host closes a table that has not started, so that the room can play something else."""

    def carry_out(self, changes: TableChanges) -> None:
        Viewer.of(changes.table, self.holder).require_host()
        if changes.table.status not in ("open", "done"):
            raise Conflict("not_finished", "The room is playing a match already.")
        _close(changes)


def _close(changes: TableChanges) -> None:
    table = changes.table
    if table.status not in ("open", "done") and (table.is_staked or is_rated(table)):
        detail = Text("A match for chips or ratings is played to its end. You can hand it over.")
        raise Conflict("already_started", detail)
    if table.status != "done":
        departures.call_off(changes, "void")


class ComeBack(PlayersCommand, frozen=True):
    """Come back.

    It takes your seat back from the bot that stood in, or from being `away`. So does any move.
    """

    action: ClassVar[str] = "return"

    def carry_out(self, changes: TableChanges) -> None:
        come_back(changes, seat_held_by(changes.table, self.holder))


def come_back(changes: TableChanges, seat: int) -> None:
    if seat in changes.table.terms.away:
        catch_up(changes)  # The rules hear of it, so it is a step, and follows any that are due.
    departures.come_back(changes, seat)


def _close_if_deserted(changes: TableChanges, command: Command) -> None:
    """Bots do not play on by themselves at a table that people come to and go from."""
    table = changes.table
    if table.terms.former and table.status == "playing":
        may_leave = table.is_for_cash or (table.game and table.game.leave)
        if may_leave and not any(seat.holder for seat in table.seats.values()):
            departures.call_off(changes, "abandoned")


def _show(update: Update, picture: Picture) -> None:
    terms = update.table.terms
    if terms.former:
        picture["former"] = [
            {"seat": each.seat, "name": each.name, "chips": each.chips}
            for each in terms.former[-_FORMER_SHOWN:]
        ]
    for player in picture["players"] if terms.away else ():
        if player["seat"] in terms.away:
            player["away"] = True


FEATURE = Feature(
    "leaving",
    shown=Shown,
    shown_of_player=ShownOfPlayer,
    commands=(Resign, Leave, GiveWay, ComeBack),
    after=_close_if_deserted,
    show=_show,
)
