"""Draws a table for one visitor: who sits where, the board, and what can be done next."""

from bisect import bisect
from collections.abc import Sequence
from typing import Any, Self

import msgspec
from markupsafe import Markup

from parlour.engine import watchdog
from parlour.hall import history
from parlour.hall.features import rematches
from parlour.hall.features.hosting import why_nobody_can_be_removed
from parlour.hall.hall import Hall
from parlour.hall.realtime import channels
from parlour.hall.table.table import Table
from parlour.hall.table.updates import AddressedEvents, Update, seen_by, undone_by
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import SECOND, to_datetime
from parlour.store import matches
from parlour.web.site.shared import Site

LOG_LENGTH = 100
"""The most events that a board's log has, and the most steps that it reaches back."""
_WAIT_FOR_PEOPLE = 15 * SECOND
"""After this, a quick match offers a bot."""


class Recent:
    """What a page tells of the last steps: the same whether it followed them or came later."""

    def __init__(self) -> None:
        self._events: AddressedEvents = []
        self._steps: list[int] = []
        """The step of each event."""
        self._seq = 0
        self._own_move: tuple[int, bytes] | None = None

    @classmethod
    async def read(cls, hall: Hall, table: Table, seat: int | None) -> Self:
        recent = cls()
        query = matches.entries_after(table.id, max(table.seq - LOG_LENGTH, 0), LOG_LENGTH)
        for entry in await hall.database.read(query):
            if entry.seq <= table.seq:
                is_own = entry.kind == "move" and entry.seat == seat and _recalls_moves(table)
                recent._add(entry.seq, history.events_in(entry), entry.body if is_own else None)
        return recent

    def follow(self, update: Update, seat: int | None) -> None:
        is_own = update.seat == seat and _recalls_moves(update.table)
        self._add(update.table.seq, update.events, update.move if is_own else None)

    def _add(self, seq: int, events: AddressedEvents, own_move: bytes | None) -> None:
        self._seq = seq
        if not (events or own_move or (self._steps and self._steps[0] <= seq - LOG_LENGTH)):
            return  # As for most steps at a large table, each of which every page follows.
        if undone := undone_by(events):
            kept = [at for at, step in enumerate(self._steps) if step not in undone]
            self._events = [self._events[at] for at in kept]
            self._steps, self._own_move = [self._steps[at] for at in kept], None
        self._events += events
        self._steps += [seq] * len(events)
        too_old = max(bisect(self._steps, seq - LOG_LENGTH), len(self._steps) - LOG_LENGTH)
        del self._events[:too_old], self._steps[:too_old]
        if own_move:
            self._own_move = seq, own_move

    def log(self, seat: int | None) -> list[dict[str, Any]]:
        return seen_by(self._events, seat)

    @property
    def own_move(self) -> bytes | None:
        """The JSON of the seat's latest move. It may be a secret from others."""
        seq, move = self._own_move or (0, None)
        return move if seq > self._seq - LOG_LENGTH else None


def _recalls_moves(table: Table) -> bool:
    """Whether the page tells a player their own last move, as a generated board does."""
    return table.game is not None and table.game.board is None


@watchdog.entry
def render_board(
    site: Site,
    update: Update,
    picture: dict[str, Any],
    log: Sequence[Any],
    root: str,
    own_move: bytes | None = None,
    *,
    screen: bool = False,
) -> Markup:
    table = update.table
    if table.game is None or table.match is None or table.status == "parked":
        return Markup()
    if picture["seat"] is None and not Viewer.of(table, None).may_watch:
        return Markup()  # A host with no seat has no view to draw.
    events, action = update.events_for(picture["seat"]), f"{root}/matches/{table.id}"
    move = msgspec.json.decode(own_move) if own_move else None
    try:
        return site.boards.render(
            table.game, picture, events, log, root=root, action=action, own_move=move, screen=screen
        )
    except BaseException as error:  # A template may loop, too.
        raise update.fault(error, picture["seat"]) from None


def _for_the_host(site: Site, update: Update, picture: dict[str, Any], here: str) -> dict[str, Any]:
    table, moves = update.table, Markup()
    if table.game and "host_moves" in picture:
        moves = site.boards.render_hosts_moves(table.game, picture, here)
    return {
        "hosts_moves": moves,
        "may_remove": not why_nobody_can_be_removed(table),
        "is_a_new_host": table.terms.made_by not in (None, table.terms.maker),
    }


def _channels(update: Update, viewer: Viewer) -> list[str] | None:
    """Those in which the visitor may talk. None where the page has no chat, as against bots."""
    table = update.table
    if not channels.has_chat(table) or viewer.is_removed:
        return None
    if table.terms.seats < 2 and not table.is_a_party:
        return None
    has_company = (
        table.terms.maker_stands
        or table.free_seats
        or table.terms.former
        or any(each.holder and number != viewer.seat for number, each in table.seats.items())
    )
    has_a_channel = viewer.is_at_the_table or viewer.has_spectators
    return [*channels.open_to(update, viewer)] if has_company and has_a_channel else None


def join_address(base_url: str) -> str:
    """Where a room code is typed, as someone would read it out."""
    return f"{base_url.rpartition('://')[2]}/join"


def _while_waiting(table: Table) -> dict[str, Any]:
    places = rematches.Kept.of(table).places
    return {
        "asked": [place.name for holder, place in places.items() if table.seat_of(holder) is None],
        "offers_bot_at": to_datetime(table.created_at + _WAIT_FOR_PEOPLE).isoformat(
            timespec="milliseconds"
        ),
    }


def render_table(
    site: Site,
    update: Update,
    picture: dict[str, Any],
    viewer: Viewer,
    recent: Recent,
    root: str,
    base_url: str,
) -> dict[str, Any]:
    """It is the same for any two viewers with one `likeness`."""
    table, seat, former = update.table, viewer.seat, viewer.former
    here = f"{root}/matches/{table.id}"
    mine = table.seats.get(seat) if seat is not None else None
    my_turn = any("name" in request for request in picture["waiting"])
    awaited: dict[int, Any] = {}
    for request in picture["waiting"]:
        awaited.setdefault(request["seat"], request)
    name = table.game.title if table.game else table.game_name
    own_move = recent.own_move if mine else None
    html = site.templates.get_template("table_live.html").render(
        root=root,
        site=site,
        table=table,
        match=picture,
        mine=mine,
        my_turn=my_turn,
        awaited=awaited,
        channels=_channels(update, viewer),
        board=render_board(site, update, picture, recent.log(seat), root, own_move),
        here=here,
        link=f"{base_url}/matches/{table.id}",
        bots=site.hall.roster.offered(table.game) if table.game else {},
        join_at=join_address(base_url),
        viewer=viewer,
        **(_for_the_host(site, update, picture, here) if viewer.is_host else {}),
        **(_while_waiting(table) if table.status == "open" else {}),
    )
    sign = "● Your turn · " if my_turn and table.terms.seats > 1 else ""
    # A page asks for its player's chips whenever this changes.
    chips = [mine.stake, mine.payout] if mine else former and [0, former.chips, former.seat]
    return {"html": html, "title": f"{sign}{name} · Parlour", "chips": chips}
