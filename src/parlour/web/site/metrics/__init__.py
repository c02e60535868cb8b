"""Prometheus metrics, at /metrics. They need no database, so they answer through an outage."""

import hmac
from contextlib import nullcontext
from ipaddress import ip_address
from pathlib import Path

from litestar import Response, get
from prometheus_client.exposition import choose_encoder

from parlour.hall.errors import Refused
from parlour.hall.plugins.declaring import Plugin
from parlour.web.site.metrics.collector import registry_for
from parlour.web.site.page_request import PageRequest
from parlour.web.transport.loopback import only_this_computer

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip", "via")


@get("/metrics", include_in_schema=False)
async def metrics(request: PageRequest) -> Response[bytes]:
    _admit(request)
    encode, content_type = choose_encoder(request.headers.get("accept", ""))
    return Response(encode(request.site.parts["metrics"]), headers={"content-type": content_type})


def _admit(request: PageRequest) -> None:
    if token := request.site.settings.metrics_token:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        is_right = hmac.compare_digest(given.strip().encode("latin-1"), token.encode())
        if scheme.lower() != "bearer" or not is_right:
            raise Refused(401, "bad_token", "Send the metrics_token setting as a bearer token.")
    elif not _is_loopback(request.address) or _may_be_from_a_proxy(request):
        detail = "Metrics are only for callers known to be on this machine. Set metrics_token."
        raise Refused(403, "not_local", detail)


def _may_be_from_a_proxy(request: PageRequest) -> bool:
    """A proxy or a tunnel on this machine calls from loopback, for anyone at all."""
    settings, headers = request.site.settings, request.headers
    if any(name in headers for name in _PROXY_HEADERS):
        return True
    if not only_this_computer(f"//{headers.get('host', '')}"):
        return True
    # Only a proxy can lead from a public address to a server on loopback. One that the host has
    # not declared may leave no trace in a request.
    is_public = settings.public_url is not None and not only_this_computer(settings.public_url)
    is_on_loopback = settings.host == "localhost" or _is_loopback(settings.host)
    return is_public and is_on_loopback and not settings.trusted_proxies


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


plugin = Plugin(
    folder=Path(__file__).parent,
    routes=[metrics],
    lifespan=lambda site: nullcontext(registry_for(site)),
)
