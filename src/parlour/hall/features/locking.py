"""A host can lock their table, so that nobody else sits down."""

from typing import ClassVar

from msgspec.structs import replace

from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import PlayersCommand
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer


class Kept(Part, frozen=True):
    locked: bool = False
    """Whether the host has locked the table."""


class Lock(PlayersCommand, frozen=True):
    """Lock or unlock.

    Nobody can join a locked table.
    """

    action: ClassVar[str] = "lock"
    locked: bool = True

    @property
    def announcement(self) -> str:
        return "Locked." if self.locked else "Unlocked."

    def carry_out(self, changes: TableChanges) -> None:
        Viewer.of(changes.table, self.holder).require_host()
        changes.set(locked=self.locked)


def _limit(table: Table, viewer: Viewer) -> Viewer:
    if Kept.of(table).locked and not viewer.is_host:
        return replace(viewer, why_not_sit=("locked", "The host has locked this table."))
    return viewer


def _show(update: Update, picture: Picture) -> None:
    if Kept.of(update.table).locked:
        picture["locked"] = True


FEATURE = Feature("locking", kept=Kept, shown=Kept, commands=(Lock,), limit=_limit, show=_show)
