"""Who is asking, and with which token."""

from typing import cast

from parlour.engine import Text
from parlour.hall.accounts.logins import Accounts, Caller
from parlour.hall.accounts.owners import is_owner
from parlour.hall.errors import Refused
from parlour.web.site.page_request import PageRequest


def accounts_of(request: PageRequest) -> Accounts:
    return cast(Accounts, request.site.parts["accounts"])


def with_passwords(request: PageRequest) -> Accounts:
    if request.site.sign_in is not None:
        detail = Text("Passwords are kept by the site that this is part of. Sign in there.")
        raise Refused(403, "sign_in_elsewhere", detail)
    return accounts_of(request)


async def caller_if_any(request: PageRequest) -> Caller | None:
    """Call it before `request.visitor()`: a token revoked between the two must not pass as none."""
    secret = request.site.token_in(request.asgi)
    token = await accounts_of(request).token(secret) if secret else None
    player = await request.visitor()
    return Caller(player, token) if player else None


async def caller_of(request: PageRequest) -> Caller:
    return await caller_if_any(request) or Caller(await request.player(), None)


async def only_owners(request: PageRequest) -> None:
    caller = await caller_of(request)
    caller.refuse_a_bot()
    if not await is_owner(request.hall.database, caller.player):
        detail = Text("This page is for the site's owners. Your id is {id}.", id=caller.player.id)
        raise Refused(403, "not_an_owner", detail)
