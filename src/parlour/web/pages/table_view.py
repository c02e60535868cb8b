"""Draws a table for one visitor: who sits where, the board, and what can be done next."""

from collections.abc import Sequence
from typing import Any

import msgspec
from markupsafe import Markup

from parlour.bots import BOT_NAMES
from parlour.hall import history
from parlour.hall.errors import rules_failed
from parlour.hall.hall import Hall
from parlour.hall.tables.table import Table
from parlour.hall.tables.updates import AddressedEvents, Update
from parlour.store import matches
from parlour.web.site import Site

LOG_LENGTH = 100
_LOG_STEPS = 40


async def recent_events(hall: Hall, now: Update) -> AddressedEvents:
    last = now.table.seq
    events, _ = await history.events_between(
        hall.database, now.table.id, max(last - _LOG_STEPS, 0), last
    )
    return events[-LOG_LENGTH:]


def recalls_moves(table: Table, seat: int | None) -> bool:
    """Whether the page tells this visitor their own last move, as a generated board does."""
    return seat is not None and table.game is not None and table.game.board is None


async def last_move_of(hall: Hall, table: Table, seat: int | None) -> bytes | None:
    """The JSON of the seat's latest move, if that is recent. It may be a secret from others."""
    if not recalls_moves(table, seat):
        return None
    query = matches.entries_after(table.id, max(table.seq - _LOG_STEPS, 0), _LOG_STEPS)
    entries = reversed(await hall.database.read(query))
    return next((x.body for x in entries if x.kind == "move" and x.seat == seat), None)


def render_board(
    site: Site,
    update: Update,
    picture: dict[str, Any],
    log: Sequence[Any],
    root: str,
    own_move: bytes | None = None,
) -> Markup:
    table = update.table
    if table.game is None or table.match is None or table.status == "parked":
        return Markup()
    events, action = update.events_for(picture["seat"]), f"{root}/matches/{table.id}"
    move = msgspec.json.decode(own_move) if own_move else None
    try:
        return site.boards.render(
            table.game, picture, events, log, root=root, action=action, own_move=move
        )
    except Exception as error:
        raise rules_failed(f"the board of {table.game_name}", error) from None


def render_table(
    site: Site,
    update: Update,
    picture: dict[str, Any],
    known: bool,
    log: Sequence[Any],
    root: str,
    base_url: str,
    own_move: bytes | None = None,
) -> dict[str, Any]:
    """`known` says whether the visitor is a player here, seated or not."""
    table, seat = update.table, picture["seat"]
    mine = table.seats.get(seat) if seat is not None else None
    my_turn = any("name" in request for request in picture["waiting"])
    name = table.game.title if table.game else table.game_name
    html = site.templates.get_template("table_live.html").render(
        root=root,
        site=site,
        table=table,
        match=picture,
        mine=mine,
        my_turn=my_turn,
        known=known,
        board=render_board(site, update, picture, log, root, own_move),
        here=f"{root}/matches/{table.id}",
        link=f"{base_url}/matches/{table.id}",
        bots=BOT_NAMES,
    )
    sign = "● Your turn · " if my_turn and table.terms.seats > 1 else ""
    chips = [mine.stake, mine.payout] if mine else None
    return {"html": html, "title": f"{sign}{name} · Parlour", "chips": chips}
