"""The front page, and the page on which a table is set up."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath
from msgspec.structs import asdict, replace

from parlour.engine import Game, Text, say
from parlour.fields import Field, fields_of, read_fields
from parlour.hall.accounts.owners import is_owner
from parlour.hall.features import FEATURES
from parlour.hall.lobby import NewTable
from parlour.hall.settings import Settings
from parlour.hall.table.table import MOST_NAMED
from parlour.web.drawing.features import own_clock_of, read_clock
from parlour.web.site.forms import fields_in, options_in
from parlour.web.site.page_request import Form, PageRequest, new_form_key
from parlour.web.site.pages.lobby import USUAL_BET, draw_lists, quick_terms


@get("/")
async def front(request: PageRequest) -> Response[str]:
    site, offered = request.site, request.hall.offered
    homes = {name: each.home for name, each in site.plugins.items() if each.home}
    shared: dict[str, Any] = {
        "lists": await draw_lists(request, whole=False),
        "panels": [await each.panel(request) for each in site.plugins.values() if each.panel],
    }
    if game := site.sole_game:
        return await request.page(
            "one_game.html",
            home=homes.get(game.name),
            quick=quick_terms(game, site.settings),
            quick_key=new_form_key(),
            **(await _for_setting_up(request, game) if game.listed else {"game": game}),
            **shared,
        )
    quick = [(game, quick_terms(game, site.settings)) for game in offered.values()]
    pages = {game.name: f"/games/{game.name}" for game in offered.values() if game.listed} | homes
    games = [(offered[name], path, _cover(request, name)) for name, path in pages.items()]
    return await request.page(
        "front.html",
        games=sorted(games, key=lambda card: (not card[0].listed, card[0].stake is None)),
        quick=[(game, terms) for game, terms in quick if terms],
        key=new_form_key(),
        **shared,
    )


def _cover(request: PageRequest, name: str) -> str | None:
    plugin = request.site.plugins.get(name)
    if plugin and plugin.home and (request.site.folders[name] / "static/cover.svg").is_file():
        return f"{request.root}/static/{name}/cover.svg"
    return request.site.boards.assets(request.hall.games[name], request.root).get("cover")


@post("/enter")
async def enter(request: PageRequest) -> Response[Any]:
    await request.player_or_guest(await request.fields())
    return request.go_to("/")


@get("/games/{game:str}")
async def set_up(request: PageRequest, game: FromPath[str]) -> Response[str]:
    found = request.hall.lobby.game_named(game)
    return await request.page("game.html", **await _for_setting_up(request, found))


async def _for_setting_up(request: PageRequest, found: Game[Any]) -> dict[str, Any]:
    """Returns what `set_up.html` is drawn from."""
    request.speak_of(found.name)
    site = request.site
    last_time = read_fields(found.options, request.query_params.multi_items())
    fields = [_starting_at(each, last_time.get(each.name)) for each in fields_of(found.options)]
    player = await request.visitor()
    purse = player.chips if player else site.settings.starting_chips
    options = [
        _within_limits(field, site.settings, purse)
        if field.name == "bet" and found.stake
        else field
        for field in fields
        if not (field.name == "clock" and own_clock_of(found))
    ]
    has_hook = site.settings.notice_webhook
    may_set_notices = has_hook and player and await is_owner(request.hall.database, player)
    context = {"settings": site.settings, "fields": {field.name: field for field in options}}
    menu = await request.hall.dealer.menu_of(found, await request.holder())
    context |= {"menu": menu, "chosen": last_time, "root": request.root}
    return {
        "game": found,
        "options": options,
        "own_options": site.boards.render_beside(found, "options.html", **context),
        "rules": site.boards.render_beside(found, "rules.html", **context),
        "assets": site.boards.assets(found, request.root),
        "bots": site.hall.roster.offered(found),
        "for_a_crowd": found.seats[-1] > MOST_NAMED,
        "last_time": {**request.query_params, "may_set_notices": may_set_notices},
        "key": new_form_key(),
    }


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
    hint = say(Text("{least:,} to {most:,} chips", least=least, most=most))
    default = max(min(bet.default or USUAL_BET, most, purse), least)
    return replace(bet, least=least, most=most, hint=hint, default=default)


@post("/games/{game:str}")
async def create(request: PageRequest, game: FromPath[str]) -> Response[Any]:
    form, found = await request.fields(), request.hall.lobby.game_named(game)
    seats = found.read_seats(None) if (given := form.integer("_seats")) is None else given
    bot, (clock, time_bank) = form.get("_bot"), read_clock(form.get("_clock"))
    options = options_in(form, found)
    own_clock = own_clock_of(found)
    if own_clock and own_clock.nullable and own_clock.default and "_clock" in dict(form):
        options.setdefault("clock", None)  # Or its default would stand in for "None".
    seated = form.get("_stands") in ("", "no")
    # A feature's terms are read by their names, but for those that the form puts in its own way.
    chosen = {
        "private": not form.get("_listed"),
        "for_friends": form.get("_for_friends") != "no",
        "clock": clock,
        "time_bank": time_bank,
        "practice": bool(found.stake and (bot or form.get("_practice"))),
    }
    ours = Form([(name, text) for name, text in form if name.startswith("_")])
    for part in (each.asked for each in FEATURES):
        if chosen.keys().isdisjoint(part.__struct_fields__):
            chosen |= asdict(fields_in(ours, part))
    bots = [bot] * (min(seats, found.seats[-1]) - seated) if bot else []
    asked = NewTable(
        game, seats, options, bots, form.key, seated, form.get("_after") or None, **chosen
    )
    update = await request.hall.create(await request.player_or_guest(form), asked)
    return request.go_to(f"/matches/{update.table.id}")


ROUTES = [Router("", route_handlers=[front, enter, set_up, create], include_in_schema=False)]
