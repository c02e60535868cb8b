"""Making, finding, joining and leaving tables."""

from typing import Any, cast

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from parlour.hall.errors import Refused
from parlour.hall.lobby import NewTable
from parlour.hall.lobby.pairing import QuickMatch
from parlour.hall.tables.updates import Update
from parlour.hall.tables.viewer import Viewer
from parlour.store.matches import Status
from parlour.web.api.paging import Limit, cursor_after, read_cursor
from parlour.web.api.schemas import (
    NO_KEY,
    OPTIONAL_TOKEN,
    PROBLEMS,
    TOKEN,
    Keyed,
    Match,
    match_reply,
    picture_for,
)
from parlour.web.site.page_request import PageRequest
from parlour.web.transport import bodies

_STATUSES = ("open", "playing", "done", "parked")


class MatchPage(Struct):
    matches: list[Match]
    next: str | None


class NewBot(Keyed, frozen=True):
    bot: str
    taken: int | None = None


@post("", security=TOKEN, responses=PROBLEMS, summary="Make a match")
async def create(request: PageRequest, data: JSONBody[NewTable]) -> Response[Match]:
    """You are its host and take seat 0, unless `seated` is false. It starts when it is full.

    `clock` is seconds a turn.
    """
    player = await request.player()
    return match_reply(request, await request.hall.lobby.create(player, data), player.id, 201)


@post("/quick", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Play now")
async def quick(request: PageRequest, data: JSONBody[QuickMatch]) -> Response[Match]:
    """Seats you with whoever is waiting for the same, or else opens a table."""
    player = await request.player()
    return match_reply(request, await request.hall.pairing.seat(player, data), player.id)


@get("", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="List matches")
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
            cast(Status, status or "open"), game or None, before, limit + 1
        )
    else:
        holder = (await request.player()).id
        found = await listing.of_player(holder, status or None, game or None, before, limit + 1)
    made = (_picture(request, update, holder) for update in found[:limit])
    pictures = [each for each in await request.hall.slow_lane.gather(made) if each]
    return MatchPage(pictures, cursor_after(found[limit - 1]) if len(found) > limit else None)


def _picture(request: PageRequest, update: Update, holder: str | None) -> Any:
    try:
        return picture_for(request, update, Viewer.of(update.table, holder))
    except Refused:
        return None  # It is closed to spectators, or its rules are at fault: the rest still list.


@post("/{id:str}/join", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Take a seat")
async def join(
    request: PageRequest, id: FromPath[str], data: JSONBody[Keyed] = NO_KEY
) -> Response[Match]:
    """Joining again changes nothing."""
    player = await request.player()
    return match_reply(request, await request.hall.lobby.join(id, player, data.key), player.id)


@post("/{id:str}/bots", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Seat a bot")
async def add_bot(
    request: PageRequest, id: FromPath[str], data: JSONBody[NewBot]
) -> Response[Match]:
    """Fills one free seat at your open table with one of the game's `bots`.

    With `taken`, it does so only while that many seats are taken, so it is safe to repeat.
    """
    player = await request.player()
    added = await request.hall.lobby.add_bot(id, player.id, data.bot, data.taken, data.key)
    return match_reply(request, added, player.id)


@post("/{id:str}/leave", status_code=204, security=TOKEN, responses=PROBLEMS, summary="Leave")
async def leave(request: PageRequest, id: FromPath[str], data: JSONBody[Keyed] = NO_KEY) -> None:
    """Before the start, your stake comes back. In play, only where the game lets seats leave.

    When a host with no seat leaves, the table closes.
    """
    await request.hall.leave(id, (await request.player()).id, data.key)


@post("/{id:str}/resign", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Resign")
async def resign(
    request: PageRequest, id: FromPath[str], data: JSONBody[Keyed] = NO_KEY
) -> Response[Match]:
    """Where other people play on, a bot takes your seat. Otherwise the match ends."""
    player = await request.player()
    return match_reply(request, await request.hall.resign(id, player.id, data.key), player.id)


@post("/{id:str}/claim", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Claim a win")
async def claim(
    request: PageRequest, id: FromPath[str], data: JSONBody[Keyed] = NO_KEY
) -> Response[Match]:
    """Ends the match, once every other person has resigned or been absent for two minutes."""
    player = await request.player()
    return match_reply(request, await request.hall.claim(id, player.id, data.key), player.id)


@post("/{id:str}/rematch", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Rematch")
async def rematch(
    request: PageRequest, id: FromPath[str], data: JSONBody[Keyed] = NO_KEY
) -> Response[Match]:
    """Gives the new match. The first to ask makes it, and the others join it by asking."""
    player = await request.player()
    return match_reply(request, await request.hall.rematches.ask(id, player, data.key), player.id)


_HANDLERS = [create, quick, find, join, add_bot, leave, resign, claim, rematch]
ROUTES = [Router("/api/matches", route_handlers=_HANDLERS, tags=["Tables"])]
