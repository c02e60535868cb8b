"""Taking a step back, in a game that allows it."""

from typing import ClassVar

from parlour.engine import (
    look_up,
    why_a_step_stands,
)
from parlour.hall.errors import Conflict, check_key
from parlour.hall.features.clocks import catch_up
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import PlayersCommand
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.requiring import match_in_play, seat_held_by
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer


class Shown(Part, frozen=True):
    can_undo: bool = False
    """Whether you have a step to take back."""
    cannot_undo: str | None = None
    """Why the step that you have just made stands, though your turn goes on."""


class Undo(PlayersCommand, frozen=True):
    """Take a step back.

    It takes back your last step, if `can_undo`. With `seq`, only if that is still the last.
    """

    action: ClassVar[str] = "undo"
    key: str | None = None
    """It is kept in the log with the step, as a move's is."""
    seq: int | None = None

    def carry_out(self, changes: TableChanges) -> None:
        check_key(self.key)
        seat = seat_held_by(changes.table, self.holder)
        catch_up(changes)
        table = changes.table
        at = table.match_time(changes.now)
        if table.status == "done" or self.seq not in (None, table.seq):
            raise Conflict("cannot_undo", "The game has moved on.")
        changes.play(table, "undo", at, match_in_play(table).undo(seat, at), seat, key=self.key)


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    table, match, seat = update.table, update.table.match, viewer.seat
    picture["can_undo"] = False
    if match and match.game.undo and table.status == "playing" and seat in table.seats:  # noqa: SIM102
        if not table.seats[seat].bot:
            now = table.match_time(update.wall() - update.downtime)
            picture["can_undo"] = match.can_undo(seat, now)
            if why := why_a_step_stands(match, seat):
                picture["cannot_undo"] = look_up(why)


FEATURE = Feature(
    "undo",
    shown=Shown,
    commands=(Undo,),
    show_own=_show_own,
    follows_play=lambda table: table.game and table.game.undo,
)
