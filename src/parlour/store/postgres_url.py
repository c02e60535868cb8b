"""Reads a URL as libpq's users write it. asyncpg would send what it does not know to the server."""

import logging
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode

_ONLY_LIBPQS = frozenset(
    {
        "channel_binding",
        "connect_timeout",
        "fallback_application_name",
        "gssdelegation",
        "gssencmode",
        "keepalives",
        "keepalives_count",
        "keepalives_idle",
        "keepalives_interval",
        "load_balance_hosts",
        "sslcompression",
        "sslsni",
        "tcp_user_timeout",
    }
)
"""Parlour has its own ways to notice a dead connection, so it needs none of those for that."""
_SECONDS_TO_CONNECT = 5


class Address(NamedTuple):
    url: str
    timeout: float


def address_in(url: str) -> Address:
    """Raises `ValueError` for a URL that will not do."""
    start, _, query = url.partition("?")
    given = dict(parse_qsl(query))
    for name in ("channel_binding", "gssencmode"):
        if given.get(name) == "require":
            logging.getLogger("parlour").warning(
                "The PostgreSQL driver cannot honour %s=require. Use sslmode=verify-full.", name
            )
    kept = {name: value for name, value in given.items() if name not in _ONLY_LIBPQS}
    timeout = float(given.get("connect_timeout", 0))
    rest = f"?{urlencode(kept, quote_via=quote)}" if kept else ""
    return Address(start + rest, timeout if timeout > 0 else _SECONDS_TO_CONNECT)
