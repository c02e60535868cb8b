"""Giving an email address, confirming it, and taking it away."""

from datetime import timedelta
from typing import Any

from litestar import Response, get, post
from litestar.params import FromQuery

from parlour.engine import READER, Text
from parlour.hall.accounts.logins import Caller
from parlour.hall.errors import Invalid, Refused, TooOften
from parlour.store import addresses
from parlour.store.addresses import Address
from parlour.store.database import Query
from parlour.web.site.accounts.callers import accounts_of
from parlour.web.site.notices import mailboxes, wording
from parlour.web.site.notices.checking import is_mailbox
from parlour.web.site.notices.links import Claim, claim_in, second_after
from parlour.web.site.notices.office import office_of, was_sent
from parlour.web.site.notices.pages import person, settings_page
from parlour.web.site.page_request import PageRequest

_LINK_LASTS = timedelta(hours=1)


@post("/notices/mail")
async def give_address(request: PageRequest) -> Response[Any]:
    caller, form = await person(request), await request.fields()
    mailboxes.require_mail(request.site)
    mailbox = form.get("email").strip()
    try:
        await _mail_a_link(request, caller, mailbox, form.get("password"))
    except Refused as refusal:
        return await settings_page(request, caller, refusal, email=mailbox)
    return request.go_to("/notices?done=mailed")


async def _mail_a_link(request: PageRequest, caller: Caller, mailbox: str, password: str) -> None:
    hall, player_id = request.hall, caller.player.id
    if not is_mailbox(mailbox):
        raise Invalid("bad_email", "That is not an email address that we can write to.")
    proof = await accounts_of(request).prove(caller, password, request.address)
    keys = {
        "network": request.address,
        "player": player_id,
        "recipient": mailboxes.inbox_of(mailbox),
    }

    def count() -> Query[list[str]]:
        yield from proof
        if not (yield from mailboxes.may_mail(hall, **keys)):
            detail = Text("Too many links have been sent. Try again in 20 minutes.")
            raise TooOften("rate_limited", detail, retry_after=1200)
        return (yield from mailboxes.facts_of(player_id))

    facts = await hall.database.write(count())
    token = Claim(player_id, mailbox, second_after(hall, _LINK_LASTS)).token(
        hall, "confirm", *facts
    )
    mail = await office_of(request.site).mail()
    link = f"{mail.site_url}/notices/confirm?token={token}"
    words = wording.confirmation(hall.settings.site_name, link, _LINK_LASTS)
    if not await was_sent(mail.send(mailbox, READER.get(), words)):
        raise Refused(
            502, "mail_failed", "The email could not be sent. Check the address, or try later."
        )


@get("/notices/confirm")
async def offer_to_confirm(request: PageRequest, token: FromQuery[str] = "") -> Response[str]:
    """This changes nothing, since programs open the links in a mail to check them."""
    whose = await request.hall.database.read(mailboxes.player_with(request.hall, token, "confirm"))
    email = claim_in(token).mailbox
    return await request.page("notices/confirm.html", token=token, whose=whose, email=email)


@post("/notices/confirm", status_code=200)
async def confirm(request: PageRequest) -> Response[str]:
    """It needs no session, since a mail is often opened in another browser."""
    hall, form = request.hall, await request.fields()
    token, language, is_on = (
        form.get("token"),
        READER.get().language or "",
        bool(form.get("notices")),
    )

    def confirm() -> Query[None]:
        whose = yield from mailboxes.player_with(hall, token, "confirm", locking=True)
        own_id, mailbox = hall.ids.derived("mail", whose.id), claim_in(token).mailbox
        yield from addresses.put(
            Address(own_id, whose.id, "mail", mailbox, language, int(is_on), hall.time.wall())
        )

    await hall.database.write(confirm())
    return await request.page("notices/confirm.html", token=None)


@post("/notices/mail/on")
async def turn_on(request: PageRequest) -> Response[Any]:
    database, caller = request.hall.database, await person(request)
    if mailbox := await database.read(mailboxes.mailbox_of(caller.player.id)):
        await database.write(addresses.switch(mailbox.id, True))
    return request.go_to("/notices")


@post("/notices/mail/remove")
async def remove_address(request: PageRequest) -> Response[Any]:
    caller, password = await person(request), (await request.fields()).get("password")

    def remove(proof: Query[None]) -> Query[None]:
        yield from proof
        if mailbox := (yield from mailboxes.mailbox_of(caller.player.id)):
            yield from addresses.remove(mailbox.id)

    try:
        proof = await accounts_of(request).prove(caller, password, request.address)
        await request.hall.database.write(remove(proof))
    except Refused as refusal:
        return await settings_page(request, caller, refusal)
    return request.go_to("/notices?done=removed")


HANDLERS = [give_address, offer_to_confirm, confirm, turn_on, remove_address]
