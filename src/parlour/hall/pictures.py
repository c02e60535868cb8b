"""A picture: all that one viewer is sent of an update, as the API shows a match."""

from collections.abc import Container
from operator import attrgetter
from typing import Any

from parlour.engine import watchdog
from parlour.hall.features import ASKED, FEATURES
from parlour.hall.table import marks
from parlour.hall.table.feature import Picture
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import to_datetime

_CHOSEN = ("options", *ASKED)
_chosen_in = attrgetter(*_CHOSEN)
_PUBLIC = [each.show for each in FEATURES if each.show]
_OWN = [each.show_own for each in FEATURES if each.show_own]


def picture_of(update: Update, viewer: Viewer, connected: Container[str | None] = ()) -> Picture:
    """Refuses whoever may not watch. But a host, or a player who left, is told the bare facts."""
    if viewer.former is None or viewer.is_removed:
        viewer.require_following()
    picture = public_part(update, connected) | own_part(update, viewer)
    picture["view"] = update.view(viewer.seat) if viewer.may_watch else None
    return marks.withheld(picture, update.table, viewer)


def events_for(update: Update, viewer: Viewer) -> list[dict[str, Any]]:
    return update.events_for(viewer.seat) if update.events and viewer.may_watch else []


def public_part(update: Update, connected: Container[str | None]) -> Picture:
    """Gives the part that is the same for all viewers, before any marks are withheld."""
    table, players = update.table, []
    for seat, each in sorted(table.seats.items()):
        is_here = each.holder in connected
        players.append({"seat": seat, "name": each.name, "bot": each.bot, "connected": is_here})
    picture = {
        "id": table.id,
        "game": table.game_name,
        "status": table.status,
        "seq": table.seq,
        "now": to_datetime(update.wall()),
        "seats": table.terms.seats if table.match is None else len(players),
        "players": players,
    }
    if any(chosen := _chosen_in(table.terms)):
        picture |= {name: value for name, value in zip(_CHOSEN, chosen, strict=True) if value}
    for show in _PUBLIC:
        show(update, picture)
    return picture


@watchdog.entry
def own_part(update: Update, viewer: Viewer) -> Picture:
    """Gives the rest of a picture, but for the view."""
    picture: Picture = {"seat": viewer.seat}
    for show in _OWN:
        show(update, viewer, picture)
    return picture
