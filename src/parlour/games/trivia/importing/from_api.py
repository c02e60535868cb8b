"""A patient client of Open Trivia DB's API."""

import asyncio
from typing import Any

import httpx
import msgspec

API = "https://opentdb.com"
PAUSE_SECONDS = 5.2
"""The API takes one call in five seconds."""
LARGEST_BATCH = 50
TRIES = 5
LARGEST_REPLY = 1_000_000

FINE, TOO_FEW, BAD_PARAMETER, UNKNOWN_TOKEN, EXHAUSTED, TOO_FAST = range(6)


class FetchFailed(Exception):
    """The API could not be used. The message says why."""


class _Reply(msgspec.Struct):
    """This is the body of any reply from the API."""

    response_code: int
    results: list[Any] = []
    token: str = ""


class OpenTrivia:
    """`OpenTrivia` fetches each question once, by way of a session token."""

    def __init__(self, client: httpx.AsyncClient, filters: dict[str, str], pause: float) -> None:
        self._client, self._filters, self._pause = client, filters, pause
        self._token = ""
        self._largest = LARGEST_BATCH
        self._called = False

    async def batch(self, wanted: int) -> list[Any]:
        """Returns up to `wanted` more questions as the API sends them, or [] if none is left."""
        renewals = 0
        while self._largest:
            amount = min(wanted, self._largest)
            self._token = self._token or await self._new_token()
            query = {**self._filters, "amount": str(amount), "token": self._token}
            reply = await self._call("api.php", query)
            if reply.response_code == FINE:
                return reply.results
            if reply.response_code in (TOO_FEW, EXHAUSTED):
                self._largest = amount // 2  # No partial batch is ever sent.
            elif reply.response_code == UNKNOWN_TOKEN and renewals < TRIES:
                self._token, renewals = "", renewals + 1
            else:
                reasons = {BAD_PARAMETER: "a parameter is bad", UNKNOWN_TOKEN: "no token works"}
                reason = reasons.get(reply.response_code, "an unknown code")
                raise FetchFailed(f"The API answered with code {reply.response_code}: {reason}.")
        return []

    async def _new_token(self) -> str:
        reply = await self._call("api_token.php", {"command": "request"})
        if not reply.token:
            raise FetchFailed(f"The API gave no token (code {reply.response_code}).")
        return reply.token

    async def _call(self, path: str, query: dict[str, str]) -> _Reply:
        for _ in range(TRIES):
            if self._called:
                await asyncio.sleep(self._pause)
            self._called = True
            try:
                status, body = await self._get(path, query)
                reply = msgspec.json.decode(body, type=_Reply)
            except httpx.HTTPError as error:
                problem = f"it could not be reached ({str(error) or type(error).__name__})"
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                problem = f"its reply (HTTP {status}) was not Open Trivia DB's JSON"
            else:
                if reply.response_code != TOO_FAST:
                    return reply
                problem = "it says that this address is calling too often"
        raise FetchFailed(f"Gave up on {self._client.base_url} after {TRIES} tries: {problem}.")

    async def _get(self, path: str, query: dict[str, str]) -> tuple[int, bytes]:
        async with self._client.stream("GET", path, params=query) as response:
            body = b""
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > LARGEST_REPLY:
                    raise FetchFailed(f"The API's reply is over {LARGEST_REPLY:,} bytes.")
            return response.status_code, body
