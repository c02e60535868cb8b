"""A match's page, and the forms on it."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath
from markupsafe import Markup

from parlour.hall.features.leaving import Leave
from parlour.hall.lobby import NewTable
from parlour.hall.pictures import picture_of
from parlour.hall.table.viewer import Viewer
from parlour.web.site.forms import move_in
from parlour.web.site.notices.mailboxes import mailbox_of
from parlour.web.site.page_request import PageRequest, new_form_key
from parlour.web.site.pages.coming_back import missed
from parlour.web.site.pages.table_frame import Frame
from parlour.web.site.pages.table_view import Recent, render_table


@get("")
async def show(request: PageRequest, id: FromPath[str]) -> Response[str]:
    now, viewer = await request.table(id)
    site, table = request.site, now.table
    if not (viewer.may_watch or viewer.is_host) and (game := table.game):
        has_been_here = viewer.former or viewer.is_removed
        if has_been_here or (table.free_seats and game.listed):
            return await request.page(
                "table/outside.html",
                table=table,
                viewer=viewer,
                match={"cannot_join": now.why_not_join()},
                here=f"{request.root}/matches/{id}",
                key=new_form_key(),
            )
    viewer.require_following()
    request.hall.attendance.note_read(table, viewer)
    recent = await Recent.read(request.hall, table, viewer.seat)
    picture = picture_of(now, viewer, request.hall.audience.connected(id))
    drawn = render_table(Frame(site, request.root, request.link("")), now, picture, viewer, recent)
    is_slow = table.status == "open" or (table.status == "playing" and table.has_a_long_clock)
    may_wait_long = viewer.seat is not None and is_slow
    return await request.page(
        "table.html",
        table=table,
        title=drawn["title"],
        now=picture["now"],
        key=new_form_key(),
        missed=await missed(request, now, picture),
        offers_notices=may_wait_long and not await _gets_mail(request, viewer),
        live=Markup("".join(drawn["html"])),
        assets=site.boards.assets(table.game, request.root) if table.game else {},
        rules=table.game
        and site.boards.render_beside(table.game, "rules.html", settings=site.settings),
    )


async def _gets_mail(request: PageRequest, viewer: Viewer) -> bool:
    if not (request.site.settings.smtp_url and viewer.holder):
        return False
    mailbox = await request.hall.database.read(mailbox_of(viewer.holder))
    return bool(mailbox and mailbox.is_on)


@post("")
async def move(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, hall = await request.fields(), request.hall
    with hall.queue.arrival(id):
        player = await request.player()
        given = move_in(form, await hall.game_of(id))
        made = hall.move(id, player.id, given, form.key, form.integer("_seq"))
    await made
    return request.stay(f"/matches/{id}")


@post("/practice")
async def practise_instead(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    """Gives up waiting at a staked table, for one like it with bots."""
    form, player, hall = await request.fields(), await request.player(), request.hall
    now, viewer = await request.table(id)
    table, terms = now.table, now.table.terms
    if viewer.seat is not None:
        if table.status != "open":
            return request.go_to(f"/matches/{id}")  # Someone came after all.
        await hall.ask(id, Leave(player.id), form.key)
    bots = [form.get("bot")] * (terms.seats - 1)
    asked = NewTable(
        table.game_name, terms.seats, terms.options, bots, form.key, private=True, practice=True
    )
    return request.go_to(f"/matches/{(await hall.lobby.create(player, asked)).table.id}")


@post("/chat")
async def say(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, player, hall = await request.fields(), await request.player(), request.hall
    channel = form.get("channel") or None
    await hall.chat.say(await hall.look(id), player, form.get("text"), channel, form.key)
    return request.stay(f"/matches/{id}")


_HANDLERS = [show, move, practise_instead, say]
ROUTES = [Router("/matches/{id:str}", route_handlers=_HANDLERS, include_in_schema=False)]
