"""The lobby: its lists of tables, which pages ask for again and again, and "Play now"."""

import asyncio
from time import monotonic
from typing import Any

from litestar import MediaType, Response, Router, get, post
from litestar.params import FromPath, FromQuery
from markupsafe import Markup
from msgspec import Struct

from parlour.engine import READER, Game
from parlour.fields import fields_of
from parlour.hall.errors import Refused
from parlour.hall.features.seating import can_be_joined
from parlour.hall.lobby import NewTable
from parlour.hall.lobby.pairing import QuickMatch
from parlour.hall.lobby.terms import terms_for
from parlour.hall.meter.visits import in_slices, start_unmetered
from parlour.hall.settings import Settings
from parlour.hall.table.table import Table
from parlour.hall.table.terms import Terms
from parlour.hall.table.viewer import Viewer
from parlour.store.matches import PageCursor
from parlour.web.api.paging import read_cursor
from parlour.web.site.page_request import PageRequest, new_form_key
from parlour.web.site.pages.coming_back import is_turn_of

_PAGE = 30
_ON_THE_FRONT = 5
_READ_FOR_THE_FRONT = 30
"""More than are shown, since some may be locked, or the visitor's own."""
_KEPT_SECONDS = 1
USUAL_BET = 50


class _Public(Struct):
    """The part of the lobby that is the same for everyone."""

    joinable: list[Table]
    in_play: list[Table]
    next: str | None
    rows: dict[tuple[str, int, str], Markup] = {}
    """Those drawn so far, by the site's root, the reader and the table's id."""


async def _read_public(request: PageRequest, before: PageCursor | None, whole: bool) -> _Public:
    listing = request.hall.listing
    joinable = await (listing.joinable() if whole else listing.joinable(most=_READ_FOR_THE_FRONT))
    found, offered = await listing.in_play(before, _PAGE + 1), {each.id for each in joinable}
    last = found[_PAGE - 1] if len(found) > _PAGE else None
    in_play = [x for x in found[:_PAGE] if Viewer.of(x, None).may_watch and x.id not in offered]
    return _Public(joinable, in_play, f"{last.created_at}-{last.id}" if last else None)


async def _recent_public(request: PageRequest, whole: bool) -> _Public:
    """Read at most once a second, however many pages ask."""
    parts, name = request.site.parts, "lobby" if whole else "front"
    until, reading = parts.get(name, (0, None))
    if reading is None or (reading.done() and monotonic() >= until):
        reading = start_unmetered(_read_public(request, None, whole))
        parts[name] = monotonic() + _KEPT_SECONDS, reading
    public: _Public = await asyncio.shield(reading)
    return public


async def draw_lists(
    request: PageRequest, *, whole: bool, cursor: str = "", is_a_poll: bool = False
) -> Markup:
    """The visitor's own matches, the tables that they can join, and those that they can watch."""
    holder, most = await request.holder(), request.site.settings.unfinished_matches
    before, listing = read_cursor(cursor), request.hall.listing
    public = await (
        _recent_public(request, whole) if is_a_poll else _read_public(request, before, whole)
    )
    own = await listing.of_player(holder, "unfinished", None, None, most) if holder else []
    mine = [(each.table, is_turn_of(each.table, holder)) for each in own if not before]

    def row(table: Table) -> Markup:
        key = request.root, READER.get().key, table.id
        if key not in public.rows:
            public.rows[key] = Markup(
                request.render("lobby/row.html", table=table, has_room=can_be_joined(table))
            )
        return public.rows[key]

    def is_anothers(table: Table) -> bool:
        return not Viewer.of(table, holder).is_at_the_table

    joinable = [each async for each in in_slices(public.joinable) if is_anothers(each)]
    in_play = [*filter(is_anothers, public.in_play)]
    shown = None if whole else _ON_THE_FRONT
    html = request.render(
        "lobby/lists.html",
        whole=whole,
        holder=holder,
        mine=sorted(mine, key=lambda pair: not pair[1]),
        joinable=[row(each) async for each in in_slices(joinable[:shown])],
        joinable_count=len(joinable),
        is_counted=len(public.joinable) < _READ_FOR_THE_FRONT,
        in_play=[*map(row, in_play[:shown])],
        has_more=public.next or len(in_play) > _ON_THE_FRONT,
        cursor=cursor,
        next=public.next,
    )
    return Markup(html)


@get("/lobby")
async def lobby(request: PageRequest, cursor: FromQuery[str] = "") -> Response[str]:
    lists = await draw_lists(request, whole=True, cursor=cursor)
    return await request.page("lobby/page.html", lists=lists, cursor=cursor)


@get("/lobby/lists")
async def lists(request: PageRequest, whole: FromQuery[str] = "") -> Response[str]:
    html = await draw_lists(request, whole=bool(whole), is_a_poll=True)
    return Response(str(html), media_type=MediaType.HTML)


def quick_terms(game: Game[Any], settings: Settings) -> Terms | None:
    """What "Play now" gives everyone alike.

    None if the game is solo, or needs a host or a choice made.
    """
    seats = next((count for count in game.seats if count > 1), None)
    if seats is None or not game.listed or game.hosted:
        return None
    options = {
        field.name: max(min(field.default or USUAL_BET, settings.max_bet), settings.min_bet)
        for field in fields_of(game.options)
        if field.name == "bet" and game.stake
    }
    try:
        return terms_for(game, NewTable(game.name, seats, options or None), settings)
    except Refused:
        return None


@get("/games/{game:str}/now")
async def before_playing(request: PageRequest, game: FromPath[str]) -> Response[Any]:
    found = request.hall.lobby.game_named(game)
    if (terms := quick_terms(found, request.site.settings)) is None:
        return request.go_to(f"/games/{game}")
    return await request.page("lobby/now.html", game=found, terms=terms, key=new_form_key())


@post("/games/{game:str}/now")
async def play_now(request: PageRequest, game: FromPath[str]) -> Response[Any]:
    form, found = await request.fields(), request.hall.lobby.game_named(game)
    if (terms := quick_terms(found, request.site.settings)) is None:
        return request.go_to(f"/games/{game}")
    asked = QuickMatch(game, terms.seats, terms.options, form.key)
    update = await request.hall.pairing.seat(await request.player_or_guest(form), asked)
    return request.go_to(f"/matches/{update.table.id}")


_HANDLERS = [lobby, lists, before_playing, play_now]
ROUTES = [Router("", route_handlers=_HANDLERS, include_in_schema=False)]
