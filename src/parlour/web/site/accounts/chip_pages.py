"""The statement, the history, the leaderboard, and the front page's offer of a top-up."""

from datetime import UTC, datetime, timedelta
from math import ceil
from typing import Any

from litestar import Response, Router, get, post
from litestar.exceptions import NotFoundException
from litestar.params import FromQuery
from markupsafe import Markup

from parlour.engine import READER
from parlour.hall.accounts import economy, standings
from parlour.hall.errors import Refused
from parlour.store.players import Player
from parlour.web.api.paging import read_cursor
from parlour.web.site.accounts.chart import chart_of, chart_of_rating
from parlour.web.site.page_request import PageRequest
from parlour.web.site.returning import sign_in_path

_PAGE = 30


async def panel(request: PageRequest) -> Markup:
    player = await request.visitor()
    offer = await _offer(request, player) if player and request.site.uses_chips else {}
    return Markup(request.render("accounts/panel.html", player=player, **offer))


async def _offer(request: PageRequest, player: Player) -> dict[str, Any]:
    offer = await economy.top_up_offer(request.hall, player)
    wait = offer.next_at and ceil((offer.next_at - datetime.now(UTC)) / timedelta(hours=1))
    return {"offer": offer, "hours": wait}


def _titles(request: PageRequest) -> dict[str, str]:
    reader, games = READER.get(), request.hall.games
    return {name: reader.within(name).look_up(game.title) for name, game in games.items()}


def _require_page(request: PageRequest, path: str) -> None:
    if not request.site.has_page(path):
        raise NotFoundException


@post("/chips/top-up")
async def top_up(request: PageRequest) -> Response[Any]:
    player = await request.player()
    try:
        await economy.top_up(request.hall, player, (await request.fields()).key)
    except Refused as refusal:
        # After a double click, or in an old tab, the front page shows how things stand.
        if refusal.code not in ("not_run_out", "topped_up_today"):
            raise
    return request.go_to("/")


@get("/chips")
async def statement(request: PageRequest, cursor: FromQuery[str] = "") -> Response[Any]:
    _require_page(request, "/chips")
    if (player := await request.visitor()) is None:
        return request.go_to(sign_in_path(request))
    found = await economy.statement(request.hall, player, cursor, _PAGE)
    return await request.page(
        "accounts/statement.html",
        statement=found,
        chart=chart_of(found.movements),
        cursor=cursor,
        titles=_titles(request),
        **await _offer(request, player),
    )


@get("/history")
async def history(request: PageRequest, cursor: FromQuery[str] = "") -> Response[Any]:
    if (player := await request.visitor()) is None:
        return request.go_to(sign_in_path(request))
    found = await economy.history(request.hall, player, read_cursor(cursor), _PAGE)
    ratings = [] if cursor else await standings.own_ratings(request.hall, player)
    return await request.page(
        "accounts/history.html",
        history=found,
        ratings=[(own, chart_of_rating(own)) for own in ratings],
        rated=request.site.rated_games,
        cursor=cursor,
        titles=_titles(request),
    )


@get("/leaderboard")
async def leaderboard(request: PageRequest, game: FromQuery[str] = "") -> Response[str]:
    _require_page(request, "/leaderboard")
    hall, player = request.hall, await request.visitor()
    if not (game or request.site.uses_chips):
        game = next(iter(request.site.rated_games))
    found = hall.lobby.game_named(game) if game else None
    return await request.page(
        "accounts/leaderboard.html",
        board=await standings.leaderboard(hall, game, player, _PAGE)
        if found
        else await economy.leaderboard(hall, player, _PAGE),
        game=found,
        rated=request.site.rated_games,
        lowest=economy.LOWEST_RANK,
    )


_HANDLERS = [top_up, statement, history, leaderboard]
ROUTES = [Router("", route_handlers=_HANDLERS, include_in_schema=False)]
