"""Reads what a host uploads, and checks it away from the event loop, since that can be slow."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from litestar.datastructures import UploadFile
from litestar.exceptions import HTTPException
from msgspec import Struct

from parlour.games.escape.bundled import bundled_scenarios
from parlour.games.escape.bundles import Bundle, Named, read_bundle
from parlour.games.escape.files import MB, MOST_IN_ALL, Contents, by_key
from parlour.games.escape.review import missing_files, review
from parlour.games.escape.room import read_script, script_of
from parlour.plugin import Refused
from parlour.plugin.web import Form, Request, Server
from parlour.puzzles import MAX_SCENARIO_BYTES, Scenario

T = TypeVar("T")

_MOST_WARNINGS = 100


class Checked(Struct, frozen=True):
    scenario: Scenario
    script: str
    warnings: list[str]
    contents: Contents
    missing: list[str]
    """The files that its texts name and that did not come with it."""


class Uploads:
    def __init__(self, server: Server) -> None:
        self._limit = server.limit(30, "scenario files from one address")
        self._megabytes = server.limit(100, "MB of files for one address")
        self._one_at_a_time = asyncio.Lock()

    def admit(self, request: Request) -> None:
        """Charges for a body before it is read."""
        length = request.content_length
        if length is None and "transfer-encoding" in request.headers:
            length = MB
        self.charge(request.address, min(length or 0, MOST_IN_ALL))

    def charge(self, address: str, size: int) -> None:
        for _ in range(size // MB):
            self._megabytes.spend(address)

    async def read_form(self, request: Request, form: Form) -> list[Named]:
        """Puts the text fields in `form`, and gives the files that were chosen."""
        self.admit(request)
        try:
            parts = (await request.form()).multi_items()
        except HTTPException as error:
            if error.status_code == 413:
                raise too_large() from None
            raise Refused(422, "bad_request", "That form could not be read.") from None
        except (UnicodeError, LookupError):
            raise Refused(422, "bad_request", "That form is not UTF-8.") from None
        files = []
        for name, value in parts:
            if isinstance(value, str):
                form.append((name, value))
            elif isinstance(value, UploadFile) and value.filename:
                files.append((value.filename, await value.read()))
        return files

    async def check(self, address: str, files: Sequence[Named], bundled: str = "") -> Checked:
        """The files, or else the bundled scenario. Raises `InvalidScenario`."""
        if not files:
            return checked(Bundle(_bundled(bundled)))
        self._limit.spend(address)  # A file that is refused costs as much as a good one.
        return await self.apart(lambda: checked(read_bundle(files)))

    async def apart(self, work: Callable[[], T]) -> T:
        async with self._one_at_a_time:
            return await asyncio.to_thread(work)


def too_large() -> Refused:
    limits = f"{MAX_SCENARIO_BYTES // 1024} KiB, and its files {MOST_IN_ALL // MB} MB in all"
    return Refused(413, "too_large", f"That is too large: a scenario can be up to {limits}.")


def _bundled(name: str) -> Scenario:
    if name not in bundled_scenarios():
        names = ", ".join(bundled_scenarios())
        raise Refused(422, "bad_scenario", f"Choose a scenario file, or a bundled one: {names}.")
    return bundled_scenarios()[name]


def checked(bundle: Bundle) -> Checked:
    script = script_of(bundle.scenario)
    read_script(script)  # So that the rules, which run on the loop, find it read already.
    warnings = [*bundle.doubts, *review(bundle.scenario, by_key(bundle.contents))][:_MOST_WARNINGS]
    said = [each.message if each.path == "$" else str(each) for each in warnings]
    missing = missing_files(bundle.scenario, by_key(bundle.contents))
    return Checked(bundle.scenario, script, said, bundle.contents, missing)
