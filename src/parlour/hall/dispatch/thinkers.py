"""Where bots think: in other processes, which can be ended, or else in threads."""

import asyncio
import multiprocessing
import os
import secrets
import signal
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from multiprocessing.connection import wait
from typing import Any, TypeVar

import msgspec

from parlour.bots import NoMove, choose
from parlour.engine import Game, Match, find_game, move_at_a_timeout, watchdog
from parlour.hall.errors import place_of
from parlour.hall.meter.places import Places
from parlour.hall.meter.shares import Payer
from parlour.hall.meter.threads import MeteredThreads
from parlour.hall.meter.visits import start_unmetered
from parlour.hall.roster import Roster, load

T = TypeVar("T")

AS_AT_A_TIMEOUT = ""
"""In place of a bot's name: the move that the game makes when time is up."""
_GRACE = 10
"""Seconds past a turn's own, after which its process is ended. Loading a game counts too."""
_threads = MeteredThreads(thread_name_prefix="parlour-bot")
"""Not the loop's own, which a game's provider may have filled with calls that hang."""


class CutShort(Exception):
    """A bot failed or overran. The message is for the log, and holds no secret."""


class _Process:
    def __init__(self) -> None:
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _become_a_worker)
        self._pid = self._pool.submit(os.getpid)

    async def think(self, source: str, save: bytes, seat: int, bot: str, seconds: float) -> Any:
        await asyncio.shield(asyncio.wrap_future(self._pid))
        async with asyncio.timeout(seconds + _GRACE):
            job = self._pool.submit(_choose_from_save, source, save, seat, bot, seconds)
            return await asyncio.wrap_future(job)

    def end(self) -> None:
        if self._pid.done() and not self._pid.cancelled() and not self._pid.exception():
            with suppress(OSError):
                os.kill(self._pid.result(), getattr(signal, "SIGKILL", signal.SIGTERM))
        self._pool.shutdown(wait=False, cancel_futures=True)


class Thinkers:
    def __init__(self, sources: Mapping[str, str], roster: Roster) -> None:
        """Only a game with a source to load it from can be played in another process."""
        self._sources, self._roster = sources, roster
        self._places = Places(min(max((os.cpu_count() or 2) - 1, 1), 4))
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()
        self.is_closed = False

    async def think(
        self, match: Match[Any], seat: int, bot: str, seconds: float, payer: Payer
    ) -> Any:
        """Gives the move in its JSON form, or None if there is none."""
        leave = await self._places.take(payer)
        # A turn that is no longer wanted keeps its place until it has really ended.
        turn = start_unmetered(self._think(match, seat, bot, seconds))
        turn.add_done_callback(lambda _: leave())
        # Nobody may be left to ask for its error.
        turn.add_done_callback(lambda _: turn.cancelled() or turn.exception())
        return await asyncio.shield(turn)

    async def _think(self, match: Match[Any], seat: int, bot: str, seconds: float) -> Any:
        source, bot = self._sources.get(match.game.name), self._roster.source_of(match.game, bot)
        if source is None or self.is_closed:
            return await think_in_a_thread(match, seat, bot, seconds)
        process = self._idle.pop() if self._idle else _Process()
        self._all.add(process)
        try:
            return await process.think(source, match.save(), seat, bot, seconds)
        except (TimeoutError, BrokenExecutor) as error:
            process.end()
            self._all.discard(process)
            why = "did not answer in time" if isinstance(error, TimeoutError) else "died"
            raise CutShort(f"Its process {why}.") from None
        finally:
            if process in self._all:
                self._idle.append(process)

    def close(self) -> None:
        self.is_closed = True
        while self._all:
            self._all.pop().end()


async def think_in_a_thread(match: Match[Any], seat: int, bot: str, seconds: float) -> Any:
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(_threads, _choose, lambda: match, seat, bot, seconds)


async def look_in_a_thread(question: Callable[..., T], *args: Any) -> T:
    """Asks something of a match that runs its rules. It raises `CutShort` if they fail."""

    def look() -> T:
        try:
            with watchdog.watched():
                return question(*args)
        except BaseException as error:
            raise CutShort(place_of(error)) from None

    return await asyncio.get_running_loop().run_in_executor(_threads, look)


def _choose(match: Callable[[], Match[Any]], seat: int, bot: str, seconds: float) -> Any:
    try:
        with watchdog.watched():
            now = match()
        # Not watched, since a bot's file may take seconds to import its libraries.
        thinker = None if bot == AS_AT_A_TIMEOUT else load(bot, now.game)
        with watchdog.watched(extra_patience=seconds):
            if thinker is None:
                move = move_at_a_timeout(now, seat)
            else:
                move = choose(thinker, now, seat, secrets.token_hex(), seconds)
            return msgspec.to_builtins(move, str_keys=True)
    except NoMove:
        return None
    except BaseException as error:
        raise CutShort(place_of(error)) from None


@cache
def _game(source: str) -> Game[Any]:
    return find_game(source)


def _choose_from_save(source: str, save: bytes, seat: int, bot: str, seconds: float) -> Any:
    try:
        game = _game(source)  # Not watched, since a large library may take seconds to import.
    except BaseException as error:
        raise CutShort(place_of(error)) from None
    return _choose(lambda: game.load(save), seat, bot, seconds)


def _become_a_worker() -> None:
    """Leaves Ctrl-C to the server, gives way to it, and ends with it even if it is killed."""

    def follow(server: multiprocessing.process.BaseProcess) -> None:
        wait([server.sentinel])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=follow, args=[multiprocessing.parent_process()], daemon=True).start()
