"""Checks the host's settings for notices, and the addresses that players give.

No message here quotes a setting that may hold a password.
"""

import re
from email.utils import parseaddr
from urllib.parse import urlsplit

from parlour.hall.settings import InvalidSettings, Settings

_ORIGIN = r"https?://[a-z\d.-]+(?::\d{1,5})?"
_ENDPOINT = re.compile(rf"({_ORIGIN})/[\w.~%:/?&=+-]{{1,2000}}", re.ASCII)
_KNOWN_SERVICE = re.compile(
    r"https://(fcm\.googleapis\.com|jmt17\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|([a-z\d-]+\.)+(push\.apple\.com|notify\.windows\.com))",
    re.ASCII,
)
_MAILBOX = re.compile(
    r"(?=.{,254}\Z)[\w'+-]+(\.[\w'+-]+)*@([a-z\d][a-z\d-]*\.)+[a-z][a-z\d-]+", re.ASCII | re.I
)


def push_service_of(endpoint: str, settings: Settings) -> str | None:
    """Gives the origin of a subscription's URL, if it is a service that may be sent to."""
    if found := _ENDPOINT.fullmatch(endpoint):
        origin = found[1]
        if _KNOWN_SERVICE.fullmatch(origin) or origin in settings.push_services:
            return origin
    return None


def is_mailbox(text: str) -> bool:
    """Whether this is one plain email address, which can stand in a header as it is."""
    return bool(_MAILBOX.fullmatch(text))


def check_settings(settings: Settings, is_standalone: bool) -> None:
    for origin in settings.push_services:
        if not re.fullmatch(_ORIGIN, origin, re.ASCII):
            raise InvalidSettings(
                f"push_services has {origin!r}, but each is a scheme, a host in lower case and "
                "perhaps a port, with no path, such as https://push.example.com"
            )
    if settings.notice_webhook:
        if not _is_url(settings.notice_webhook, "http", "https"):
            raise InvalidSettings("notice_webhook must be a whole http:// or https:// address.")
        if not (settings.public_url or is_standalone):
            raise InvalidSettings("notice_webhook needs public_url when Parlour is mounted.")
    if settings.smtp_url or settings.mail_from:
        _check_mail(settings)


def _check_mail(settings: Settings) -> None:
    if not (settings.smtp_url and settings.mail_from and settings.public_url):
        raise InvalidSettings(
            "Email needs all of smtp_url, mail_from and public_url, from which its links are made."
        )
    parts = _is_url(settings.smtp_url, "smtp", "smtps") and urlsplit(settings.smtp_url)
    if not parts or parts.path.strip("/") or parts.query or parts.fragment:
        raise InvalidSettings(
            "smtp_url must be like smtps://USER:PASSWORD@HOST:465 or smtp://USER:PASSWORD@HOST:587."
            " In a password, write / as %2F, ? as %3F, # as %23 and % as %25."
        )
    if not (settings.mail_from.isprintable() and is_mailbox(parseaddr(settings.mail_from)[1])):
        raise InvalidSettings("mail_from must be an email address, such as games@example.com.")


def _is_url(text: str, *schemes: str) -> bool:
    try:
        parts = urlsplit(text)
        is_whole = parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_whole and text.isprintable() and " " not in text
