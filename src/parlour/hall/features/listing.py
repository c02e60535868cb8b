"""How a table is found: in the lobby, by Play now, or by its room code."""

from parlour.hall.features import rooms
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer


class Asked(Part, frozen=True):
    private: bool = False
    """Whether the table is left out of the lobby. Whoever has its id may still join or watch."""
    for_friends: bool = False
    """Whether Play now passes the table over. It does so anyway if the clock is long."""


class Kept(Part, frozen=True):
    quick: bool = False
    """Whether Play now opened the table."""
    code: str | None = None
    """The room code, while there is a free seat. At a room's later tables, until the end."""


def is_for_strangers(table: Table) -> bool:
    """Whether Play now may seat someone here."""
    return Kept.of(table).quick or not (Asked.of(table).for_friends or table.has_a_long_clock)


def _show(update: Update, picture: Picture) -> None:
    kept = Kept.of(update.table)
    if kept.quick:
        picture["quick"] = True
    if kept.code and update.table.free_seats > 0:
        picture["code"] = kept.code


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    table = update.table
    is_on = rooms.Kept.of(table).number and table.status != "done" and not table.free_seats
    if is_on and viewer.is_in_the_room and (code := Kept.of(table).code):
        picture["code"] = code


FEATURE = Feature("listing", Asked, Kept, shown=Kept, show=_show, show_own=_show_own)
