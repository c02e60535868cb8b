"""Two-player matches over WebSocket, on Parlour and on its peers."""

import statistics
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import servers
from benchmarks.chart import Bar, bar_chart
from benchmarks.generator import Generator
from benchmarks.installing import version_of
from benchmarks.machine import cpu_seconds, peak_megabytes
from benchmarks.report import interleave, middle, percentile, spread, table
from benchmarks.sizes import Sizes


class Entrant(NamedTuple):
    protocol: str
    title: str
    store: str


_BOARDGAME = f"boardgame.io {version_of('boardgame.io')}"
ENTRANTS = {
    "parlour-sqlite": Entrant("parlour", "Parlour", "SQLite"),
    "boardgame-memory": Entrant("boardgame", _BOARDGAME, "memory only"),
    "colyseus": Entrant("colyseus", f"Colyseus {version_of('@colyseus/core')}", "memory only"),
    "parlour-postgres": Entrant("parlour", "Parlour", "PostgreSQL"),
    "boardgame-postgres": Entrant("boardgame", _BOARDGAME, "PostgreSQL"),
}


@dataclass
class Run:
    latencies: list[float] = field(default_factory=list)
    seconds: float = 0
    server_cpu: float = 0
    generator_cpu: float = 0
    megabytes: float = 0

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds


def measure(entrant: Entrant, sizes: Sizes) -> Run:
    with ExitStack() as stack:
        urls, database_pids = [], []
        if entrant.store == "PostgreSQL":
            cluster = stack.enter_context(servers.postgres())
            urls, database_pids = [cluster.new_database()], [cluster.pid]
        if entrant.protocol == "parlour":
            server = stack.enter_context(servers.parlour(*urls))
            pid, port = server.process.pid, server.port
        else:
            pid, port = stack.enter_context(servers.peer(f"{entrant.protocol}-server.js", *urls))
        generator = stack.enter_context(Generator(entrant.protocol, port))
        play = partial(_play_rounds, generator, [pid, *database_pids], sizes)
        play()  # Untimed, for Node's compiler to warm up.
        run = play()
        run.megabytes = peak_megabytes(pid)
        return run


def _play_rounds(generator: Generator, pids: list[int], sizes: Sizes) -> Run:
    """New matches each round, since a longer match would cost boardgame.io more for each move."""
    run = Run()
    while run.seconds < sizes.seconds:
        generator.seat(sizes.matches)
        server_cpu, generator_cpu = cpu_seconds(*pids), cpu_seconds(generator.process.pid)
        played = generator.play(sizes.moves, seconds=sizes.seconds)
        run.server_cpu += cpu_seconds(*pids) - server_cpu
        run.generator_cpu += cpu_seconds(generator.process.pid) - generator_cpu
        run.seconds += played.seconds
        run.latencies += played.latencies
        generator.leave()
    return run


def report(sizes: Sizes, names: Sequence[str], chart: Path | None) -> str:
    work = {name: partial(measure, ENTRANTS[name], sizes) for name in names}
    results, skipped = interleave(work, sizes.repeats)
    rows, bars = [], []
    for name, runs in results.items():
        protocol, title, store = ENTRANTS[name]
        rates = [run.rate for run in runs]
        bars.append(Bar(title, store, statistics.median(rates), is_ours=protocol == "parlour"))
        rows.append(
            [
                f"{title}, {store}",
                spread(rates),
                middle(percentile(run.latencies, 50) for run in runs),
                spread(percentile(run.latencies, 99) for run in runs),
                middle(run.server_cpu / len(run.latencies) * 1e6 for run in runs),
                middle(run.megabytes for run in runs),
                f"{statistics.median(run.generator_cpu / run.seconds for run in runs):.0%}",
            ]
        )
    work_done = f"{sizes.matches:,} two-player matches over WebSocket, on one core"
    if chart and bars:
        chart.parent.mkdir(parents=True, exist_ok=True)
        chart.write_text(bar_chart("Moves a second", work_done, bars), encoding="utf-8")
    heads = ["Server", "Moves/s", "p50, ms", "p99, ms", "CPU a move, µs", "Memory, MB", "Generator"]
    return table(heads, rows, [f"{work_done}. Runs of each: {sizes.repeats}.", *skipped])
