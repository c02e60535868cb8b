"""A player asks who they are, downloads their data, or erases their account."""

from functools import partial
from typing import Any

from litestar import MediaType, Response, Router, delete, get, post
from litestar.params import JSONBody
from litestar.response import Stream
from msgspec import Struct

from parlour.hall.accounts import economy
from parlour.hall.accounts.downloads import Download
from parlour.hall.accounts.logins import Caller
from parlour.hall.errors import Refused
from parlour.hall.names import ERASED_NAME
from parlour.web.api.players import Me
from parlour.web.api.schemas import PROBLEMS, TOKEN
from parlour.web.site.accounts.callers import accounts_of, caller_if_any, caller_of
from parlour.web.site.accounts.forms import form_page
from parlour.web.site.accounts.upkeep import sweeper_of
from parlour.web.site.page_request import PageRequest
from parlour.web.site.returning import sign_in_path


class Proof(Struct, frozen=True, forbid_unknown_fields=True):
    password: str = ""


_NO_PROOF = Proof()


@get("/me", security=TOKEN, responses=PROBLEMS, summary="Who you are")
async def me(request: PageRequest) -> Me:
    """Stakes that are in play are not counted among the chips."""
    player = await request.player()
    return Me(player.id, player.name, player.chips)


@get("/me/data", security=TOKEN, responses=PROBLEMS, summary="Download your data")
async def download(request: PageRequest) -> Stream:
    """One JSON document, with a `format`. A bot's token may not ask."""
    caller, site = await caller_of(request), request.site
    caller.refuse_a_bot()
    accounts_of(request).downloads.spend(caller.player.id)
    steps = {name: site.plugins[name].export for name in site.servers}
    exporters = {name: partial(step, site.servers[name]) for name, step in steps.items() if step}
    headers = {
        "content-disposition": 'attachment; filename="my-data.json"',
        "cache-control": "no-store",
    }
    pieces = Download(request.hall, caller.player, exporters).pieces()
    return Stream(pieces, media_type=MediaType.JSON, headers=headers)


async def _erase(request: PageRequest, caller: Caller, password: str) -> None:
    proof = await accounts_of(request).prove(caller, password, request.address)
    await sweeper_of(request.site).erase(caller.player.id, proof)


@delete("/me", security=TOKEN, responses=PROBLEMS, summary="Erase your account")
async def erase(request: PageRequest, data: JSONBody[Proof] = _NO_PROOF) -> None:
    """It takes your `password`, unless you are a guest. Text inside stored moves stays."""
    await _erase(request, await caller_of(request), data.password)


async def _asking(
    request: PageRequest, caller: Caller, refusal: Refused | None = None
) -> Response[str]:
    caller.refuse_a_bot()
    purse = await economy.purse(request.hall, caller.player)
    return await form_page(
        request, "erase.html", refusal, unfinished=purse.unfinished, new_name=ERASED_NAME
    )


@get("/account/erase")
async def ask_first(request: PageRequest) -> Response[Any]:
    if caller := await caller_if_any(request):
        return await _asking(request, caller)
    return request.go_to(sign_in_path(request))


@post("/account/erase")
async def erase_by_form(request: PageRequest) -> Response[Any]:
    caller, form = await caller_of(request), await request.fields()
    try:
        # A page that was opened before a sign-in in another tab asked about someone else.
        if form.get("sure") != caller.player.id:
            raise Refused(409, "not_confirmed", "Tick the box to erase this account.")
        await _erase(request, caller, form.get("password"))
    except Refused as refusal:
        return await _asking(request, caller, refusal)
    request.keep_session(None)
    return request.go_to("/account/erased")


@get("/account/erased")
async def erased(request: PageRequest) -> Response[Any]:
    if request.site.sign_in is None and await request.visitor():
        return request.go_to("/account")
    return await request.page("accounts/erased.html")


ROUTES = [
    Router("/api", route_handlers=[me, erase, download], tags=["Players"]),
    Router("", route_handlers=[ask_first, erase_by_form, erased], include_in_schema=False),
]
