"""A host can lock their room, so that nobody new sits down."""

from typing import ClassVar

from msgspec.structs import replace

from parlour.engine import Text
from parlour.hall.features.rooms import RoomCommand
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer


class Kept(Part, frozen=True):
    locked: bool = False
    """Whether the host has locked the room."""


class Lock(RoomCommand, frozen=True):
    """Lock or unlock.

    Only those who were in the room already can join a locked one.
    """

    action: ClassVar[str] = "lock"
    locked: bool = True

    @property
    def announcement(self) -> str:
        return Text("Locked.") if self.locked else Text("Unlocked.")

    def carry_out(self, changes: TableChanges) -> None:
        self.require_the_host(changes.table)
        changes.set(locked=self.locked)


def _limit(table: Table, viewer: Viewer) -> Viewer:
    if Kept.of(table).locked and not viewer.is_in_the_room:
        return replace(viewer, why_not_sit=("locked", Text("The host has locked this table.")))
    return viewer


def _show(update: Update, picture: Picture) -> None:
    if Kept.of(update.table).locked:
        picture["locked"] = True


FEATURE = Feature(
    "locking",
    kept=Kept,
    shown=Kept,
    commands=(Lock,),
    of_the_room=("locked",),
    limit=_limit,
    show=_show,
)
