"""The host's webhook. Slack reads `text`, Discord reads `content`, and a program the rest."""

import json
import re

from parlour.hall.notices.letters import Letter
from parlour.hall.settings import Settings
from parlour.store.addresses import Address
from parlour.web.site.notices import wording
from parlour.web.site.notices.couriers.posting import Poster, require_success
from parlour.web.site.shared import Site

_FULL_WIDTH = {ord(sign): ord(sign) + 0xFEE0 for sign in "@#<>&[]*_~`|\\:/"}
_DOT_IN_A_WORD = re.compile(r"([.。．｡․])(?=\S)")
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Webhook:
    def __init__(self, site: Site) -> None:
        self._site, self._poster = site, Poster()

    async def deliver(self, letter: Letter, address: Address) -> None:
        settings = self._site.settings
        url = f"{_site_url(settings)}/matches/{letter.match_id}"
        reader, name = wording.reader_of(self._site), _inert(letter.name or "")
        text = f"{wording.to_a_channel(reader, letter, name)} {url}"
        message: dict[str, object] = {
            "type": letter.kind,
            "id": letter.id,
            "match": letter.match_id,
            "game": letter.game,
            "name": name or None,
            "url": url,
            "text": text,
            "content": text,
            "allowed_mentions": {"parse": []},
        }
        headers, body = {"content-type": "application/json"}, json.dumps(message).encode()
        require_success(await self._poster.post(settings.notice_webhook or "", headers, body))


def _inert(name: str) -> str:
    """Respells a name so that no chat finds a mention, a link or markup in it."""
    return _DOT_IN_A_WORD.sub(r"\1 ", name.translate(_FULL_WIDTH))


def _site_url(settings: Settings) -> str:
    if settings.public_url:
        return settings.public_url.rstrip("/")
    host = _EVERYWHERE.get(settings.host, settings.host)
    return f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"
