"""The signed tokens in links. None is stored.

A token's signature covers facts that the token does not carry, such as a password's hash. So it
stops working as soon as one of those changes.
"""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import timedelta
from typing import Literal

import msgspec
from msgspec import Struct

from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.time import SECOND
from parlour.store.addresses import Address

Purpose = Literal["confirm", "reset", "stop"]


def to_base64(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def from_base64(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")


def dead_link() -> Refused:
    return Refused(410, "dead_link", "That link has been used, or is too old. Ask for another.")


class Claim(Struct, frozen=True, array_like=True):
    """A `Claim` is what a token says. Nothing in it is to be trusted before `check`."""

    about: str
    """The id of a player or of an address."""
    mailbox: str = ""
    ends: int = 0
    """The second at which it stops working, or 0 for never."""

    def token(self, hall: Hall, purpose: Purpose, *facts: str) -> str:
        body = to_base64(msgspec.json.encode(self))
        return f"{body}.{hall.ids.derived('link', purpose, body, *facts)}"

    def check(self, token: str, hall: Hall, purpose: Purpose, *facts: str) -> None:
        is_ours = hmac.compare_digest(token.encode(), self.token(hall, purpose, *facts).encode())
        if not is_ours or 0 < self.ends * SECOND < hall.time.wall():
            raise dead_link()


def claim_in(token: str) -> Claim:
    try:
        claim = msgspec.json.decode(from_base64(token.partition(".")[0]), type=Claim)
    except (ValueError, msgspec.DecodeError):
        raise dead_link() from None
    if not claim.about.isprintable():
        raise dead_link()
    return claim


def second_after(hall: Hall, span: timedelta) -> int:
    return hall.time.wall() // SECOND + int(span.total_seconds())


def stop_path(hall: Hall, address: Address) -> str:
    """Gives the path that stops notices to an address, and can do nothing else."""
    return f"/notices/stop?token={Claim(address.id).token(hall, 'stop', address.target)}"
