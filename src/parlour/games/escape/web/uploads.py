"""Checks the scenario of a new event, away from the event loop, since a large one is slow."""

import asyncio

from msgspec import Struct

from parlour.games.escape.bundled import bundled_scenarios
from parlour.games.escape.room import read_script, script_of
from parlour.plugin import Refused
from parlour.plugin.web import Server
from parlour.puzzles import Scenario, warnings_for


class Checked(Struct, frozen=True):
    scenario: Scenario
    script: str
    warnings: list[str]


class Uploads:
    def __init__(self, server: Server) -> None:
        self._limit = server.limit(30, "scenario files from one address")
        self._one_at_a_time = asyncio.Lock()

    async def check(self, address: str, file: bytes | None, bundled: str) -> Checked:
        """The file, or else the bundled scenario. Raises `InvalidScenario`."""
        if file is None:
            return _checked(_bundled(bundled))
        self._limit.spend(address)  # A file that is refused costs as much as a good one.
        async with self._one_at_a_time:
            return await asyncio.to_thread(lambda: _checked(Scenario.from_json(file)))


def _bundled(name: str) -> Scenario:
    if name not in bundled_scenarios():
        names = ", ".join(bundled_scenarios())
        raise Refused(422, "bad_scenario", f"Choose a scenario file, or a bundled one: {names}.")
    return bundled_scenarios()[name]


def _checked(scenario: Scenario) -> Checked:
    script = script_of(scenario)
    read_script(script)  # So that the rules, which run on the loop, find it read already.
    return Checked(scenario, script, [str(each) for each in warnings_for(scenario)])
