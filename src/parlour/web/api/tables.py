"""Making tables, and finding them."""

from typing import Any, cast

from litestar import Router, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from parlour.hall.errors import Refused
from parlour.hall.features import ShownMatch
from parlour.hall.lobby import NewTable
from parlour.hall.lobby.pairing import QuickMatch
from parlour.hall.meter.visits import in_slices
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store.matches import MatchStatus
from parlour.web.api.paging import Limit, cursor_after, read_cursor
from parlour.web.api.schemas import (
    OPTIONAL_TOKEN,
    PROBLEMS,
    TOKEN,
    MatchReply,
    match_reply,
    picture_for,
)
from parlour.web.site.page_request import PageRequest
from parlour.web.transport import bodies

_STATUSES = ("open", "playing", "done", "parked")


class MatchPage(Struct):
    matches: list[ShownMatch]
    next: str | None


@post("/matches", security=TOKEN, responses=PROBLEMS, summary="Make a match")
async def create(request: PageRequest, data: JSONBody[NewTable]) -> MatchReply:
    """You are its host and take seat 0, unless `seated` is false. It starts when it is full.

    `clock` is seconds a turn.
    """
    player = await request.player()
    return match_reply(request, await request.hall.create(player, data), player.id, 201)


@post("/matches/quick", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Play now")
async def quick(request: PageRequest, data: JSONBody[QuickMatch]) -> MatchReply:
    """Seats you with whoever is waiting for the same, or else opens a table."""
    player = await request.player()
    return match_reply(request, await request.hall.pairing.seat(player, data), player.id)


@get("/matches", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="List matches")
async def find(
    request: PageRequest,
    status: FromQuery[str] = "",
    game: FromQuery[str] = "",
    mine: FromQuery[str] = "",
    cursor: FromQuery[str] = "",
    limit: Limit = 50,
) -> MatchPage:
    """Open tables, or with `mine=true` your own, newest first. Pass `next` back as `cursor`."""
    if status not in ("", *_STATUSES):
        raise bodies.malformed(f"A status is one of {', '.join(_STATUSES)}.")
    if not game.isprintable():
        raise bodies.malformed("That is not a game's name.")
    listing, before = request.hall.listing, read_cursor(cursor)
    if mine.lower() in ("", "0", "false", "no"):
        holder = await request.holder()
        found = await listing.listed(
            cast(MatchStatus, status or "open"), game or None, before, limit + 1
        )
    else:
        holder = (await request.player()).id
        found = await listing.of_player(holder, status or None, game or None, before, limit + 1)
    made = (_picture(request, update, holder) for update in found[:limit])
    pictures = [each async for each in in_slices(made) if each]
    return MatchPage(pictures, cursor_after(found[limit - 1]) if len(found) > limit else None)


def _picture(request: PageRequest, update: Update, holder: str | None) -> Any:
    try:
        return picture_for(request, update, Viewer.of(update.table, holder))
    except Refused:
        return None  # It is closed to spectators, or its rules are at fault: the rest still list.


@get(
    "/codes/{code:str}",
    security=OPTIONAL_TOKEN,
    responses=PROBLEMS,
    summary="Find a match by its code",
)
async def by_code(request: PageRequest, code: FromPath[str]) -> MatchReply:
    """It gives the room's latest table. Wrong guesses are rate limited."""
    holder = await request.holder()
    return match_reply(request, await request.table_with(code), holder)


ROUTES = [Router("/api", route_handlers=[create, quick, find, by_code], tags=["Tables"])]
