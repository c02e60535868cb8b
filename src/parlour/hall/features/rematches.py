"""The offer of a rematch, on the table that has ended. `lobby.rematches` opens the new one."""

from msgspec import Struct

from parlour.engine import HOST
from parlour.hall.errors import Conflict, not_your_seat
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer


class KeptSeat(Struct, frozen=True):
    """This seat is kept for someone at a rematch."""

    seat: int
    name: str


class Kept(Part, frozen=True):
    rematch: str | None = None
    rematch_by: str | None = None
    """The name of whoever offers `rematch`."""
    rematch_for: tuple[str, ...] | None = None
    """Who is playing in it, once it can be joined no more."""
    rematch_of: str | None = None
    places: dict[str, KeptSeat] = {}


class Shown(Part, frozen=True):
    rematch: str | None = None
    """The id of the rematch, while you can join it or are playing in it."""


class OfferRematch(Command, frozen=True):
    """This command tells a finished table's players of the table that follows it."""

    match_id: str
    by: str
    """The name of whoever offers it."""

    def carry_out(self, changes: TableChanges) -> None:
        if Kept.of(changes.table).rematch != self.match_id:
            changes.set(rematch=self.match_id, rematch_by=self.by, rematch_for=None)


class CloseRematch(Command, frozen=True):
    """This command withdraws the offer from all but those who are playing in the rematch."""

    match_id: str
    playing: tuple[str, ...]

    @classmethod
    def of(cls, rematch: Table) -> "CloseRematch":
        holders = (seat.holder for seat in rematch.seats.values() if seat.holder)
        return cls(rematch.id, () if rematch.status == "done" else tuple(holders))

    def carry_out(self, changes: TableChanges) -> None:
        kept = Kept.of(changes.table)
        if kept.rematch == self.match_id and kept.rematch_for != ():
            changes.set(rematch_for=self.playing)


def check_rematch(table: Table, holder: str) -> None:
    viewer = Viewer.of(table, holder)
    if not (viewer.is_host and table.is_a_party) and viewer.require_seat() == HOST:
        raise not_your_seat()
    if table.status != "done":
        raise Conflict("not_finished", "A rematch follows a finished match.")


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    table, kept = update.table, Kept.of(update.table)
    if kept.rematch is None:
        return
    is_asked = kept.rematch_for is None or viewer.holder in kept.rematch_for
    stands = viewer.is_host and table.terms.maker_stands and kept.rematch_for != ()
    if stands or (is_asked and viewer.seat is not None):
        picture["rematch"] = kept.rematch


FEATURE = Feature(
    "rematches", kept=Kept, shown=Shown, commands=(OfferRematch, CloseRematch), show_own=_show_own
)
