"""Keeps the workbench in step with the files, and wakes the pages when anything changes."""

import asyncio

from parlour.dev.watching import Sources
from parlour.dev.workbench import Workbench
from parlour.engine import UnknownGame
from parlour.kit.testing.faults import Fault
from parlour.kit.testing.setups import Wishes

_POLL_SECONDS = 0.25


class Studio:
    def __init__(self, name: str, wishes: Wishes, seed: int) -> None:
        """Raises `UnknownGame`. Rules that are there but broken are shown, and can be mended."""
        self.sources = Sources(name)
        self.bench = Workbench(wishes, seed)
        self.loads = 0
        self.changed = asyncio.Event()
        self._load()

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if self.sources.changed():
                self.reload()

    def reload(self) -> None:
        try:
            self._load()
        except UnknownGame as error:
            self.bench.fail(error)
        self.announce()

    def announce(self) -> None:
        waited_on, self.changed = self.changed, asyncio.Event()
        waited_on.set()

    def _load(self) -> None:
        self.loads += 1
        try:
            self.bench.adopt(self.sources.load())
        except Fault as fault:
            self.bench.fail(fault)
