"""The front page, and the page on which a table is set up."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath
from msgspec.structs import replace

from parlour.bots import BOT_NAMES
from parlour.fields import Field, fields_of, read_fields
from parlour.hall.lobby import NewTable
from parlour.hall.settings import Settings
from parlour.web.forms import options_in
from parlour.web.page_request import PageRequest, new_form_key

_SHOWN = 12


@get("/")
async def front(request: PageRequest) -> Response[str]:
    site, listing, holder = request.site, request.hall.listing, await request.holder()
    most = site.settings.unfinished_matches
    mine = await listing.of_player(holder, "unfinished", None, None, most) if holder else []
    public = [
        table
        for table in [*await listing.joinable(), *await listing.in_play(None, _SHOWN)]
        if table.seat_of(holder) is None
    ]
    pages = {game.name: f"/games/{game.name}" for game in site.hall.games.values() if game.listed}
    pages |= {each.name: each.home for each in site.extensions if each.home}
    games = [(site.hall.games[name], path, _cover(request, name)) for name, path in pages.items()]
    return await request.page(
        "front.html",
        games=sorted(games, key=lambda card: (not card[0].listed, card[0].stake is None)),
        mine=[update.table for update in mine],
        open_tables=[table for table in public if table.status == "open" and table.game],
        to_watch=[t for t in public if t.status == "playing" and t.game and t.game.spectators],
        key=new_form_key(),
        panels=[await each.panel(request) for each in site.extensions if each.panel],
    )


def _cover(request: PageRequest, name: str) -> str | None:
    for each in request.site.extensions:
        if each.home and each.name == name and (each.folder / "static/cover.svg").is_file():
            return f"{request.root}/static/{each.name}/cover.svg"
    return request.site.boards.assets(request.hall.games[name], request.root).get("cover")


@post("/enter")
async def enter(request: PageRequest) -> Response[Any]:
    await request.player_or_guest(await request.fields())
    return request.go_to("/")


@get("/games/{game:str}")
async def set_up(request: PageRequest, game: FromPath[str]) -> Response[str]:
    site, found = request.site, request.hall.lobby.game_named(game)
    last_time = read_fields(found.options, request.query_params.multi_items())
    fields = [_starting_at(each, last_time.get(each.name)) for each in fields_of(found.options)]
    player = await request.visitor()
    purse = player.chips if player else site.settings.starting_chips
    options = [
        _within_limits(field, site.settings, purse)
        if field.name == "bet" and found.stake
        else field
        for field in fields
        if field.name != "clock" or field.kind not in ("integer", "number")
    ]
    context = {"settings": site.settings, "fields": {field.name: field for field in options}}
    return await request.page(
        "game.html",
        game=found,
        options=options,
        own_options=site.boards.render_beside(found, "options.html", **context),
        rules=site.boards.render_beside(found, "rules.html", **context),
        assets=site.boards.assets(found, request.root),
        bots=BOT_NAMES,
        last_time=request.query_params,
        key=new_form_key(),
    )


def _starting_at(field: Field, value: object) -> Field:
    fits = {
        "choice": value in field.choices,
        "integer": type(value) is int,
        "flag": type(value) is bool,
    }
    return replace(field, default=value) if fits.get(field.kind) and not field.many else field


def _within_limits(bet: Field, settings: Settings, purse: int) -> Field:
    """It starts at a bet that the player can afford, if there is one."""
    least, most = settings.min_bet, settings.max_bet
    hint = f"{least:,} to {most:,} chips"
    default = max(min(bet.default or 50, most, purse), least)
    return replace(bet, least=least, most=most, hint=hint, default=default)


@post("/games/{game:str}")
async def create(request: PageRequest, game: FromPath[str]) -> Response[Any]:
    form, found = await request.fields(), request.hall.lobby.game_named(game)
    seats = found.read_seats(None) if (given := form.integer("_seats")) is None else given
    bot = form.get("_bot")
    asked = NewTable(
        game,
        seats,
        options_in(form, found),
        [bot] * (min(seats, found.seats[-1]) - 1) if bot else [],
        form.get("_key") or None,
        private=not form.get("_listed"),
        clock=form.integer("_clock"),
    )
    update = await request.hall.lobby.create(await request.player_or_guest(form), asked)
    return request.go_to(f"/matches/{update.table.id}")


ROUTES = [Router("", route_handlers=[front, enter, set_up, create], include_in_schema=False)]
