"""Signing in and out, and the account's own page. A refused form comes back with its reason."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from parlour.engine import Text
from parlour.hall.accounts import economy
from parlour.hall.accounts.logins import LONGEST_LOGIN, Caller
from parlour.hall.accounts.passwords import SHORTEST_PASSWORD
from parlour.hall.errors import Refused
from parlour.store.economy import Purse
from parlour.web.site.accounts.callers import accounts_of, caller_if_any, caller_of, with_passwords
from parlour.web.site.accounts.forms import form_page
from parlour.web.site.mounting_plugins import hand_over
from parlour.web.site.notices import subscriptions
from parlour.web.site.page_request import PageRequest
from parlour.web.site.returning import came_from, own_path

_NO_RETURN = ("/sign-", "/account", "/device")
_DONE = {
    "registered": Text("Your login is set. You can now sign in from any device."),
    "password": Text("Your password is changed, and your other devices are signed out."),
    "revoked": Text("That token no longer works."),
}


async def _sign_in_page(
    request: PageRequest, back: str, refusal: Refused | None = None, login: str = ""
) -> Response[str]:
    at_risk = await _guests_purse(request)
    context = {"login": login, "at_risk": at_risk, "back": back}
    return await form_page(request, "sign_in.html", refusal, **context)


async def _guests_purse(request: PageRequest) -> Purse | None:
    """What this browser would lose the way to, by signing in as someone else."""
    player = await request.visitor()
    if player is None or player.login is not None:
        return None
    purse = await economy.purse(request.hall, player)
    return purse if purse.chips or purse.unfinished else None


async def _account_page(
    request: PageRequest, caller: Caller, refusal: Refused | None = None, **context: Any
) -> Response[str]:
    return await form_page(
        request,
        "account.html",
        refusal,
        tokens=await accounts_of(request).bot_tokens(caller),
        address=request.link(""),
        longest_login=LONGEST_LOGIN,
        shortest_password=SHORTEST_PASSWORD,
        **context,
    )


@get("/sign-in")
async def sign_in_form(request: PageRequest, next: FromQuery[str] = "") -> Response[Any]:
    if request.site.sign_in is not None and await request.visitor():
        return request.go_to(own_path(next or "/account"))
    back = own_path(next) if next else came_from(request)
    return await _sign_in_page(request, "/" if back.startswith(_NO_RETURN) else back)


@post("/sign-in")
async def sign_in(request: PageRequest) -> Response[Any]:
    accounts, form = with_passwords(request), await request.fields()
    before, login = await caller_if_any(request), form.get("login")
    back = own_path(form.get("next"))
    try:
        if not form.get("abandon") and await _guests_purse(request):
            detail = Text(
                "Keep this guest by setting a password, or tick the box to leave it behind."
            )
            raise Refused(409, "guest_would_be_lost", detail)
        account, token = await accounts.sign_in(login, form.get("password"), request.address)
    except Refused as refusal:
        return await _sign_in_page(request, back, refusal, login)
    if before is not None:
        if before.player.login is None and before.token and before.token.kind == "session":
            await hand_over(request.site, before.player, account)
            await request.hall.database.write(subscriptions.follow(before, account.id, token))
        await accounts.sign_out(before, abandon=True)
    request.keep_session(token)
    return request.go_to(back)


@post("/sign-out")
async def sign_out(request: PageRequest) -> Response[Any]:
    if caller := await caller_if_any(request):
        await accounts_of(request).sign_out(caller, bool((await request.fields()).get("abandon")))
    request.keep_session(None)
    return request.go_to("/")


@get(["/account", "/account/login", "/account/password", "/account/tokens"])
async def account(request: PageRequest, done: FromQuery[str] = "") -> Response[Any]:
    """A form's address is left in the browser's bar, so it must show this page too."""
    if caller := await caller_if_any(request):
        return await _account_page(request, caller, done=_DONE.get(done))
    return request.go_to("/sign-in")


@post("/account/login")
async def register(request: PageRequest) -> Response[Any]:
    accounts, caller = with_passwords(request), await caller_of(request)
    form = await request.fields()
    try:
        await accounts.register(caller, form.get("login"), form.get("password"), request.address)
    except Refused as refusal:
        # The second half of a double click finds that the first has done the work.
        if refusal.code == "has_login":
            return request.go_to("/account")
        return await _account_page(request, caller, refusal, at="login", login=form.get("login"))
    return request.go_to("/account?done=registered")


@post("/account/password")
async def change_password(request: PageRequest) -> Response[Any]:
    accounts, caller = with_passwords(request), await caller_of(request)
    form = await request.fields()
    old, new = form.get("password"), form.get("new_password")
    try:
        await accounts.change_password(caller, old, new, request.address)
    except Refused as refusal:
        return await _account_page(request, caller, refusal, at="login")
    return request.go_to("/account?done=password")


@post("/account/tokens")
async def add_token(request: PageRequest) -> Response[Any]:
    caller, label = await caller_of(request), (await request.fields()).get("label")
    try:
        made, secret = await accounts_of(request).add_bot_token(caller, label)
    except Refused as refusal:
        return await _account_page(request, caller, refusal, at="tokens", label=label)
    return await _account_page(request, caller, made=made, secret=secret)


@post("/account/tokens/{id:str}/revoke")
async def revoke_token(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    try:
        await accounts_of(request).revoke_bot_token(await caller_of(request), id)
    except Refused as refusal:
        if refusal.code != "no_such_token":
            raise
    return request.go_to("/account?done=revoked")


_HANDLERS = [
    *(sign_in_form, sign_in, sign_out),
    *(account, register, change_password, add_token, revoke_token),
]
ROUTES = [Router("", route_handlers=_HANDLERS, include_in_schema=False)]
