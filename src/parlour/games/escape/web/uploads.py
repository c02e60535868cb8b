"""Reads what a host uploads, and checks it away from the event loop, since that can be slow."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from litestar.exceptions import HTTPException
from msgspec import Struct
from msgspec.structs import astuple

from parlour import Text
from parlour.games.escape import drafts
from parlour.games.escape.bundled import bundled_scenarios
from parlour.games.escape.bundles import Named, read_bundle
from parlour.games.escape.files import MB, MOST_IN_ALL, Contents, by_key
from parlour.games.escape.review import missing_files, review
from parlour.games.escape.room import script_of
from parlour.games.escape.web.locks import Locks
from parlour.plugin import Draft, File, Refused, SharedLock
from parlour.plugin.web import Form, Request, Server
from parlour.puzzles import MAX_SCENARIO_BYTES, Fault, Scenario

T = TypeVar("T")

_MOST_WARNINGS = 100


class Checked(Struct, frozen=True):
    scenario: Scenario
    script: str
    warnings: list[Fault]
    contents: Contents | list[File]
    """New files with their bytes, or a draft's files, which are stored already."""
    missing: list[str]
    """The files that its texts name and that did not come with it."""


class Uploads:
    def __init__(self, server: Server) -> None:
        self._limit = server.limit(30, "scenario files from one address")
        self._one_at_a_time = SharedLock()
        self._judging = SharedLock()
        self._next_from = Locks()
        """An address has one piece of work in line at a time, and pays for it before its next."""

    async def check(self, address: str, files: Sequence[Named], bundled: str = "") -> Checked:
        """The files, or else the bundled scenario. Raises `InvalidScenario`."""
        if not files:
            return await asyncio.to_thread(lambda: _checked(_bundled(bundled), []))
        self._limit.spend(address)  # A file that is refused costs as much as a good one.
        return await self.apart(address, lambda: _checked(*astuple(read_bundle(files))))

    async def check_draft(self, address: str, draft: Draft) -> Checked:
        """Raises `InvalidScenario`."""
        values = drafts.put_together(draft)
        return await self.apart(address, lambda: _checked(drafts.as_scenario(values), draft.files))

    async def judge(self, address: str, work: Callable[[], T]) -> T:
        """This has a turn of its own, so that no author's preview waits for an upload."""
        async with self._next_from.of(f"judging {address}"), self._judging:
            return await asyncio.to_thread(work)

    async def apart(self, address: str, work: Callable[[], T]) -> T:
        async with self._next_from.of(address), self._one_at_a_time:
            return await asyncio.to_thread(work)


async def read_form(request: Request) -> tuple[Form, list[Named]]:
    try:
        form, files = await request.uploads()
    except HTTPException:  # The only one that it lets through is for a body that is too large.
        raise too_large() from None
    check_length(form)
    return form, files


def check_length(form: Form) -> None:
    """Refuses more text than a draft could hold. Only a form's files may be larger."""
    if sum(len(value) for _, value in form) > MB:
        raise too_large()


def too_large() -> Refused:
    detail = Text(
        "That is too large: a scenario can be up to {script} KiB, and its files {files} MB in all.",
        script=MAX_SCENARIO_BYTES // 1024,
        files=MOST_IN_ALL // MB,
    )
    return Refused(413, "too_large", detail)


def _bundled(name: str) -> Scenario:
    if name not in bundled_scenarios():
        names = ", ".join(bundled_scenarios())
        detail = Text("Choose a scenario file, or a bundled one: {names}.", names=names)
        raise Refused(422, "bad_scenario", detail)
    return bundled_scenarios()[name]


def _checked(
    scenario: Scenario, contents: Contents | list[File], doubts: Sequence[Fault] = ()
) -> Checked:
    script, files = script_of(scenario), by_key(contents)
    warnings = [*doubts, *review(scenario, files)][:_MOST_WARNINGS]
    return Checked(scenario, script, warnings, contents, missing_files(scenario, files))
