"""Argon2id, on a few threads of its own, so that sign-ins cannot hold up play."""

import asyncio
import os
import secrets
import sys
import unicodedata
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from parlour.engine import Text
from parlour.hall.errors import Invalid, busy

T = TypeVar("T")

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 256
THREADS = 2
MOST_WAITING = 32

_HASHER = PasswordHasher(time_cost=3, memory_cost=32 * 1024, parallelism=1)


def _decoy() -> str:
    """A hash of no password, which costs as much to check as a real one."""
    salt, digest = (
        b64encode(secrets.token_bytes(length)).decode().rstrip("=")
        for length in (_HASHER.salt_len, _HASHER.hash_len)
    )
    costs = f"m={_HASHER.memory_cost},t={_HASHER.time_cost},p={_HASHER.parallelism}"
    return f"$argon2id$v=19${costs}${salt}${digest}"


def _as_bytes(password: str) -> bytes:
    """Keyboards differ in how they spell an accent."""
    return unicodedata.normalize("NFKC", password[: LONGEST_PASSWORD + 1]).encode(errors="replace")


def _verify(stored: str, password: bytes) -> bool:
    try:
        return _HASHER.verify(stored, password)
    except VerifyMismatchError:
        return False


def check_new_password(password: str) -> None:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        detail = Text(
            "A password has {least} to {most} characters.",
            least=SHORTEST_PASSWORD,
            most=LONGEST_PASSWORD,
        )
        raise Invalid("bad_password", detail)


def _give_way() -> None:
    """Lets moves have the processor before this thread. Only Linux has a priority for each."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)


class Passwords:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS, "parlour-passwords", _give_way)
        self._waiting = 0
        self._decoy = _decoy()

    async def hash(self, password: str) -> str:
        return await self._in_turn(lambda: _HASHER.hash(_as_bytes(password)))

    async def matches(self, stored: str | None, password: str) -> bool:
        """Does the same work where nothing is stored, so that the time taken tells nothing."""
        return await self._in_turn(lambda: _verify(stored or self._decoy, _as_bytes(password)))

    async def _in_turn(self, work: Callable[[], T]) -> T:
        if self._waiting >= MOST_WAITING:
            raise busy()
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
