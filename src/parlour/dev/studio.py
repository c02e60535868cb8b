"""Keeps the workbench in step with the files, and wakes the pages when anything changes."""

import asyncio
from collections.abc import Callable

from parlour.dev.chat import BenchChat
from parlour.dev.playtests import Playtest
from parlour.dev.switch import LanguageSwitch
from parlour.dev.watching import Sources
from parlour.dev.workbench import Workbench
from parlour.engine import Events, UnknownGame
from parlour.kit.testing.faults import Fault
from parlour.kit.testing.script import Script
from parlour.kit.testing.setups import Wishes

_POLL_SECONDS = 0.25


class Studio:
    """Everything that `parlour dev` holds: the game's files, a match, its chat and a playtest."""

    def __init__(self, name: str, wishes: Wishes, seed: int) -> None:
        """Raises `UnknownGame` if there is no such game. Broken rules are shown, to be mended."""
        self.sources = Sources(name)
        self.bench = Workbench(wishes, seed)
        self.chat = BenchChat()
        self.language = LanguageSwitch()
        self.playtest: Playtest | None = None
        self.loads = 0
        self.listeners: set[Callable[[Events | None], None]] = set()
        self._announced: Events | None = None
        self._load()
        self.announce()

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

    def open(self, script: Script) -> None:
        self.bench.open(script)
        self.chat = BenchChat()

    def announce(self) -> None:
        """Tells each page of a change. If it was a step, they are given its events to play."""
        events = self.bench.position.events if self.bench.positions else None
        news, self._announced = None if events is self._announced else events, events
        for listener in self.listeners:
            listener(news)

    def _load(self) -> None:
        self.loads += 1
        try:
            self.bench.adopt(self.sources.load())
        except Fault as fault:
            self.bench.fail(fault)
        if self.bench.game is not None:
            self.language.read(self.bench.game)
