"""A match's page, and the forms on it."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath
from markupsafe import Markup

from parlour.hall.lobby import NewTable
from parlour.hall.tables.updates import is_hidden, refuse_spectators
from parlour.web.forms import move_in
from parlour.web.page_request import PageRequest, new_form_key
from parlour.web.pages.table_view import Recent, render_table, standing_of


@get("")
async def show(request: PageRequest, id: FromPath[str]) -> Response[str]:
    holder, site = await request.holder(), request.site
    now = await request.hall.look(id)
    table, seat = now.table, now.table.seat_of(holder)
    if is_hidden(table, seat) and not table.is_run_by(holder):
        standing = standing_of(table, holder, seat)
        if table.game and (standing.former or (table.free_seats and table.game.listed)):
            return await request.page(
                "table/outside.html",
                table=table,
                match={"cannot_join": now.why_not_join()},
                here=f"{request.root}/matches/{id}",
                key=new_form_key(),
                **standing._asdict(),
            )
        refuse_spectators(table, seat)
    request.hall.attendance.note_read(table, holder)
    recent = await Recent.read(request.hall, table, seat)
    picture = now.picture_for(holder, request.hall.audience.connected(id))
    drawn = render_table(site, now, picture, holder, recent, request.root, request.link(""))
    return await request.page(
        "table.html",
        table=table,
        title=drawn["title"],
        now=picture["now"],
        key=new_form_key(),
        live=Markup(drawn["html"]),
        assets=site.boards.assets(table.game, request.root) if table.game else {},
        rules=table.game
        and site.boards.render_beside(table.game, "rules.html", settings=site.settings),
    )


@post("")
async def move(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, hall = await request.fields(), request.hall
    with hall.queue.arrival(id):
        player = await request.player()
        given = move_in(form, await hall.game_of(id))
        made = hall.move(id, player.id, given, form.get("_key") or None, form.integer("_seq"))
    await made
    return request.stay(f"/matches/{id}")


@post("/join")
async def join(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    await request.hall.lobby.join(id, await request.player_or_guest(await request.fields()))
    return request.go_to(f"/matches/{id}")


@post("/bots")
async def add_bot(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, player = await request.fields(), await request.player()
    await request.hall.lobby.add_bot(id, player.id, form.get("bot"), form.integer("taken"))
    return request.stay(f"/matches/{id}")


@post("/leave")
async def leave(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    update = await request.hall.lobby.leave(id, (await request.player()).id)
    return request.stay(f"/matches/{id}") if update.table.match else request.go_to("/")


@post("/practice")
async def practise_instead(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    """Gives up waiting at a staked table, for one like it with bots."""
    form, player, lobby = await request.fields(), await request.player(), request.hall.lobby
    table = (await lobby.look(id)).table
    is_seated, terms = table.seat_of(player.id) is not None, table.terms
    if is_seated and table.status != "open":
        return request.go_to(f"/matches/{id}")  # Someone came after all.
    bots, key = [form.get("bot")] * (terms.seats - 1), form.get("_key") or None
    asked = NewTable(table.game_name, terms.seats, terms.options, bots, key, True, practice=True)
    if is_seated:
        await lobby.leave(id, player.id)
    return request.go_to(f"/matches/{(await lobby.create(player, asked)).table.id}")


@post("/resign")
async def resign(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    await request.hall.resign(id, (await request.player()).id)
    return request.stay(f"/matches/{id}")


@post("/undo")
async def undo(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, player = await request.fields(), await request.player()
    await request.hall.undo(id, player.id, form.get("_key") or None, form.integer("_seq"))
    return request.stay(f"/matches/{id}")


@post("/return")
async def come_back(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    await request.hall.come_back(id, (await request.player()).id)
    return request.stay(f"/matches/{id}")


@post("/chat")
async def say(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, player, hall = await request.fields(), await request.player(), request.hall
    channel, key = form.get("channel") or None, form.get("_key") or None
    await hall.chat.say(await hall.look(id), player, form.get("text"), channel, key)
    return request.stay(f"/matches/{id}")


@post("/rematch")
async def rematch(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    key = (await request.fields()).get("_key")
    update = await request.hall.lobby.rematch(id, await request.player(), key)
    return request.go_to(f"/matches/{update.table.id}")


_HANDLERS = [
    show,
    move,
    join,
    add_bot,
    leave,
    practise_instead,
    resign,
    undo,
    come_back,
    say,
    rematch,
]
ROUTES = [Router("/matches/{id:str}", route_handlers=_HANDLERS, include_in_schema=False)]
