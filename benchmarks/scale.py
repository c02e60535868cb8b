"""Whether a cost grows with the match, the database or the crowd. All of it is on SQLite."""

import itertools
import math
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import servers
from benchmarks.filling import fill
from benchmarks.generator import Generator
from benchmarks.machine import LOAD_CORE, allow_open_files, on_core, peak_megabytes
from benchmarks.report import interleave, middle, percentile, spread, table
from benchmarks.sizes import Sizes
from tests.serving import Server

_STRETCH = 10
_INTERVAL = 0.1
_SPARE_FILES = 500


class Comparison(NamedTuple):
    what: str
    small_case: str
    small: list[float]
    large_case: str
    large: list[float]


def _milliseconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def long_match(sizes: Sizes) -> list[Comparison]:
    early, late = [], []
    with servers.parlour() as server, Generator("parlour", server.port) as generator:
        generator.seat(1, "long")
        made = len(generator.play(sizes.long_match - 1, "long").latencies)
        # That put its players over their share of the server, and they would wait for the others.
        time.sleep(min(made / 1000, 10))
        for _ in range(math.ceil(sizes.samples / _STRETCH)):
            generator.seat(1, "new")
            generator.play(9, "new")
            early += generator.play(_STRETCH, "new").latencies
            late += generator.play(_STRETCH, "long").latencies
            generator.leave("new")
    return [Comparison("A move, ms", "from move 10", early, f"from move {made + 1:,}", late)]


def _requests(server: Server) -> dict[str, Callable[[], object]]:
    players = [server.player(), server.player()]
    match_id = players[0].create("endless")
    free = players[1].join(match_id).raise_for_status().json()["view"]["cells"]
    turns = itertools.count()

    def move() -> None:
        turn = next(turns)
        reply = players[turn % 2].move(match_id, "place", key=str(turn), cell=free.index(0))
        free[:] = reply.raise_for_status().json()["view"]["cells"]

    return {
        "The front page, ms": lambda: players[0].get("/").raise_for_status(),
        "The leaderboard, ms": lambda: players[0].get("/leaderboard").raise_for_status(),
        "A move over HTTP, ms": move,
    }


def full_database(sizes: Sizes) -> list[Comparison]:
    """An empty database's pages are also shorter, so one of a hundredth the size is timed too."""
    times: dict[str, tuple[list[float], ...]] = defaultdict(lambda: ([], [], []))
    with tempfile.TemporaryDirectory() as folder:
        databases = [Path(folder, f"{name}.db") for name in ("empty", "small", "full")]
        small, full = (
            _filled(db, sizes.stored_matches // part, sizes.ledger_rows // part)
            for db, part in zip(databases[1:], (100, 1), strict=True)
        )
        for repeat in range(1, sizes.repeats + 1):
            with ExitStack() as stack:
                running = []
                for side, db in enumerate(databases):
                    began = time.perf_counter()
                    running.append(stack.enter_context(servers.parlour(db)))
                    running[side].http.get("/healthz").raise_for_status()
                    times["Start-up, ms"][side].append((time.perf_counter() - began) * 1000)
                if repeat < sizes.repeats:
                    continue
                requests = [_requests(server) for server in running]
                with on_core(LOAD_CORE):
                    for what, _, side in itertools.product(
                        requests[0], range(sizes.samples), range(3)
                    ):
                        times[what][side].append(_milliseconds(requests[side][what]))
    comparisons = []
    for what, (on_empty, on_small, on_full) in times.items():
        comparisons.append(Comparison(what, "empty database", on_empty, full, on_full))
        if what.startswith("The "):
            comparisons.append(Comparison(what, small, on_small, full, on_full))
    return comparisons


def _filled(db: Path, matches: int, ledger_rows: int) -> str:
    fill(db, matches, ledger_rows)
    with closing(sqlite3.connect(db)) as connection:
        ((matches, ledger_rows),) = connection.execute(
            "SELECT count(*), (SELECT count(*) FROM ledger) FROM matches"
        )
    return f"{matches:,} matches, {ledger_rows:,} ledger rows"


def idle_sockets(sizes: Sizes) -> list[Comparison]:
    allow_open_files(sizes.sockets + _SPARE_FILES)
    with servers.parlour() as server, Generator("parlour", server.port) as generator:
        before = peak_megabytes(server.process.pid)
        sockets = 2 * len(generator.seat(math.ceil(sizes.sockets / 2)))
        after = peak_megabytes(server.process.pid)
    return [Comparison("Memory, MB", "no sockets", [before], f"{sockets:,} idle sockets", [after])]


def spectators(sizes: Sizes) -> list[Comparison]:
    allow_open_files(sizes.spectators + 2 * sizes.matches + _SPARE_FILES)
    moves = math.ceil(sizes.seconds / _INTERVAL)
    p99s: dict[str, list[float]] = {"unwatched": [], "watched": []}
    with ExitStack() as stack:
        thread = stack.enter_context(ThreadPoolExecutor(1))
        port = stack.enter_context(servers.parlour()).port
        others, stage, crowd = (stack.enter_context(Generator("parlour", port)) for _ in range(3))
        others.seat(sizes.matches)
        stage.seat(1, "unwatched")
        crowd.spectate(stage.seat(1, "watched")[0], sizes.spectators)
        crowd.give_way()  # Or the time that it takes to read would count against the server.
        others.play(_STRETCH)
        for _, group in itertools.product(range(sizes.repeats), p99s):
            show = thread.submit(stage.play, moves, group, interval=_INTERVAL)
            p99s[group].append(percentile(others.play(moves, interval=_INTERVAL).latencies, 99))
            show.result()
        shown = sizes.repeats * moves
        crowd_case = f"{crowd.spectated(shown * sizes.spectators) // shown:,} spectators"
    what = f"p99 of {sizes.matches:,} other matches, ms"
    return [Comparison(what, "no spectators", p99s["unwatched"], crowd_case, p99s["watched"])]


def commands(sizes: Sizes) -> list[Comparison]:
    lines = {
        "bare": [sys.executable, "-c", "pass"],
        "`import parlour`": [sys.executable, "-c", "import parlour"],
        "`parlour --help`": [sys.executable, "-m", "parlour", "--help"],
    }
    times = defaultdict(list)
    for _, name in itertools.product(range(3 * sizes.repeats), lines):
        times[name].append(_milliseconds(partial(subprocess.check_output, lines[name])))
    bare = times.pop("bare")
    return [Comparison("A command, ms", "Python alone", bare, *each) for each in times.items()]


PARTS = {
    "long-match": long_match,
    "full-database": full_database,
    "idle-sockets": idle_sockets,
    "spectators": spectators,
    "commands": commands,
}


def report(sizes: Sizes, names: list[str]) -> str:
    results, skipped = interleave({name: partial(PARTS[name], sizes) for name in names}, 1)
    rows = []
    for (comparisons,) in results.values():
        for what, small_case, small, large_case, large in comparisons:
            # The range of hundreds of single requests would only show the two oddest.
            summary = spread if len(large) <= 3 * sizes.repeats else middle
            rows.append([what, small_case, summary(small), large_case, summary(large)])
    return table(["Measure", "Baseline", "Result", "Against", "Result"], rows, skipped)
