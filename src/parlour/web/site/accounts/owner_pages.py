"""The owners' pages: finding, renaming and barring players, and closing tables."""

import re
from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from parlour.engine import Text
from parlour.hall.accounts import directory
from parlour.hall.accounts.owners import is_owner
from parlour.hall.errors import Conflict, NotFound, Refused
from parlour.hall.loading import table_from
from parlour.hall.names import LONGEST_NAME, clean_name
from parlour.hall.table.table import Table
from parlour.store import economy, matches, players
from parlour.store.matches import Stored
from parlour.store.players import Player
from parlour.web.site.accounts.callers import only_owners
from parlour.web.site.accounts.forms import form_page
from parlour.web.site.accounts.upkeep import sweeper_of
from parlour.web.site.page_request import PageRequest
from parlour.web.site.returning import sign_in_path

_PAGE = 20
_DONE = {
    "rename": Text("The new name is in use everywhere."),
    "bar": Text("This player is barred, and has left their tables."),
    "unbar": Text("This player can play again."),
    "close": Text("The table is closed, and any stakes have gone back."),
}


def _tables(request: PageRequest, found: dict[str, Stored]) -> list[Table]:
    return [table_from(each, request.hall.games) for each in found.values()]


@get("/owner")
async def overview(
    request: PageRequest,
    search: FromQuery[str] = "",
    table: FromQuery[str] = "",
    done: FromQuery[str] = "",
) -> Response[Any]:
    if await request.visitor() is None:
        return request.go_to(sign_in_path(request))
    await only_owners(request)
    database, refusal, search = request.hall.database, None, search.strip()[:100]
    if table.strip():
        try:
            return request.go_to(f"/owner/tables/{await _match_id(request, table.strip())}")
        except NotFound:
            refusal = NotFound("no_such_match", "No table has that link or room code.")
    newest = economy.newest_matches(["open", "playing", "parked"], _PAGE, saves=False)
    return await form_page(
        request,
        "owner.html",
        refusal,
        search=search,
        found=await directory.search(database, search, _PAGE) if search else [],
        barred=await database.read(players.barred(10 * _PAGE)),
        tables=_tables(request, await database.read(newest)),
        done=_DONE.get(done),
    )


async def _match_id(request: PageRequest, text: str) -> str:
    """Takes a table's link, its id or its room's code."""
    id = re.split("[/?#]", text.rpartition("/matches/")[2])[0]
    if (
        id.isascii()
        and id.isalnum()
        and await request.hall.database.read(matches.load_matches([id], saves=False))
    ):
        return id
    return await request.hall.codes.match_id(text)


async def _player(request: PageRequest, id: str) -> tuple[Player, bool]:
    """Gives a player to an owner, and whether they are barred."""
    await only_owners(request)
    read = request.hall.database.read
    player = await read(players.player_by_id(id)) if id.isascii() and id.isalnum() else None
    if player is None or (why := await read(players.why_shut_out(id))) == "erased":
        raise NotFound("no_such_player", "There is no such player.")
    return player, why == "barred"


async def _player_page(
    request: PageRequest, id: str, refusal: Refused | None = None, **context: Any
) -> Response[str]:
    (someone, is_barred), database = await _player(request, id), request.hall.database
    found = await database.read(matches.matches_of(id, "unfinished", None, None, _PAGE))
    found |= await database.read(matches.hosted_by(id, "unfinished", None, None, _PAGE))
    return await form_page(
        request,
        "owner_player.html",
        refusal,
        someone=someone,
        is_barred=is_barred,
        is_owner=await is_owner(database, someone),
        tables=_tables(request, found),
        longest_name=LONGEST_NAME,
        **context,
    )


@get("/owner/players/{id:str}")
async def one_player(
    request: PageRequest, id: FromPath[str], done: FromQuery[str] = ""
) -> Response[str]:
    return await _player_page(request, id, done=_DONE.get(done))


@post("/owner/players/{id:str}")
async def change_player(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    """A form without `sure` is answered with the question."""
    await _player(request, id)
    form, sweeper = await request.fields(), sweeper_of(request.site)
    action = form.get("action")
    try:
        if action not in ("rename", "bar", "unbar"):
            raise Refused(422, "bad_request", "A player can be renamed, barred or let back.")
        name = clean_name(form.get("name")) if action == "rename" else ""
        if not form.get("sure"):
            return await _player_page(request, id, asking=action, name=name)
        await (sweeper.rename(id, name) if name else sweeper.bar(id, action == "bar"))
    except Refused as refusal:
        return await _player_page(request, id, refusal)
    return request.go_to(f"/owner/players/{id}?done={action}")


@get("/owner/tables/{id:str}")
async def one_table(request: PageRequest, id: FromPath[str]) -> Response[str]:
    await only_owners(request)
    return await request.page(
        "accounts/owner_table.html", table=(await request.hall.look(id)).table
    )


@post("/owner/tables/{id:str}")
async def close_table(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    await only_owners(request)
    try:
        await request.hall.void(id)
    except Conflict:  # It has ended meanwhile, which its page says.
        return request.go_to(f"/owner/tables/{id}")
    return request.go_to("/owner?done=close")


_HANDLERS = [overview, one_player, change_player, one_table, close_table]
ROUTES = [Router("", route_handlers=_HANDLERS, include_in_schema=False)]
