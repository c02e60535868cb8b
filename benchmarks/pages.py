"""Four Splendor pages at a table, on the path that a browser takes."""

import asyncio
import gc
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import servers
from benchmarks.machine import LOAD_CORE, allow_open_files, cpu_seconds, on_core
from benchmarks.report import interleave, percentile, spread, table
from benchmarks.sizes import Sizes
from benchmarks.splendor_table import Table
from tests.serving import Server

_MOST_HEAD_START = 20


class Run(NamedTuple):
    page_milliseconds: float
    page_bytes: float
    json_milliseconds: float
    paced_milliseconds: float
    latencies: list[float]


def measure(source: Path | None, sizes: Sizes) -> Run:
    async def run(server: Server) -> Run:
        await _cost_of_a_move(server, range(2), sizes, as_pages=True)  # Compiles the templates.
        numbers = range(2, 2 + sizes.whole_tables)
        pages = await _cost_of_a_move(server, numbers, sizes, as_pages=True)
        programs, _ = await _cost_of_a_move(server, numbers, sizes, as_pages=False)
        return Run(*pages, programs, *await _keeping_a_pace(server, sizes))

    allow_open_files(sizes.tables * 5 + 200)
    with servers.parlour(source=source) as server, on_core(LOAD_CORE):
        return asyncio.run(run(server))


async def _cost_of_a_move(
    server: Server, numbers: range, sizes: Sizes, *, as_pages: bool
) -> tuple[float, float]:
    """Milliseconds of the server's CPU, and bytes to each seat. One move is made at a time."""
    seconds, size, moves = 0.0, 0, 0
    for number in numbers:
        playing = Table(server, number)
        await playing.open(as_pages=as_pages)
        before = cpu_seconds(server.process.pid)
        for _ in range(sizes.splendor_moves):
            if not playing.is_over:
                await playing.move()
                moves += 1
        seconds += cpu_seconds(server.process.pid) - before
        size += sum(seat.bytes for seat in playing.seats)
        playing.close()
    return seconds / moves * 1000, size / moves / 4


async def _keeping_a_pace(server: Server, sizes: Sizes) -> tuple[float, list[float]]:
    """Milliseconds of CPU for a move, and of waiting for each.

    Waits count from when the move was due, so a server that falls behind cannot hide it.
    """
    tables = [Table(server, number) for number in range(sizes.tables)]
    for number, each in enumerate(tables):
        await each.open(as_pages=False)
        for _ in range(number % _MOST_HEAD_START):
            await each.move()
    for each in tables:
        await each.open(as_pages=True)
    before = cpu_seconds(server.process.pid)
    gc.disable()  # Or the generator's pauses would pass for the server's.
    began, latencies = time.perf_counter(), []

    async def play(number: int) -> None:
        for turn in range(sizes.paced_moves):
            due = began + (turn + number / len(tables)) * sizes.pace
            await asyncio.sleep(due - time.perf_counter())
            latencies.append((await tables[number].move() - due) * 1000)

    await asyncio.gather(*map(play, range(len(tables))))
    gc.enable()
    seconds = cpu_seconds(server.process.pid) - before
    for each in tables:
        each.close()
    return seconds / len(latencies) * 1000, latencies


def _measure_at(commit: str, sizes: Sizes) -> Run:
    with servers.source_at(commit) as source:
        return measure(source, sizes)


def report(sizes: Sizes, commit: str | None = None) -> str:
    """The table of figures. With a commit, it also has that commit's, and the ratios."""
    work = {commit: partial(_measure_at, commit, sizes)} if commit else {}
    work["Result"] = partial(measure, None, sizes)
    results, skipped = interleave(work, sizes.repeats)
    paced = f"{sizes.tables:,} tables that each move every {sizes.pace:g} s"
    figures: dict[str, Callable[[Run], float]] = {
        "Server CPU for a move, ms": lambda run: run.page_milliseconds,
        "Bytes to each page for a move": lambda run: run.page_bytes,
        f"p50 of {paced}, ms": lambda run: percentile(run.latencies, 50),
        "p99 of the same, ms": lambda run: percentile(run.latencies, 99),
        "Server CPU for a move among those tables, ms": lambda run: run.paced_milliseconds,
        "Server CPU for a move with four JSON sockets, ms": lambda run: run.json_milliseconds,
    }
    is_compared = len(results) == 2
    rows = []
    for name, figure in figures.items():
        columns = [list(map(figure, runs)) for runs in results.values()]
        rows.append([name, *map(spread, columns)])
        if is_compared:
            ratios = [after / before for before, after in zip(*columns, strict=True) if before]
            rows[-1].append(f"{median(ratios):.3g}" if ratios else "")
    heads = ["Four Splendor pages", *results, *(["Ratio"] if is_compared else [])]
    return table(heads, rows, [f"Runs of each: {sizes.repeats}.", *skipped])
