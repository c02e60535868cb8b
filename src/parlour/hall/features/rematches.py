"""A rematch is the room's next table, on the same terms. `lobby.rooms` opens it."""

from typing import Any

from msgspec import Struct

from parlour.engine import HOST
from parlour.hall.errors import Conflict, not_your_seat
from parlour.hall.features import rooms
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer


class KeptSeat(Struct, frozen=True):
    """This seat is kept for someone at a rematch."""

    seat: int
    name: str


class Kept(Part, frozen=True):
    places: dict[str, KeptSeat] = {}


class Shown(Part, frozen=True):
    rematch: str | None = None
    """The id of the rematch, while you can join it or are playing in it."""


def check_rematch(table: Table, holder: str) -> None:
    viewer = Viewer.of(table, holder)
    if (viewer.former or not viewer.is_host) and viewer.require_seat() == HOST:
        raise not_your_seat()
    if table.status != "done":
        raise Conflict("not_finished", "A rematch follows a finished match.")


def is_a_rematch(offer: rooms.Offer, table: Table) -> bool:
    """Whether someone who asks for a rematch of `table` would be content with this offer."""
    return (offer.game, offer.stake) == (table.game_name, table.terms.stake)


def places_after(table: Table, count: int) -> dict[str, KeptSeat]:
    """Everyone moves up a seat, so that someone else has the first move."""
    seats = [seat for _, seat in sorted(table.seats.items())]
    return {
        seat.holder: KeptSeat(number, seat.name)
        for number, seat in enumerate([*seats[1:], *seats[:1]][:count])
        if seat.holder and count > 1
    }


def still_asked(table: Table) -> list[str]:
    """Gives the names of those for whom a seat is kept, and who may yet take it."""
    places, gone = Kept.of(table).places, {*table.terms.removed, *table.terms.shut_out}
    return [x.name for who, x in places.items() if who not in gone and table.seat_of(who) is None]


def _rename(table: Table, holder: str, name: str) -> dict[str, Any]:
    places = Kept.of(table).places
    return (
        {"places": places | {holder: KeptSeat(places[holder].seat, name)}}
        if holder in places
        else {}
    )


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    offer = rooms.Kept.of(update.table).offer
    if offer and viewer.is_in_the_room and viewer.is_at_the_table:
        is_open = offer.playing is None or viewer.holder in offer.playing
        if is_open and is_a_rematch(offer, update.table):
            picture["rematch"] = offer.match_id


FEATURE = Feature("rematches", kept=Kept, shown=Shown, rename=_rename, show_own=_show_own)
