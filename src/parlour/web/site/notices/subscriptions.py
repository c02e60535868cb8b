"""Browsers' push subscriptions. Each lasts only as long as the session that made it."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.hall.accounts.logins import Caller, lock_caller
from parlour.hall.accounts.players import token_hash
from parlour.hall.hall import Hall
from parlour.store import accounts, addresses
from parlour.store.addresses import Address
from parlour.store.database import Query

MOST_BROWSERS = 10


class Subscription(Struct, frozen=True):
    """A `Subscription` is the `target` of a push address."""

    endpoint: str
    p256dh: str
    auth: str
    session: str
    """The hash of its session's token. It is empty where another application signs people in."""
    site_url: str
    """Where the browser found the site. A push service wants to know who is sending."""

    @classmethod
    def of(cls, address: Address) -> "Subscription":
        return msgspec.json.decode(address.target, type=cls)

    def encoded(self) -> str:
        return msgspec.json.encode(self).decode()

    def is_signed_in(self) -> Query[bool]:
        return not self.session or (yield from accounts.token_by_hash(self.session)) is not None


def browsers_of(player_id: str) -> Query[list[Address]]:
    """Returns the push addresses whose sessions go on, the oldest first."""
    found = []
    for address in (yield from addresses.of_players([player_id])):
        if address.channel == "push" and (yield from Subscription.of(address).is_signed_in()):
            found.append(address)
    return found


def subscribe(hall: Hall, caller: Caller, new: Subscription, language: str) -> Query[None]:
    """Takes the subscription from whoever had it before."""
    yield from lock_caller(caller)
    own_id, now = hall.ids.derived("push", new.endpoint), hall.time.wall()
    yield from addresses.put(
        Address(own_id, caller.player.id, "push", new.encoded(), language, 1, now)
    )
    yield from _keep_the_newest(caller.player.id)


def follow(guest: Caller, account_id: str, new_token: str) -> Query[None]:
    """Moves a browser's subscription to the account that its guest has signed in to."""
    for address in (yield from browsers_of(guest.player.id)):
        if guest.token and (old := Subscription.of(address)).session == guest.token.hash:
            target = replace(old, session=token_hash(new_token)).encoded()
            yield from addresses.put(replace(address, player_id=account_id, target=target))
            yield from _keep_the_newest(account_id)


def _keep_the_newest(player_id: str) -> Query[None]:
    kept = (yield from browsers_of(player_id))[-MOST_BROWSERS:]
    for address in (yield from addresses.of_players([player_id])):
        if address.channel == "push" and address not in kept:
            yield from addresses.remove(address.id)
