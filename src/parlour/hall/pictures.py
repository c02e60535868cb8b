"""A picture: all that one viewer is sent of an update, as the API shows a match."""

from collections.abc import Callable, Container
from operator import attrgetter
from typing import Any

from msgspec import Raw

from parlour.engine import as_json, in_game, watchdog
from parlour.hall.features import ASKED, FEATURES
from parlour.hall.table import marks
from parlour.hall.table.feature import Picture
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import to_datetime

_CHOSEN = ("options", *ASKED)
_chosen_in = attrgetter(*_CHOSEN)
_PUBLIC = [each.show for each in FEATURES if each.show]
_OWN = [each.show_own for each in FEATURES if each.show_own]
_ShowOwn = Callable[[Update, Viewer, Picture], None]


def picture_of(update: Update, viewer: Viewer, connected: Container[str | None] = ()) -> Picture:
    """Refuses whoever may not watch. But a host, or a player who left, is told the bare facts."""
    if viewer.former is None or viewer.is_removed:
        viewer.require_following()
    with in_game(update.table.game_name):
        picture = public_part(update, connected) | own_part(update, viewer)
        picture["view"] = update.view(viewer.seat) if viewer.may_watch else None
    return marks.withheld(picture, update.table, viewer)


def events_for(update: Update, viewer: Viewer) -> list[dict[str, Any]]:
    return update.events_for(viewer.seat) if update.events and viewer.may_watch else []


def public_part(update: Update, connected: Container[str | None]) -> Picture:
    """Gives the part that is the same for all viewers, before any marks are withheld."""
    return _setting(update, connected) | {
        "seq": update.table.seq,
        "now": to_datetime(update.wall()),
    }


def _setting(update: Update, connected: Container[str | None]) -> Picture:
    table, players = update.table, []
    for seat, each in sorted(table.seats.items()):
        is_here = each.holder in connected
        players.append({"seat": seat, "name": each.name, "bot": each.bot, "connected": is_here})
    picture = {
        "id": table.id,
        "game": table.game_name,
        "status": table.status,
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


class JsonPictures:
    """This writes one match's pictures as JSON, equal to `picture_of`, for all its sockets.

    An ordinary move changes little of a picture, so the rest is kept as it was written.
    """

    __slots__ = ("_connected", "_follows_play", "_head", "_own", "_public", "_table", "_update")

    def __init__(self, connected: Container[str | None]) -> None:
        self._connected = connected
        self._update: Update | None = None
        self._table: Table | None = None
        self._public = self._head = b""
        """The public part: without `seq` and `now`, and with them."""
        self._follows_play = False
        self._own: dict[str | None, tuple[bytes, list[_ShowOwn]]] = {}
        """By holder: the JSON of what stays the same, and the functions that show the rest."""

    def forget(self) -> None:
        """Call it when someone connects or goes."""
        self._update = self._table = None

    @watchdog.entry
    def write(self, update: Update, viewer: Viewer, more: Picture) -> bytes:
        """Gives a viewer's picture with `more` fields. It withholds no marks, and refuses none."""
        if update is not self._update:
            self._turn_to(update)
        seat = viewer.seat
        who = viewer.holder if seat is not None or viewer.is_in_the_room else None
        if (own := self._own.get(who)) is None:
            own = self._own[who] = _steady_part(update, viewer)
        more["view"] = Raw(update.view_json(seat)) if seat is not None or viewer.may_watch else None
        for show in own[1]:
            show(update, viewer, more)
        return b"%b%b%b" % (self._head, own[0], as_json(more)[1:])

    def _turn_to(self, update: Update) -> None:
        table = update.table
        if is_new := not table.is_set_as(self._table):
            public = (each for each in FEATURES if each.show)
            self._follows_play = any(x.follows_play and x.follows_play(table) for x in public)
            self._own = {}
        if is_new or self._follows_play:
            self._public = as_json(_setting(update, self._connected))[:-1]
        now = as_json(to_datetime(update.wall()))
        self._head = b'%b,"seq":%d,"now":%b' % (self._public, table.seq, now)
        self._update, self._table = update, table


def _steady_part(update: Update, viewer: Viewer) -> tuple[bytes, list[_ShowOwn]]:
    picture: Picture = {"seat": viewer.seat}
    following = []
    for feature in FEATURES:
        if feature.show_own and feature.follows_play and feature.follows_play(update.table):
            following.append(feature.show_own)
        elif feature.show_own:
            feature.show_own(update, viewer, picture)
    return b",%b," % as_json(picture)[1:-1], following
