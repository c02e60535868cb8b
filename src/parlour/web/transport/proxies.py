"""Tells the host when the settings for a proxy, or the public address, cannot be right."""

from collections.abc import Iterator
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from parlour.hall.errors import log
from parlour.hall.settings import Settings
from parlour.web.transport.asgi import Scope, address_of, header, is_secure
from parlour.web.transport.loopback import only_this_computer

_SHARED = "all visitors share one address's limits"
_TELLING = frozenset(
    (b"x-forwarded-for", b"x-forwarded-proto", b"x-real-ip", b"origin", b"sec-websocket-key")
)
"""A request with none of these headers can show nothing of a proxy."""


def faults_in(settings: Settings) -> Iterator[str]:
    """Describes what the settings alone show to be wrong, for a server of Parlour's own."""
    url, trusted = settings.public_url, settings.trusted_proxies
    networks = [network for each in trusted if (network := _network(each))]
    for each in trusted:
        if _network(each) is None:
            yield (
                f"trusted_proxies has {each!r}, which no proxy will match. "
                "Give an IP address, or a network such as 172.16.0.0/12."
            )
    is_on_loopback = settings.host == "localhost" or _is_loopback(settings.host)
    if not is_on_loopback and any(each.prefixlen == 0 for each in networks):
        yield (
            "trusted_proxies trusts everyone, so whoever reaches this port can claim any address, "
            "and escape the limits. Give only the proxy's address."
        )
    from_here = any(each.is_loopback or each.prefixlen == 0 for each in networks)
    if is_on_loopback and networks and not from_here:
        yield (
            f"The server listens only on {settings.host}, where none of trusted_proxies can reach "
            "it. For a proxy on this machine, trust 127.0.0.1. For one elsewhere, set host."
        )
    if not url:
        return
    if (origin := _origin(url)) is None or url.partition("://")[2].rstrip("/").count("/"):
        yield (
            f"public_url is {url!r}, so links will not work. Give only a scheme, a host and "
            "perhaps a port, as in https://games.example.org."
        )
    elif only_this_computer(origin):
        if trusted:
            yield f"public_url is {url}, which only this computer can open. Give the proxy's."
    elif not trusted and (is_on_loopback or url.startswith("https")):
        yield (
            f"Only a proxy can lead from {url} to this server, but trusted_proxies is empty, so "
            f"{_SHARED}. Add the proxy's address, which is 127.0.0.1 if it is on this machine."
        )


class ProxyWatch:
    """A `ProxyWatch` logs what only a request can show to be wrong, once for each kind."""

    def __init__(self, settings: Settings) -> None:
        self._public = _origin(settings.public_url or "")
        self._said: set[str] = set()

    def see(self, scope: Scope) -> None:
        if _TELLING.isdisjoint(name for name, _ in scope["headers"]):
            return
        for kind, fault in self._faults_in(scope):
            if kind not in self._said:
                self._said.add(kind)
                log.warning("%s", fault)

    def _faults_in(self, scope: Scope) -> Iterator[tuple[str, str]]:
        peer, chain = address_of(scope), header(scope, b"x-forwarded-for")
        # The server has already put a trusted proxy's word for the visitor in the peer's place.
        is_believed = chain is not None and peer in chain
        is_forwarded = chain or header(scope, b"x-forwarded-proto") or header(scope, b"x-real-ip")
        # Anyone can send these headers, so the host is never told to trust a public address.
        if is_forwarded and not is_believed and _is_private(peer):
            if chain:
                yield "untrusted", _UNTRUSTED.format(peer=peer)
            else:
                yield "nameless", _NAMELESS.format(peer=peer)
        if scope["type"] == "http" and header(scope, b"sec-websocket-key"):
            yield "upgrade", _NO_UPGRADE
        origin = _origin(header(scope, b"origin") or "")
        if origin is None or header(scope, b"sec-fetch-site") != "same-origin":
            return
        if is_believed and origin.startswith("https") and not is_secure(scope):
            yield "scheme", _NO_SCHEME
        if self._public is None:
            if origin.partition("://")[2] != header(scope, b"host"):
                yield "host", _OTHER_HOST.format(origin=origin[:100])
        elif origin != self._public and not only_this_computer(origin):
            yield "address", _OTHER_ADDRESS.format(origin=origin[:100], public=self._public)


_UNTRUSTED = (
    "A request was forwarded by {peer}, which is not in trusted_proxies. "
    f"If that is your proxy, add it. Until then, {_SHARED}."
)
_NAMELESS = f"The proxy at {{peer}} sends no X-Forwarded-For, so {_SHARED}. Have it send one."
_NO_UPGRADE = (
    "A WebSocket arrived as a plain request, so pages cannot follow their matches live. "
    "Have the proxy pass on the Upgrade and Connection headers."
)
_NO_SCHEME = "A visitor uses HTTPS, but the proxy does not say so. Have it send X-Forwarded-Proto."
_OTHER_HOST = (
    "A visitor is at {origin!r}, but the proxy sends another Host, so forms are refused. "
    "If that is this site's address, set public_url to it."
)
_OTHER_ADDRESS = (
    "A visitor is at {origin!r}, but links and QR codes lead to public_url, which is {public}. "
    "If that is not this site's address, correct it."
)


def _origin(url: str) -> str | None:
    """Writes an address as a browser's `Origin` does. It gives None for what is not an address."""
    try:
        parts = urlsplit(url.lower())
        usual = parts.port == (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
    if not parts.hostname or parts.query or parts.fragment or parts.username:
        return None
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if usual else parts.netloc}"


def _network(text: str) -> IPv4Network | IPv6Network | None:
    try:
        return ip_network("0.0.0.0/0" if text == "*" else text)
    except ValueError:
        return None


def _is_loopback(address: str) -> bool:
    return bool((network := _network(address)) and network.is_loopback)


def _is_private(address: str) -> bool:
    try:
        return ip_address(address.removeprefix("::ffff:")).is_private
    except ValueError:
        return False
