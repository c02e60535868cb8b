"""Has bots take their turns, away from the event loop."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from multiprocessing.connection import wait
from typing import Any

import msgspec

from parlour.bots import NoMove, choose, find_bot
from parlour.engine.finding import find_game
from parlour.engine.game import Game
from parlour.engine.match import Match
from parlour.hall.dispatch.queue import Queue
from parlour.hall.errors import Refused, log, rules_failed
from parlour.hall.tables.commands import Look, MakeBotMove
from parlour.hall.tables.table import Table

_PAUSE_AFTER_A_FAULT = 30
_RESIGNED = (
    "The bot in seat %d of %s match %s resigned, because no move is listed for it at the wait %s."
    " Give that wait `options`, in which `between` and `subset` can leave a field open."
)


class BotRunner:
    """Keeps nothing that matters: a table says whose turn it is, before and after a restart."""

    def __init__(self, sources: Mapping[str, str], seconds: float, queue: Queue) -> None:
        """A game with a source to load it from is played in other processes; others in threads."""
        self._sources, self._seconds, self._queue = sources, seconds, queue
        self._thinking: dict[tuple[str, int], asyncio.Task[None]] = {}
        self._processes: ProcessPoolExecutor | None = None

    def look_at(self, table: Table) -> None:
        if table.has_bots and table.status == "playing" and table.match:
            for _, seat in table.awaited():
                if (bot := table.seats[seat].bot) and (table.id, seat) not in self._thinking:
                    turn = self._take_turn(table.id, table.match, seat, bot)
                    self._thinking[table.id, seat] = asyncio.create_task(turn)

    async def _take_turn(self, match_id: str, match: Match[Any], seat: int, bot: str) -> None:
        try:
            move = await self._think(match, seat, bot)
            update = await self._queue.ask(match_id, MakeBotMove(seat, move, match.seq))
            if move is None and update.seat == seat:
                waits = " and ".join(repr(request.name) for request in match.requests(seat))
                log.warning(_RESIGNED, seat, match.game.name, match_id, waits)
        except Refused as refusal:
            if refusal.code not in ("stale", "late", "game_over", "unavailable"):
                await asyncio.sleep(_PAUSE_AFTER_A_FAULT if refusal.status == 500 else 1)
        except Exception as error:
            rules_failed(f"a bot's turn in match {match_id}", error)
            await asyncio.sleep(_PAUSE_AFTER_A_FAULT)
        finally:
            del self._thinking[match_id, seat]
        # It may be this seat's turn again, and nothing else would say so.
        self._queue.send(match_id, Look())

    async def _think(self, match: Match[Any], seat: int, bot: str) -> Any:
        source = self._sources.get(match.game.name)
        if source is None or bot == "random":
            return await asyncio.to_thread(_choose, match, seat, bot, self._seconds)
        if self._processes is None:
            workers = max((os.cpu_count() or 2) - 1, 1)
            context = multiprocessing.get_context("spawn")
            self._processes = ProcessPoolExecutor(min(workers, 4), context, _become_a_worker)
        try:
            job = (source, match.save(), seat, bot, self._seconds)
            return await asyncio.wrap_future(self._processes.submit(_choose_from_save, *job))
        except BrokenExecutor:
            self._processes = None
            raise

    async def close(self) -> None:
        turns = list(self._thinking.values())
        for turn in turns:
            turn.cancel()
        await asyncio.gather(*turns, return_exceptions=True)
        if self._processes is not None:
            await asyncio.to_thread(self._processes.shutdown, cancel_futures=True)


def _choose(match: Match[Any], seat: int, bot: str, seconds: float) -> Any:
    """The move in its JSON form, which can leave a process. None if there is none to make."""
    try:
        return msgspec.to_builtins(
            choose(find_bot(bot), match, seat, seconds=seconds), str_keys=True
        )
    except NoMove:
        return None


@cache
def _game(source: str) -> Game[Any]:
    return find_game(source)


def _choose_from_save(source: str, save: bytes, seat: int, bot: str, seconds: float) -> Any:
    return _choose(_game(source).load(save), seat, bot, seconds)


def _become_a_worker() -> None:
    """Leaves Ctrl-C to the server, gives way to it, and ends with it even if it is killed."""

    def follow(server: multiprocessing.process.BaseProcess) -> None:
        wait([server.sentinel])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=follow, args=[multiprocessing.parent_process()], daemon=True).start()
