"""Services on loopback, and a subscriber who reads a push by the RFCs, with no push library."""

import hmac
import json
import queue
import re
import socket
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from aiosmtpd.controller import Controller
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

P256 = ec.SECP256R1()


def unpacked(text):
    return urlsafe_b64decode(text + "==")


def packed(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def _hkdf(salt, secret, info, length):
    return hmac.digest(hmac.digest(salt, secret, "sha256"), info + b"\1", "sha256")[:length]


class Subscriber:
    """By default it has the keys of the worked example in RFC 8291."""

    def __init__(self, key="q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94"):
        self.key = ec.derive_private_key(int.from_bytes(unpacked(key)), P256)
        self.point = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.keys = {"p256dh": packed(self.point), "auth": "BTBZMqHH6r4Tts7J_aSIgg"}

    def decrypt(self, body):
        salt, size, sender, record = body[:16], int.from_bytes(body[16:20]), body[21:86], body[86:]
        assert body[20] == 65 and len(record) <= size and len(body) <= 4096
        shared = self.key.exchange(
            ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(P256, sender)
        )
        info = b"WebPush: info\0" + self.point + sender
        secret = _hkdf(unpacked(self.keys["auth"]), shared, info, 32)
        key = _hkdf(salt, secret, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _hkdf(salt, secret, b"Content-Encoding: nonce\0", 12)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return padded[:-1]


def signed_claims(authorization, public_key):
    """Checks the header of RFC 8292 against the key that the browser subscribed with."""
    found = re.fullmatch(r"vapid t=(([\w-]+)\.([\w-]+))\.([\w-]+), ?k=([\w-]+)", authorization)
    signed, head, claims, signature, key = found.groups()
    assert key == public_key and json.loads(unpacked(head))["alg"] == "ES256"
    raw = unpacked(signature)
    assert len(raw) == 64
    der = utils.encode_dss_signature(int.from_bytes(raw[:32]), int.from_bytes(raw[32:]))
    verifier = ec.EllipticCurvePublicKey.from_encoded_point(P256, unpacked(key))
    verifier.verify(der, signed.encode(), ec.ECDSA(hashes.SHA256()))
    return json.loads(unpacked(claims))


class Service:
    """This HTTP service gives its `answers` in turn, as `(status, headers)`, and then `usual`."""

    def __init__(self):
        self.requests, self.answers, self.usual, service = queue.Queue(), [], (201, {}), self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                status, headers = service.answers.pop(0) if service.answers else service.usual
                got = {"path": self.path, "headers": self.headers, "body": body, "status": status}
                service.requests.put(SimpleNamespace(**got, at=time.time()))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def next(self):
        return self.requests.get(timeout=45)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class MailServer:
    def __init__(self, **options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.mails = queue.Queue()
        self._server = Controller(self, "127.0.0.1", self.port, ready_timeout=30, **options)
        self._server.start()

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        mail.recipients, mail.raw = envelope.rcpt_tos, envelope.content.decode()
        mail.links = re.findall(r"http\S+", mail.get_content())
        self.mails.put(mail)
        return "250 OK"

    def next(self):
        return self.mails.get(timeout=30)

    def close(self):
        self._server.stop()
