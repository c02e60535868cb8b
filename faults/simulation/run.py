"""One run, from one seed."""

import asyncio
import gc
import hashlib
import logging
import random
import secrets
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from faults.notes import Notes
from faults.simulation.callers import Diary
from faults.simulation.checks import problems_in, timeouts_in
from faults.simulation.clients import CashClient, Client, QuickClient
from faults.simulation.games import GAMES, ROUNDS, SECONDS
from faults.simulation.loop import VirtualLoop, true_time
from faults.simulation.nodes import open_line
from faults.simulation.parties import Party
from faults.simulation.sleepers import Sleepers
from faults.simulation.undoing import UNDOINGS
from faults.simulation.world import World
from faults.verdict import examine
from parlour.store.opening import open_database

CRASHES = 25
_CLIENTS = ["sound"] * 2 + ["trivia"] + ["faulty"] * 2
_QUICK_PLAYERS = 3
_LONGEST_FAULT = 30


@dataclass
class Outcome:
    problems: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    logged: list[str] = field(default_factory=list)
    digest: str = ""
    """Of when each step was committed. A seed always gives the same."""


def simulate(seed: int, undo: str | None = None, crashes: int = CRASHES) -> Outcome:
    outcome, loop = Outcome(), VirtualLoop()
    with tempfile.TemporaryDirectory(prefix="parlour-simulation-") as folder:
        path, notes, rng = Path(folder, "parlour.db"), Notes(), random.Random(seed)
        asyncio.run(_create(path))
        with _make_believe(loop, rng, outcome.logged, undo):
            loop.run(_play(path, rng, notes, outcome, crashes))
        problems, counts = asyncio.run(examine(str(path), notes, GAMES))
    outcome.problems += [each for each in problems if "of faulty is parked" not in each]
    outcome.problems += loop.errors
    outcome.counts += counts
    outcome.counts.update({"moves acknowledged": notes.moves.total(), "503s": notes.unavailable})
    return outcome


async def _create(path: Path) -> None:
    await (await open_database(str(path), serving=False, create=True)).close()


@contextmanager
def _make_believe(
    loop: VirtualLoop, rng: random.Random, logged: list[str], undo: str | None
) -> Iterator[None]:
    """Replaces all that the hall takes from outside: its database, its clocks, and chance."""

    def keep(record: logging.LogRecord) -> None:
        logged.append(f"{true_time():.3f} {record.getMessage()}")

    with ExitStack() as stack:
        # A collection would unwind a crashed node's tasks, at a moment that no seed decides.
        gc.disable()
        stack.callback(gc.enable)
        for each in (
            patch("parlour.hall.hall.open_database", open_line),
            *(patch(f"{name}.perf_counter", loop.time) for name in _timed_modules()),
            patch("parlour.hall.meter.threads.thread_time", lambda: 0),
            patch.object(secrets, "token_bytes", lambda size=None: rng.randbytes(size or 32)),
            patch.object(logging.getLogger("parlour"), "handle", keep),
            *UNDOINGS.get(undo or "", ()),
        ):
            stack.enter_context(each)
        yield


def _timed_modules() -> list[str]:
    hall = (name for name in sys.modules if name.startswith("parlour.hall."))
    return [name for name in hall if hasattr(sys.modules[name], "perf_counter")]


async def _play(
    path: Path, rng: random.Random, notes: Notes, outcome: Outcome, crashes: int
) -> None:
    world, diary = World(path, rng), Diary(notes)
    clients = [
        *(Client(world, diary, game) for game in _CLIENTS),
        *(QuickClient(world, diary, "pot") for _ in range(_QUICK_PLAYERS)),
        CashClient(world, diary, "holdem"),
        Party(world, diary, "pot"),
        Party(world, diary, "party"),
        Sleepers(world, diary, "golf"),
    ]
    playing = [asyncio.create_task(client.play()) for client in clients]
    await world.break_things(crashes)
    world.post.is_mended = True
    await asyncio.sleep(_LONGEST_FAULT)
    for client in clients:
        client.is_leaving = True
    stored = world.store.reader
    for _ in range(3 * ROUNDS * SECONDS):
        await asyncio.sleep(1)
        in_play = stored.execute("SELECT 1 FROM matches WHERE status = 'playing'").fetchall()
        if not in_play and all(task.done() for task in playing):
            break
    for task in playing:
        if why := "It was never answered." if task.cancel() else task.exception():
            outcome.problems.append(f"A client could not go on. {why!r}")
    outcome.problems += problems_in(world, diary, outcome.logged)
    outcome.counts += world.faults + diary.counts
    outcome.counts["deadlines"] = len(timeouts_in(stored))
    outcome.counts["seconds simulated"] = round(true_time())
    outcome.digest = hashlib.sha256(repr(world.store.committed_at).encode()).hexdigest()[:16]
    await world.close()
