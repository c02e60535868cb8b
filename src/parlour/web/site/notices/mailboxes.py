"""A player's one email address, and how often a link may be mailed."""

from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.time import SECOND
from parlour.store import accounts, addresses, players
from parlour.store.addresses import Address
from parlour.store.database import Query
from parlour.store.players import Player
from parlour.web.site.notices.links import Purpose, claim_in, dead_link
from parlour.web.site.shared import Site

_HOUR = 3600 * SECOND
_AN_HOUR = {"player": 3, "recipient": 3, "network": 20, "reset": 3}


def require_mail(site: Site) -> None:
    if not site.settings.smtp_url:
        raise Refused(403, "no_email", "This site sends no email.")


def mailbox_of(player_id: str) -> Query[Address | None]:
    found = yield from addresses.of_players([player_id])
    return next((each for each in found if each.channel == "mail"), None)


def facts_of(player_id: str) -> Query[list[str]]:
    """Returns what a mailed link depends on: the password, and the address as it was confirmed."""
    hashed, mailbox = (
        (yield from accounts.password_hash_of(player_id)),
        (yield from mailbox_of(player_id)),
    )
    return [hashed or "", f"{mailbox.target} {mailbox.made_at}" if mailbox else ""]


def player_with(
    hall: Hall, token: str, purpose: Purpose, *, locking: bool = False
) -> Query[Player]:
    """Returns the player whom a mailed link is for, or refuses it."""
    claim = claim_in(token)
    player = yield from players.player_by_id(claim.about)
    if player and locking:
        yield from accounts.lock_player(player.id)
    if player is None or (yield from players.why_shut_out(player.id)):
        raise dead_link()
    claim.check(token, hall, purpose, *(yield from facts_of(player.id)))
    return player


def may_mail(hall: Hall, **keys: str) -> Query[bool]:
    """Counts a mail against each limit in turn. They are stored, so a restart lifts none."""
    for limit, key in keys.items():
        own, most = hall.ids.derived("mailed", limit, key), _AN_HOUR[limit]
        if not (yield from addresses.spend(own, hall.time.wall(), _HOUR // most, most)):
            return False
    return True


def inbox_of(mailbox: str) -> str:
    """Gives one spelling for the many by which an inbox can often be reached."""
    name, _, domain = mailbox.lower().partition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"
