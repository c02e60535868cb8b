"""A player carries their identity to another device, by a link, a QR code or a typed code."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromQuery

from parlour.hall.accounts import passes
from parlour.hall.errors import Refused
from parlour.store.players import Player
from parlour.web.site.accounts.callers import caller_if_any, caller_of, with_passwords
from parlour.web.site.accounts.forms import form_page
from parlour.web.site.page_request import PageRequest


@post("/account/device")
async def make_pass(request: PageRequest) -> Response[str]:
    with_passwords(request)
    code = await passes.make(request.hall, await caller_of(request))
    link = request.link(f"/device?code={code}")
    return await request.page("accounts/pass.html", code=code, minutes=passes.MINUTES, link=link)


@get("/account/device")
async def no_pass(request: PageRequest) -> Response[Any]:
    """A code is shown only once, so the address that is left in the browser's bar leads back."""
    return request.go_to("/account")


async def _player_with(request: PageRequest, code: str) -> Player:
    """Past the limit a right code is refused too, or guessing would go on unhindered."""
    request.site.wrong_codes.spend(request.address)
    player = await passes.player_with(request.hall, code)
    request.site.wrong_codes.refund(request.address)
    return player


async def _page(
    request: PageRequest, code: str, coming: Player | None, refusal: Refused | None = None
) -> Response[str]:
    return await form_page(request, "device.html", refusal, code=code[:40], coming=coming)


@get("/device")
async def ask_first(request: PageRequest, code: FromQuery[str] = "") -> Response[str]:
    """This changes nothing, since chats fetch the links that are sent in them."""
    with_passwords(request)
    try:
        coming = await _player_with(request, code) if code else None
    except Refused as refusal:
        return await _page(request, code, None, refusal)
    return await _page(request, code, coming)


@post("/device")
async def use_pass(request: PageRequest) -> Response[Any]:
    accounts, form = with_passwords(request), await request.fields()
    before, code, coming = await caller_if_any(request), form.get("code"), None
    try:
        coming = await _player_with(request, code)
        if before and before.player.id == coming.id:
            return request.go_to("/")
        if before and form.get("replace") != before.player.id:
            raise Refused(409, "someone_is_here", "Tick the box to sign this device out first.")
        token = await passes.use(request.hall, code)
    except Refused as refusal:
        return await _page(request, code, None if refusal.status == 404 else coming, refusal)
    # A guest's drafts do not follow, as they do at a sign-in, since the link may be a stranger's.
    if before and before.token and before.token.kind == "session":
        await accounts.sign_out(before, abandon=True)
    request.keep_session(token)
    return request.go_to("/")


_HANDLERS = [make_pass, no_pass, ask_first, use_pass]
ROUTES = [Router("", route_handlers=_HANDLERS, include_in_schema=False)]
