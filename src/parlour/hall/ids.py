"""The ids of matches, and of other things that must not be guessed."""

import hmac
import secrets
from base64 import b32encode

from parlour.hall.time import SECOND
from parlour.store.database import WallClock


class Ids:
    def __init__(self, secret: str, clock: WallClock) -> None:
        self._secret, self._clock = secret.encode(), clock

    def fresh(self) -> str:
        """80 secret bits after the second, so that matches begun together share pages on disk."""
        second = self._clock() // SECOND % 32**4
        return b32encode(second.to_bytes(5) + secrets.token_bytes(10))[4:].decode().lower()

    def derived(self, *parts: str) -> str:
        """An id that is the same for the same parts, and that nobody outside can work out."""
        digest = hmac.digest(self._secret, repr(parts).encode(), "sha256")
        return b32encode(digest[:10]).decode().lower()
