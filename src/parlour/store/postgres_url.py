"""Reads a PostgreSQL address as libpq does: from the URL, a service file and the environment.

asyncpg knows only some of libpq's parameters. Each of the others is put into terms that it does
know, or is dropped because nothing depends on it, or is refused because it asks for a protection.
"""

import configparser
import ipaddress
import os
import re
import ssl
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from parlour.store.database import CannotOpen

_SECONDS_TO_CONNECT = 5
_IPV6 = re.compile(r"[\da-f]*:[\da-f]*:", re.IGNORECASE)
_VERIFY = "To be sure of the server, and to encrypt, use sslmode=verify-full."


class _Lacking(NamedTuple):
    """A libpq parameter that can ask for a protection which asyncpg does not have."""

    variable: str
    harmless: tuple[str, ...]
    """The values that ask for nothing."""
    cannot: str
    instead: str = ""


_LACKING = {
    "channel_binding": _Lacking(
        "PGCHANNELBINDING", ("disable", "prefer"), "use channel binding", _VERIFY
    ),
    "gssencmode": _Lacking("PGGSSENCMODE", ("disable", "prefer"), "encrypt with GSSAPI", _VERIFY),
    "require_auth": _Lacking("PGREQUIREAUTH", (), "insist on a way of signing in", _VERIFY),
    "requirepeer": _Lacking("PGREQUIREPEER", (), "check which user runs the server"),
    "sslcertmode": _Lacking("PGSSLCERTMODE", ("allow",), "insist on or withhold a certificate"),
    "sslcrldir": _Lacking(
        "PGSSLCRLDIR", (), "read a folder of revocation lists", "Give them as one file, in sslcrl."
    ),
    "sslsni": _Lacking("PGSSLSNI", ("1",), "keep the host's name out of the TLS handshake"),
    "min_protocol_version": _Lacking("PGMINPROTOCOLVERSION", ("3.0",), "speak a later protocol"),
}
_VARIABLES = {
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "host": "PGHOST",
    "hostaddr": "PGHOSTADDR",
    "requiressl": "PGREQUIRESSL",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    **{name: each.variable for name, each in _LACKING.items()},
}
"""The variables that matter here. asyncpg reads the rest, such as PGPASSWORD, for itself."""
_NEEDLESS = (
    "fallback_application_name",
    "gssdelegation",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "max_protocol_version",
    "sslcompression",
    "tcp_user_timeout",
)
"""The parameters that are dropped. Parlour has its own ways to notice a dead connection."""


class Address(NamedTuple):
    """An `Address` is what asyncpg needs in order to connect."""

    url: str
    timeout: float
    numeric: dict[str, str]
    """The `hostaddr` of each host. It is empty if the hosts' names are to be looked up."""


def address_in(url: str) -> Address:
    """Raises `CannotOpen` for what cannot be honoured, and `ValueError` for a malformed URL."""
    start, in_url = _split(url)
    service = in_url.pop("service", None) or os.environ.get("PGSERVICE")
    in_environment = {name: os.environ.get(variable, "") for name, variable in _VARIABLES.items()}
    given: dict[str, str] = {}
    for source in (in_environment, _service(service) if service else {}, in_url):
        given |= _with_sslmode({name: value for name, value in source.items() if value})

    for name, lacking in _LACKING.items():
        if (value := given.pop(name, None)) and value not in lacking.harmless:
            is_variable = name not in in_url and value == in_environment[name]
            raise CannotOpen(
                f"Parlour's PostgreSQL driver cannot {lacking.cannot}, so it will not connect with "
                f"{lacking.variable if is_variable else name}={value}. "
                f"Remove that setting. {lacking.instead}".strip()
            )
    if given.get("sslrootcert") == "system":
        given |= _trusting_the_system(given.get("sslmode"))

    hosts, numeric = _hosts(given.pop("host", ""), given.pop("hostaddr", ""))
    if hosts:
        given["host"] = ",".join(f"[{each}]" if _IPV6.match(each) else each for each in hosts)
    timeout = float(given.pop("connect_timeout", 0))
    kept = {name: value for name, value in given.items() if name not in _NEEDLESS}
    query = f"?{urlencode(kept, quote_via=quote)}" if kept else ""
    return Address(start + query, timeout if timeout > 0 else _SECONDS_TO_CONNECT, numeric)


def _split(url: str) -> tuple[str, dict[str, str]]:
    """Returns the URL less its hosts and query, and its parameters, with `host` and `port`."""
    parts = re.fullmatch(r"(\w+://(?:[^@/?]*@)?)([^/?]*)([^?]*)\??(.*)", url)
    if parts is None:
        raise ValueError
    start, servers, database, query = parts.groups()
    hosts, ports = [], []
    for server in servers.split(","):
        if not (found := re.fullmatch(r"(?:\[(.+)\]|([^:\[\]]*))(?::(\d*))?", server)):
            raise ValueError
        hosts.append(unquote(found[1] or found[2]))
        ports.append(found[3])
    given = {"host": ",".join(hosts)}
    if any(ports):
        given["port"] = ",".join(port or "5432" for port in ports)
    return start + database, given | dict(parse_qsl(query))


def _service(name: str) -> dict[str, str]:
    """Returns the parameters of a service, from the user's own file or else from the system's."""
    own = (
        "~/AppData/Roaming/postgresql/.pg_service.conf" if os.name == "nt" else "~/.pg_service.conf"
    )
    paths = [Path(os.environ.get("PGSERVICEFILE") or os.path.expanduser(own))]  # noqa: PTH111
    if folder := os.environ.get("PGSYSCONFDIR"):
        paths.append(Path(folder, "pg_service.conf"))
    for path in paths:
        services = configparser.ConfigParser(delimiters="=", interpolation=None)
        try:
            services.read(path, "utf-8")
        except (configparser.Error, UnicodeError):
            # Its message would quote a line, which may hold a password.
            raise CannotOpen(f"{path} is not a valid PostgreSQL service file.") from None
        if services.has_section(name):
            return dict(services[name])
    places = " or ".join(map(str, paths))
    raise CannotOpen(f"There is no PostgreSQL service {name!r} in {places}.")


def _with_sslmode(given: dict[str, str]) -> dict[str, str]:
    """Puts `sslmode=require` in place of libpq's two older ways to say it."""
    if given.pop("requiressl", "").startswith("1"):
        given.setdefault("sslmode", "require")
    if given.get("ssl") == "true":
        del given["ssl"]
        given.setdefault("sslmode", "require")
    return given


def _trusting_the_system(sslmode: str | None) -> dict[str, str]:
    """Returns the parameters for `sslrootcert=system`, under which the name must be checked too."""
    if sslmode not in (None, "verify-full"):
        raise CannotOpen(f"sslrootcert=system needs sslmode=verify-full, and not {sslmode}.")
    if not (authorities := ssl.get_default_verify_paths().cafile):
        problem = "This system has no file of certificate authorities for sslrootcert=system."
        raise CannotOpen(f"{problem} Give sslrootcert the path of one.")
    return {"sslmode": "verify-full", "sslrootcert": authorities}


def _hosts(host: str, hostaddr: str) -> tuple[list[str], dict[str, str]]:
    """Returns the hosts' names, and the address of each if `hostaddr` gives any."""
    names = host.split(",") if host else []
    if not hostaddr:
        if not all(names):
            raise ValueError
        return names, {}
    addresses = hostaddr.split(",")
    names = names or addresses
    if len(names) != len(addresses):
        raise CannotOpen("hostaddr must have one address for each host, in the same order.")
    hosts, numeric = [], dict[str, str]()
    for name, address in zip(names, addresses, strict=True):
        try:
            ipaddress.ip_address(address)
        except ValueError:
            raise CannotOpen(f"hostaddr takes numeric addresses, and not {address!r}.") from None
        # A socket's folder is no name, and libpq connects to the address all the same.
        hosts.append(name if name and not name.startswith("/") else address)
        if numeric.setdefault(hosts[-1], address) != address:
            raise CannotOpen(f"hostaddr gives {name} two addresses, and Parlour can use only one.")
    return hosts, numeric
