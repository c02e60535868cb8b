"""A pass signs a player in on another device. It is a code that works once, and not for long."""

import secrets

from parlour.engine import Text
from parlour.hall.accounts.logins import Caller, add_session, lock_caller
from parlour.hall.accounts.needs import AccountsHall
from parlour.hall.accounts.players import token_hash
from parlour.hall.errors import Forbidden, NotFound
from parlour.hall.time import SECOND
from parlour.store import accounts, passes
from parlour.store.database import Query
from parlour.store.players import Player

MINUTES = 10
_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
"""None of these is easily taken for another. Twelve of them are 58 bits."""


async def make(hall: AccountsHall, caller: Caller) -> str:
    """Gives a new code, such as "7KQ4-M2XD-9RTB". The player's last one stops working."""
    caller.refuse_a_bot()
    if (session := caller.token) is None:
        raise Forbidden("sign_in_elsewhere", "Sign in to the site that this is part of.")
    code = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))
    expires_at = hall.time.wall() + MINUTES * 60 * SECOND

    def put() -> Query[None]:
        yield from lock_caller(caller)
        yield from passes.put(caller.player.id, _hash_of(code), session.hash, expires_at)

    await hall.database.write(put())
    return code


async def player_with(hall: AccountsHall, code: str) -> Player:
    """Says whose a code is, and does not use it up."""
    if player := await hall.database.read(passes.player_with(_hash_of(code), hall.time.wall())):
        return player
    raise _no_such_pass()


async def use(hall: AccountsHall, code: str) -> str:
    """Gives a new session's token. The session that made the code goes on."""
    hashed, now = _hash_of(code), hall.time.wall()

    def take() -> Query[str]:
        if player := (yield from passes.player_with(hashed, now)):
            yield from accounts.lock_player(player.id)
            is_still_good = yield from passes.player_with(hashed, now)
            if is_still_good and (first := (yield from passes.take(hashed))):
                return (yield from add_session(player.id, now, keep=first))
        raise _no_such_pass()

    return await hall.database.write(take())


def _hash_of(code: str) -> str:
    return token_hash("".join(each for each in code[:100].upper() if each.isalnum()))


def _no_such_pass() -> NotFound:
    detail = Text(
        "That code is wrong, has been used, or is too old. Make another on your first device."
    )
    return NotFound("no_such_pass", detail)
