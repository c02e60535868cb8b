"""The frame round a board: who sits where, and what can be done next."""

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
_BOARD = Markup("<!--board-->")
"""It keeps the board's place. No name can pass for it, since names are escaped."""
_ONLY_FOR_THE_BOARD = ("view", "legal", "choices", "now", "seq")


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
        table, open_channels = update.table, _channels(update, viewer)
        inputs = {
            "match": _as_the_frame_reads(picture, table, viewer),
            "channels": open_channels,
            "has_board": bool(board),
            "hosts_moves": "",
        }
        if table.game and "host_moves" in picture:
            here = f"{self.root}/matches/{table.id}"
            inputs["hosts_moves"] = self.site.boards.render_hosts_moves(table.game, picture, here)
        setting = table.status, table.seats, table.terms, table.game, viewer
        if setting != self._setting:
            self._setting, self._part = setting, new_part()
            html = self._drawn(table, viewer, inputs)
        elif inputs["hosts_moves"] or "clock" in picture or "time_bank" in picture:
            html = self._drawn(table, viewer, inputs)  # These differ at every step.
        elif (known := memory[key := key_of(self._part, as_json(inputs))]) is None:
            memory.keep(key, html := self._drawn(table, viewer, inputs))
        else:
            html = known
        if not board:
            return [html]
        before, _, after = html.rpartition(_BOARD)
        return [before, *board, after]

    def _drawn(self, table: Table, viewer: Viewer, inputs: dict[str, Any]) -> str:
        if table.status == "playing":
            # The templates are given nothing that is not in the key, so they cannot go stale.
            table = replace(table, match=None, revision=0, seq=0, active_at=0, due_at=None)
        waiting, awaited = inputs["match"]["waiting"], dict[int, Any]()
        for request in waiting:
            awaited.setdefault(request["seat"], request)
        return self.site.templates.get_template("table_live.html").render(
            inputs,
            root=self.root,
            site=self.site,
            table=table,
            mine=None if viewer.seat is None else table.seats.get(viewer.seat),
            my_turn=is_asked(waiting),
            awaited=awaited,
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


def _as_the_frame_reads(picture: dict[str, Any], table: Table, viewer: Viewer) -> dict[str, Any]:
    """Gives a picture less what changes at every step, and less the crowd at a large table."""
    match = picture.copy()
    for name in _ONLY_FOR_THE_BOARD:
        del match[name]
    if picture["can_undo"]:
        match["seq"] = picture["seq"]
    if table.is_large and table.status == "playing" and not viewer.is_host:
        for name in ("players", "waiting"):
            match[name] = [each for each in picture[name] if each["seat"] == viewer.seat]
    return match


def _for_the_host(table: Table) -> dict[str, Any]:
    return {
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


def _while_waiting(table: Table) -> dict[str, Any]:
    places = rematches.Kept.of(table).places
    return {
        "asked": [place.name for holder, place in places.items() if table.seat_of(holder) is None],
        "offers_bot_at": to_datetime(table.created_at + _WAIT_FOR_PEOPLE).isoformat(
            timespec="milliseconds"
        ),
    }
