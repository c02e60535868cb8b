"""The host's forms on a match's page."""

from typing import Any

from litestar import Response, Router, post
from litestar.params import FromPath

from parlour.hall.errors import Refused
from parlour.web.site.page_request import Form, PageRequest
from parlour.web.transport import bodies


def _chosen(form: Form) -> tuple[int, str]:
    """A seat and its name, so that nobody else is hit if the seats have changed meanwhile."""
    number, _, name = form.get("player").partition(" ")
    if (seat := Form([("player", number)]).integer("player")) is None:
        raise bodies.malformed("Choose a player first.")
    return seat, name


@post("/start")
async def start(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, host = await request.fields(), await request.player()
    try:
        await request.hall.lobby.start(id, host.id, form.key)
    except Refused as refusal:
        if refusal.code != "already_started":  # The last seat may have been taken meanwhile.
            raise
    return request.stay(f"/matches/{id}")


@post("/remove")
async def remove(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, host = await request.fields(), await request.player()
    seat, name = _chosen(form)
    await request.hall.remove(id, host.id, seat, name, form.key)
    return request.stay(f"/matches/{id}", f"{name} is removed.")


@post("/host")
async def hand_over(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, host = await request.fields(), await request.player()
    seat, name = _chosen(form)
    await request.hall.hand_over(id, host.id, seat, name, form.key)
    return request.stay(f"/matches/{id}", f"{name} is the host now.")


@post("/lock")
async def lock(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, host = await request.fields(), await request.player()
    locked = form.get("locked") == "yes"
    await request.hall.lock(id, host.id, locked, form.key)
    return request.stay(f"/matches/{id}", "Locked." if locked else "Unlocked.")


@post("/mute")
async def mute(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form, host = await request.fields(), await request.player()
    whom = form.get("unmute") or form.get("speaker") or _chosen(form)[0]
    await request.hall.mute(id, host.id, whom, not form.get("unmute"), form.key)
    return request.stay(f"/matches/{id}", "Unmuted." if form.get("unmute") else "Muted.")


_HANDLERS = [start, remove, hand_over, lock, mute]
ROUTES = [Router("/matches/{id:str}", route_handlers=_HANDLERS, include_in_schema=False)]
