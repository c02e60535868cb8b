"""Resets a forgotten password, by a link that is sent to the account's confirmed address."""

from datetime import timedelta
from typing import Any

from litestar import Response, get, post
from litestar.params import FromQuery

from parlour.engine import READER, Reader
from parlour.hall.accounts.logins import as_login
from parlour.hall.accounts.passwords import SHORTEST_PASSWORD
from parlour.hall.errors import Invalid, Refused
from parlour.store import accounts
from parlour.store.database import Query
from parlour.web.site.accounts.callers import with_passwords
from parlour.web.site.notices import mailboxes, wording
from parlour.web.site.notices.links import Claim, second_after
from parlour.web.site.notices.office import office_of
from parlour.web.site.page_request import PageRequest
from parlour.web.site.shared import Site

_LINK_LASTS = timedelta(minutes=30)


@get("/forgot")
async def forgot_form(request: PageRequest, sent: FromQuery[str] = "") -> Response[str]:
    with_passwords(request)
    return await request.page("notices/forgot.html", sent=sent)


@post("/forgot")
async def forgot(request: PageRequest) -> Response[Any]:
    """The login is not even looked up before the reply, so the time taken tells nothing."""
    with_passwords(request)
    mailboxes.require_mail(request.site)
    office, login = office_of(request.site), as_login((await request.fields()).get("login"))
    office.resets.spend(request.address)
    office.later(_mail_a_link(request.site, login or "", READER.get()))
    return request.go_to("/forgot?sent=yes")


async def _mail_a_link(site: Site, login: str, reader: Reader) -> None:
    hall = site.hall

    def prepare() -> Query[tuple[str, str] | None]:
        found = yield from accounts.account_by_login(login)
        mailbox = (yield from mailboxes.mailbox_of(found[0].id)) if found else None
        if not (mailbox and (yield from mailboxes.may_mail(hall, reset=mailbox.player_id))):
            return None
        claim = Claim(mailbox.player_id, ends=second_after(hall, _LINK_LASTS))
        facts = yield from mailboxes.facts_of(mailbox.player_id)
        return mailbox.target, claim.token(hall, "reset", *facts)

    if prepared := await hall.database.write(prepare()):
        (to, token), mail = prepared, await office_of(site).mail()
        link = f"{mail.site_url}/reset?token={token}"
        await mail.send(
            to, reader, wording.reset(site.settings.site_name, login, link, _LINK_LASTS)
        )


async def _form(request: PageRequest, token: str, refusal: Refused | None = None) -> Response[str]:
    whose = await request.hall.database.read(mailboxes.player_with(request.hall, token, "reset"))
    context = {"token": token, "whose": whose, "refusal": refusal, "shortest": SHORTEST_PASSWORD}
    return await request.page("notices/reset.html", refusal.status if refusal else 200, **context)


@get("/reset")
async def reset_form(request: PageRequest, token: FromQuery[str] = "") -> Response[str]:
    return await _form(request, token)


@post("/reset", status_code=200)
async def reset(request: PageRequest) -> Response[str]:
    logins, form, hall = with_passwords(request), await request.fields(), request.hall
    token = form.get("token")
    await hall.database.read(mailboxes.player_with(hall, token, "reset"))  # Before a costly hash.
    try:
        whose = mailboxes.player_with(hall, token, "reset", locking=True)
        await logins.replace_password(whose, form.get("password"), request.address)
    except Invalid as refusal:
        return await _form(request, token, refusal)
    return await request.page("notices/reset.html", token=None)


HANDLERS = [forgot_form, forgot, reset_form, reset]
