"""Draws a table for one visitor: its board, and the frame round that."""

from bisect import bisect
from collections.abc import Sequence
from typing import Any, Self

import msgspec
from markupsafe import Markup

from parlour.engine import look_up, watchdog
from parlour.hall import history
from parlour.hall.hall import Hall
from parlour.hall.table.table import Table
from parlour.hall.table.updates import AddressedEvents, Update, seen_by, undone_by
from parlour.hall.table.viewer import Viewer
from parlour.store import matches
from parlour.web.site.pages.table_frame import Frame, is_asked
from parlour.web.site.shared import Site

LOG_LENGTH = 100
"""The most events that a board's log has, and the most steps that it reaches back."""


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

    def reach(self, seq: int) -> None:
        """Catches up with steps that had no events, and were not the seat's own."""
        self._add(seq, [], None)

    def _add(self, seq: int, events: AddressedEvents, own_move: bytes | None) -> None:
        self._seq = seq
        if not (events or own_move or (self._steps and self._steps[0] <= seq - LOG_LENGTH)):
            return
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


def render_board(
    site: Site,
    update: Update,
    picture: dict[str, Any],
    log: Sequence[Any],
    root: str,
    *,
    screen: bool = False,
) -> Markup:
    return Markup("".join(board_parts(site, update, picture, log, root, screen=screen)))


@watchdog.entry
def board_parts(
    site: Site,
    update: Update,
    picture: dict[str, Any],
    log: Sequence[Any],
    root: str,
    own_move: bytes | None = None,
    *,
    screen: bool = False,
) -> list[str]:
    table = update.table
    if table.game is None or table.match is None or table.status == "parked":
        return []
    if picture["seat"] is None and not Viewer.of(table, None).may_watch:
        return []  # A host with no seat has no view to draw.
    events, action = update.events_for(picture["seat"]), f"{root}/matches/{table.id}"
    move = msgspec.json.decode(own_move) if own_move else None
    try:
        return site.boards.parts(
            table.game, picture, events, log, root=root, action=action, own_move=move, screen=screen
        )
    except BaseException as error:  # A template may loop, too.
        raise update.fault(error, picture["seat"]) from None


def render_table(
    frame: Frame, update: Update, picture: dict[str, Any], viewer: Viewer, recent: Recent
) -> dict[str, Any]:
    """Gives the `html` as a list of parts. It is the same for two viewers with one `likeness`."""
    table, seat, former = update.table, viewer.seat, viewer.former
    mine = table.seats.get(seat) if seat is not None else None
    own_move = recent.own_move if mine else None
    board = board_parts(frame.site, update, picture, recent.log(seat), frame.root, own_move)
    name = look_up(table.game.title) if table.game else table.game_name
    is_my_turn = table.terms.seats > 1 and is_asked(picture["waiting"])
    sign = f"● {look_up('Your turn')} · " if is_my_turn else ""
    # A page asks for its player's chips whenever this changes.
    chips = [mine.stake, mine.payout] if mine else former and [0, former.chips, former.seat]
    html = frame.round(board, update, picture, viewer)
    title = f"{sign}{name} · {frame.site.settings.site_name}"
    return {"html": html, "title": title, "chips": chips}
