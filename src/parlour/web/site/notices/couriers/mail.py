"""Email, as plain text, through the host's server."""

import secrets
import ssl
from email import policy
from email.message import EmailMessage
from email.utils import formataddr, formatdate, parseaddr
from urllib.parse import unquote, urlsplit

import aiosmtplib

from parlour.engine import Reader, Text
from parlour.hall.notices.letters import Letter, Rejected, TryAgain
from parlour.store.addresses import Address
from parlour.web.site.notices import wording
from parlour.web.site.notices.links import stop_path
from parlour.web.site.shared import Site

_UNFOLDED = policy.SMTP.clone(max_line_length=998)
"""Folding would encode the long link in `List-Unsubscribe`, which no mail program then reads."""
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


class Mail:
    def __init__(self, site: Site) -> None:
        self._site, settings = site, site.settings
        self._server, self._tls = urlsplit(settings.smtp_url or ""), ssl.create_default_context()
        name, self._sender = parseaddr(settings.mail_from or "")
        self._from = formataddr((name or settings.site_name, self._sender))
        self._domain = self._sender.partition("@")[2]
        self.site_url = (settings.public_url or "").rstrip("/")

    async def deliver(self, letter: Letter, address: Address) -> None:
        reader = wording.reader_of(self._site, address.language)
        news = wording.to_a_player(reader, letter)
        link = f"{self.site_url}/matches/{letter.match_id}"
        stop = self.site_url + stop_path(self._site.hall, address)
        why = wording.why_you_got_this(self._site.settings.site_name)
        message = self._message(address.target, reader, [news, news, link, why, stop], letter.id)
        message["List-Unsubscribe"] = f"<{stop}>"
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        await self._hand_in(message, address.target)

    async def send(self, to: str, reader: Reader, words: list[str]) -> None:
        """Sends a mail that is no notice. `words` has its subject and then its paragraphs."""
        await self._hand_in(self._message(to, reader, words, secrets.token_hex(10)), to)

    def _message(self, to: str, reader: Reader, words: list[str], own_id: str) -> EmailMessage:
        subject, *paragraphs = (reader.sentence(x) if isinstance(x, Text) else x for x in words)
        message = EmailMessage()
        message["From"], message["To"] = self._from, to
        message["Subject"] = " ".join(subject.split())
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = f"<{own_id}@{self._domain}>"
        message["Auto-Submitted"] = "auto-generated"
        message.set_content("\n\n".join(paragraphs), cte="quoted-printable")
        return message

    async def _hand_in(self, message: EmailMessage, to: str) -> None:
        """A failure is told only by its code, since a server's words may quote an address."""
        server, is_tls = self._server, self._server.scheme == "smtps"
        try:
            await aiosmtplib.send(
                message.as_bytes(policy=_UNFOLDED),
                sender=self._sender,
                recipients=[to],
                hostname=server.hostname,
                port=server.port or (465 if is_tls else 587),
                username=unquote(server.username) if server.username else None,
                password=unquote(server.password) if server.password else None,
                local_hostname=self._domain,
                use_tls=is_tls,
                start_tls=not is_tls and server.hostname not in _THIS_COMPUTER,
                tls_context=self._tls,
            )
        except aiosmtplib.SMTPRecipientsRefused as error:
            raise _failure(error.recipients[0].code) from None
        except aiosmtplib.SMTPDataError as error:
            raise _failure(error.code) from None
        except aiosmtplib.SMTPResponseException as error:  # The host can mend a refused login.
            raise TryAgain(f"SMTP {error.code}") from None


def _failure(code: int) -> Exception:
    return (Rejected if code >= 500 else TryAgain)(f"SMTP {code}")
