"""Draws a table for one visitor: who sits where, the board, and what can be done next."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from parlour.bots import BOT_NAMES
from parlour.hall import history
from parlour.hall.errors import rules_failed
from parlour.hall.hall import Hall
from parlour.hall.updates import Told, Update
from parlour.web.site import Site

LOG_LENGTH = 100
_LOG_STEPS = 40


async def recent_events(hall: Hall, now: Update) -> Told:
    last = now.table.seq
    events, _ = await history.events_between(
        hall.database, now.table.id, max(last - _LOG_STEPS, 0), last
    )
    return events[-LOG_LENGTH:]


def render_board(
    site: Site, update: Update, picture: dict[str, Any], log: Sequence[Any], root: str
) -> Markup:
    table = update.table
    if table.game is None or table.match is None or table.status == "parked":
        return Markup()
    events, action = update.events_for(picture["seat"]), f"{root}/matches/{table.id}"
    try:
        return site.boards.render(table.game, picture, events, log, root=root, action=action)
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
        board=render_board(site, update, picture, log, root),
        here=f"{root}/matches/{table.id}",
        link=f"{base_url}/matches/{table.id}",
        bots=BOT_NAMES,
    )
    sign = "● Your turn · " if my_turn and table.terms.seats > 1 else ""
    chips = [mine.stake, mine.payout] if mine else None
    return {"html": html, "title": f"{sign}{name} · Parlour", "chips": chips}
