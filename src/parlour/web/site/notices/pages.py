"""The page of notices, a browser's subscribing, and stopping."""

from typing import Any

from litestar import Response, get, post
from litestar.params import FromQuery

from parlour.engine import READER, Text, reading
from parlour.hall.accounts.logins import Caller
from parlour.hall.errors import Invalid, Refused
from parlour.store import addresses
from parlour.store.addresses import Address
from parlour.store.database import Query
from parlour.web.site.accounts.callers import caller_if_any, caller_of
from parlour.web.site.notices.checking import push_service_of
from parlour.web.site.notices.links import claim_in
from parlour.web.site.notices.mailboxes import mailbox_of
from parlour.web.site.notices.office import office_of
from parlour.web.site.notices.subscriptions import Subscription, browsers_of, subscribe
from parlour.web.site.page_request import PageRequest

_DONE = {
    "mailed": Text("We have sent you a link. Open it within an hour to confirm the address."),
    "removed": Text("Your email address is removed."),
    "stopped": Text("You will get no more notices."),
}


async def person(request: PageRequest) -> Caller:
    caller = await caller_of(request)
    caller.refuse_a_bot()
    return caller


async def settings_page(
    request: PageRequest, caller: Caller, refusal: Refused | None = None, **context: Any
) -> Response[str]:
    caller.refuse_a_bot()
    read = request.hall.database.read
    return await request.page(
        "notices/settings.html",
        refusal.status if refusal else 200,
        refusal=refusal,
        browsers=len(await read(browsers_of(caller.player.id))),
        mailbox=await read(mailbox_of(caller.player.id)),
        **context,
    )


@get(["/notices", "/notices/mail", "/notices/mail/remove"])
async def show(request: PageRequest, done: FromQuery[str] = "") -> Response[Any]:
    """A form's address is left in the browser's bar, so it must show this page too."""
    if caller := await caller_if_any(request):
        return await settings_page(request, caller, done=_DONE.get(done))
    return request.go_to("/sign-in?next=/notices")


@get("/notices/push")
async def push_keys(request: PageRequest) -> dict[str, Any]:
    """Gives the site's public key, and those of the caller's subscribed browsers."""
    own = await request.hall.database.read(browsers_of((await person(request)).player.id))
    key = (await office_of(request.site).push()).public_key
    return {"key": key, "browsers": [Subscription.of(each).p256dh for each in own]}


@post("/notices/push", status_code=204)
async def add_browser(request: PageRequest) -> None:
    caller, form, hall = await person(request), await request.fields(), request.hall
    session = caller.token.hash if caller.token else ""
    site_url = request.link("")[:300]
    new = Subscription(
        form.get("endpoint"), form.get("p256dh"), form.get("auth"), session, site_url
    )
    if push_service_of(new.endpoint, hall.settings) is None:
        raise Invalid("unknown_push_service", "This site cannot send to your browser's service.")
    if not (await office_of(request.site).push()).can_encrypt_for(new):
        raise Invalid("bad_subscription", "Your browser's keys cannot be used.")
    await hall.database.write(subscribe(hall, caller, new, READER.get().language or ""))


@post("/notices/off")
async def turn_off(request: PageRequest) -> Response[Any]:
    """Stops the notices to one `browser`, to one `channel`, or else to every address."""
    caller, form = await person(request), await request.fields()
    browser, channel = form.get("browser"), form.get("channel")

    def turn_off() -> Query[None]:
        for each in (yield from addresses.of_players([caller.player.id])):
            is_that_browser = each.channel == "push" and Subscription.of(each).p256dh == browser
            if is_that_browser or each.channel == channel or not (browser or channel):
                yield from _stop(each)

    await request.hall.database.write(turn_off())
    return request.go_to("/notices" if browser or channel else "/notices?done=stopped")


def _stop(address: Address) -> Query[None]:
    """An email address is kept, since a forgotten password is reset through it."""
    is_mail = address.channel == "mail"
    return addresses.switch(address.id, False) if is_mail else addresses.remove(address.id)


async def _stop_page(request: PageRequest, token: str | None) -> Response[str]:
    """Its path is open to programs, so no language has been chosen for it yet."""
    with reading(request.site.reader(request.asgi)):
        return await request.page("notices/stop.html", token=token)


@get("/notices/stop")
async def offer_to_stop(request: PageRequest, token: FromQuery[str] = "") -> Response[str]:
    """This changes nothing, since programs open the links in a mail to check them."""
    request.site.by_address.spend(request.address)
    return await _stop_page(request, token)


@post("/notices/stop", status_code=200)
async def stop(request: PageRequest, token: FromQuery[str] = "") -> Response[str]:
    request.site.by_address.spend(request.address)
    claim, database = claim_in(token), request.hall.database
    if address := await database.read(addresses.by_id(claim.about)):
        claim.check(token, request.hall, "stop", address.target)
        await database.write(_stop(address))
    return await _stop_page(request, None)


HANDLERS = [show, push_keys, add_browser, turn_off, offer_to_stop, stop]
