"""Starts and stops the workbench's playtest, and keeps its report."""

import asyncio
import pickle
import sys
import time
from asyncio.subprocess import PIPE
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from parlour.dev.playtester import News, Order, Outcome, Progress
from parlour.engine import Game
from parlour.kit.playtesting.players import ROLLOUT

# With -P, no file in the author's folder can stand in for one of Python's modules.
_PROGRAM = "-P", "-c", "from parlour.dev.playtester import main; main()"
_REDRAW_SECONDS = 0.5
_CLOSING_SECONDS = 2


def bots_for(game: Game[Any]) -> list[str]:
    """Gives the bots that a page may choose. `FILE:NAME` is not one, since it runs any file."""
    return [*dict.fromkeys(["random", *game.bots, *[ROLLOUT] * bool(game.rollout), "search"])]


class Playtest:
    """A `Playtest` is under way in another process, or else has an outcome or a problem."""

    def __init__(self, order: Order, game: Game[Any], announce: Callable[[], None]) -> None:
        self.order = order
        self.game = game
        """The workbench's rules when it began, which shows whether they have been edited since."""
        self.progress: Progress | None = None
        self.outcome: Outcome | None = None
        self.problem = ""
        self._announce, self._stop = announce, asyncio.Event()
        self._task = asyncio.create_task(self._run())

    @property
    def is_running(self) -> bool:
        return self.outcome is None and not self.problem

    @property
    def is_stopping(self) -> bool:
        return self.is_running and self._stop.is_set()

    def stop(self) -> None:
        """Asks for a report on what has been played."""
        self._stop.set()

    def give_up(self) -> None:
        """Ends it at once, since with a slow bot even the report may be long in coming."""
        if self.is_running:
            self.problem = "It was stopped, with no report."
            self._task.cancel()

    async def close(self) -> None:
        self._stop.set()
        await asyncio.wait([self._task], timeout=_CLOSING_SECONDS)
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _run(self) -> None:
        try:
            await self._supervise()
        except (OSError, asyncio.IncompleteReadError):
            self.problem = "Its process ended early. The terminal may say why."
            self._announce()

    async def _supervise(self) -> None:
        # In a session of its own, so that Ctrl+C in the terminal reaches only the workbench.
        process = await asyncio.create_subprocess_exec(
            sys.executable, *_PROGRAM, stdin=PIPE, stdout=PIPE, start_new_session=True
        )
        orders, answers = process.stdin, process.stdout
        assert orders is not None
        assert answers is not None
        orders.write(pickle.dumps(self.order))
        stopping = asyncio.create_task(self._stop.wait())
        stopping.add_done_callback(lambda _: orders.close())
        try:
            await self._follow(answers)
            await process.wait()
        finally:
            stopping.cancel()
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    process.kill()  # Its workers end with it.
                await process.wait()

    async def _follow(self, answers: asyncio.StreamReader) -> None:
        drawn = 0.0
        while self.is_running:
            size = int.from_bytes(await answers.readexactly(4))
            news: News = pickle.loads(await answers.readexactly(size))
            if isinstance(news, Progress):
                self.progress = news
            elif isinstance(news, Outcome):
                self.outcome = news
            else:
                self.problem = news
            if not self.is_running or time.monotonic() - drawn > _REDRAW_SECONDS:
                drawn = time.monotonic()
                self._announce()
