"""The frame round a board: who sits where, and what can be done next."""

from datetime import datetime
from typing import Any

from markupsafe import Markup
from msgspec.structs import replace

from parlour.engine import as_json
from parlour.hall.features import rematches
from parlour.hall.features.hosting import why_nobody_can_be_removed
from parlour.hall.realtime import channels
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import SECOND, to_datetime
from parlour.web.drawing.memory import key_of, memory, new_part
from parlour.web.site.shared import Site

_WAIT_FOR_PEOPLE = 15 * SECOND
"""After this, a quick match offers a bot."""
_BOARD, _DEADLINE = Markup("<!--board-->"), Markup("<!--deadline-->")
"""They keep places for what is new at each step. No name can pass for one, as names are escaped."""
_ONLY_FOR_THE_BOARD = ("view", "legal", "choices", "now", "seq", "waiting")


class Frame:
    """A `Frame` draws what surrounds the board on one page.

    Most steps leave it alone, or bring back one that it has had before. So in play it is a part,
    which is remembered until the table's seats or terms change, and is shared with no other page.
    """

    def __init__(self, site: Site, root: str, base_url: str) -> None:
        self.site, self.root, self.base_url = site, root, base_url
        self._setting: tuple[object, ...] = ()
        self._part = new_part()
        """It stands for the setting in the keys of this frame's drawings."""

    def round(
        self, board: list[str], update: Update, picture: dict[str, Any], viewer: Viewer
    ) -> list[str]:
        """Gives the parts of the whole table, with those of the board among them."""
        table = update.table
        inputs = _read_from(picture, table, viewer)
        inputs |= {"channels": _channels(update, viewer), "has_board": bool(board)}
        if table.game and "host_moves" in picture:
            here = f"{self.root}/matches/{table.id}"
            inputs["hosts_moves"] = self.site.boards.render_hosts_moves(table.game, picture, here)
        setting = table.status, table.seats, table.terms, table.game, viewer
        if setting != self._setting:
            self._setting, self._part = setting, new_part()
            html = self._drawn(table, viewer, inputs)
        elif "hosts_moves" in inputs or table.turns is not None:
            html = self._drawn(table, viewer, inputs)  # These differ at every step.
        elif (known := memory[key := key_of(self._part, as_json(inputs))]) is None:
            memory.keep(key, html := self._drawn(table, viewer, inputs))
        else:
            html = known
        if not board:
            return [html]
        before, _, after = html.rpartition(_BOARD)
        before, _, rest_of_tag = before.rpartition(_DEADLINE)
        return [before, _own_deadline(picture) + rest_of_tag, *board, after]

    def _drawn(self, table: Table, viewer: Viewer, inputs: dict[str, Any]) -> str:
        if table.status == "playing":
            # The templates are given nothing that is not in the key, so they cannot go stale.
            table = replace(table, match=None, revision=0, seq=0, active_at=0, due_at=None)
        return self.site.templates.get_template("table_live.html").render(
            inputs,
            root=self.root,
            site=self.site,
            table=table,
            mine=None if viewer.seat is None else table.seats.get(viewer.seat),
            deadline=_DEADLINE,
            board=_BOARD,
            here=f"{self.root}/matches/{table.id}",
            link=f"{self.base_url}/matches/{table.id}",
            bots=self.site.hall.roster.offered(table.game) if table.game else {},
            join_at=join_address(self.base_url),
            viewer=viewer,
            **(_for_the_host(table) if viewer.is_host else {}),
            **(_while_waiting(table) if table.status == "open" else {}),
        )


def is_asked(waiting: list[dict[str, Any]]) -> bool:
    """Whether the seat whose picture has this `waiting` is asked for a move."""
    return any("name" in request for request in waiting)


def join_address(base_url: str) -> str:
    """Where a room code is typed, as someone would read it out."""
    return f"{base_url.rpartition('://')[2]}/join"


def _read_from(picture: dict[str, Any], table: Table, viewer: Viewer) -> dict[str, Any]:
    """Takes from a picture what the frame needs. It leaves what changes at every step."""
    match, waiting, is_timed = picture.copy(), picture["waiting"], table.turns is not None
    for name in _ONLY_FOR_THE_BOARD:
        del match[name]
    if picture["can_undo"]:
        match["seq"] = picture["seq"]
    if table.is_large and table.status == "playing" and not viewer.is_host:
        # Such a page names nobody else.
        players = picture["players"] if is_timed else ()
        match["players"] = [each for each in players if each["seat"] == viewer.seat]
        waiting = [each for each in waiting if each["seat"] == viewer.seat]
    awaited: dict[int, datetime | None] = {}
    for request in waiting:
        awaited.setdefault(request["seat"], request["deadline"] if is_timed else None)
    return {"match": match, "awaited": awaited, "my_turn": is_asked(waiting)}


def _own_deadline(picture: dict[str, Any]) -> str:
    """Gives the board's attribute that says when the seat's time runs out, if it does."""
    own = [x["deadline"] for x in picture["waiting"] if x["seat"] == picture["seat"]]
    first = min(filter(None, own), default=None)
    return f' data-deadline="{first.isoformat(timespec="milliseconds")}"' if first else ""


def _for_the_host(table: Table) -> dict[str, Any]:
    terms = table.terms
    return {
        "may_remove": not why_nobody_can_be_removed(table),
        "is_a_new_host": (terms.first_host or terms.made_by) not in (None, terms.maker),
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


def _while_waiting(table: Table) -> dict[str, Any]:
    return {
        "asked": rematches.still_asked(table),
        "offers_bot_at": to_datetime(table.created_at + _WAIT_FOR_PEOPLE).isoformat(
            timespec="milliseconds"
        ),
    }
