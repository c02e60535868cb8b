"""Web Push: sent by RFC 8030, encrypted by RFC 8291, and signed by RFC 8292."""

import hashlib
import time
from urllib.parse import urlsplit

import http_ece
import msgspec
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid02

from parlour.hall.notices.letters import Gone, Letter, Rejected
from parlour.store.addresses import Address
from parlour.web.site.notices import wording
from parlour.web.site.notices.checking import push_service_of
from parlour.web.site.notices.couriers.posting import Poster, require_success
from parlour.web.site.notices.links import from_base64, stop_path, to_base64
from parlour.web.site.notices.subscriptions import Subscription
from parlour.web.site.shared import Site

_CURVE = ec.SECP256R1()
_LONGEST_KEPT = 3 * 86_400
_SIGNATURE_LASTS = 12 * 3600


class Push:
    def __init__(self, site: Site) -> None:
        self._site, self._poster = site, Poster()
        # It follows from the database's secret, so every node has it and a backup keeps it.
        seed = "".join(site.hall.ids.derived("vapid", part) for part in "abcd")
        number = int.from_bytes(hashlib.sha256(seed.encode()).digest()[:31]) + 1
        key = ec.derive_private_key(number, _CURVE)
        self._vapid = Vapid02(key, conf={"no-strict": True})  # Strictly, it refuses any port.
        point = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.public_key = to_base64(point)

    def can_encrypt_for(self, to: Subscription) -> bool:
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, from_base64(to.p256dh))
            return len(to.p256dh) <= 88 and len(to.auth) <= 24 and len(from_base64(to.auth)) == 16
        except ValueError:
            return False

    async def deliver(self, letter: Letter, address: Address) -> None:
        hall, to = self._site.hall, Subscription.of(address)
        if not await hall.database.read(to.is_signed_in()):
            raise Gone
        if (service := push_service_of(to.endpoint, hall.settings)) is None:
            raise Rejected("Its service is no longer in push_services.")
        body = http_ece.encrypt(
            self._message(letter, address),
            private_key=ec.generate_private_key(_CURVE),
            dh=from_base64(to.p256dh),
            auth_secret=from_base64(to.auth),
        )
        sender = urlsplit(hall.settings.public_url or to.site_url).hostname
        ends = int(time.time()) + _SIGNATURE_LASTS
        left = _LONGEST_KEPT if letter.seconds_left is None else letter.seconds_left
        headers = self._vapid.sign({"aud": service, "sub": f"https://{sender}", "exp": ends}) | {
            "content-encoding": "aes128gcm",
            "content-type": "application/octet-stream",
            "ttl": str(int(min(left, _LONGEST_KEPT))),
            "urgency": "normal" if letter.kind == "ended" else "high",
            # The service can read this, and a match's id would let it watch.
            "topic": hall.ids.derived("topic", address.id, letter.match_id),
        }
        if (status := await self._poster.post(to.endpoint, headers, body)) in (404, 410):
            raise Gone
        require_success(status)

    def _message(self, letter: Letter, address: Address) -> bytes:
        """Gives what `worker.js` shows. Its paths start from the site's root."""
        reader = wording.reader_of(self._site, address.language)
        message = {
            "id": letter.id,
            "title": self._site.settings.site_name,
            "body": wording.to_a_player(reader, letter),
            "path": f"/matches/{letter.match_id}",
            "stop": stop_path(self._site.hall, address),
            "stop_label": reader.sentence(wording.STOP),
        }
        return msgspec.json.encode({name: f"{each}" for name, each in message.items()})
