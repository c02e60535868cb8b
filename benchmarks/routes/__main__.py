"""Calls every route with its largest input, as fast as the default limits let one visitor.

An ordinary match moves meanwhile, on the same server, which has one core. The exit status is 1 if
its median passes twice the usual or its p99 passes 100 ms, or if a route could not be called.
"""

import argparse
import asyncio
import re
import signal
import statistics
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from benchmarks.machine import LOAD_CORE, allow_open_files, hardware, on_core
from benchmarks.report import figure, percentile, table
from benchmarks.routes.listing import rows
from benchmarks.routes.measuring import UNANSWERED, Row, measure
from benchmarks.routes.ordinary import Ordinary
from benchmarks.routes.recipe import Recipe
from benchmarks.routes.world import World

MOST_TIMES_USUAL, SLOWEST_P99_MS = 2, 100
_WORDS = {0: "hung up", UNANSWERED: "unanswered"}
HEADS = [
    *("Beside", "Calls", "Statuses", "Median, ms", "Times the usual", "p99, ms"),
    *("Memory, MB", "Stored, MB", "Missed"),
]


def misses(row: Row, usual: float) -> list[str]:
    is_only_slow = UNANSWERED in row.statuses and 500 not in row.statuses
    marks = {
        "not called": not (row.recipe.was_called(row.statuses) or is_only_slow),
        "median": statistics.median(row.waits) > MOST_TIMES_USUAL * usual,
        "p99": percentile(row.waits, 99) > SLOWEST_P99_MS,
    }
    return [mark for mark, is_missed in marks.items() if is_missed]


def _cells(row: Row, usual: float) -> list[str]:
    median, statuses = statistics.median(row.waits), sorted(row.statuses.items())
    return [
        row.recipe.name,
        f"{row.statuses.total():,}",
        ", ".join(f"{_WORDS.get(status, status)} × {count:,}" for status, count in statuses),
        *map(figure, (median, median / usual, percentile(row.waits, 99))),
        f"{row.megabytes:.0f} ({row.grown:+.0f})",
        f"{row.stored:+.1f}",
        ", ".join(misses(row, usual)),
    ]


async def run(world: World, ordinary: Ordinary, recipes: list[Recipe], seconds: float) -> int:
    """Prints each row as it is measured, and gives the number that missed a mark."""
    with ordinary.moving(world.server.port, world.next_row()[1]) as waits:
        await asyncio.sleep(3 * seconds)
    usual, missed = statistics.median(waits), 0
    print(f"Alone, the median is {figure(usual)} ms and the p99 {figure(percentile(waits, 99))}.\n")
    print(table(HEADS, []))
    for recipe in recipes:
        row = await measure(world, ordinary, recipe, seconds)
        print(f"| {' | '.join(_cells(row, usual))} |", flush=True)
        missed += bool(misses(row, usual))
    return missed


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks routes", description=__doc__)
    add = parser.add_argument
    add("--seconds", type=float, default=1, metavar="S", help="the least time for each row (1)")
    add("--only", default="", metavar="PATTERN", help="only rows with this regular expression")
    add("--at-once", type=int, metavar="N", help="the most calls in flight (as a rule, 20)")
    asked = parser.parse_args(argv)
    recipes = [
        replace(each, at_once=min(each.at_once, asked.at_once or each.at_once))
        for each in rows()
        if re.search(asked.only, each.name.replace("`", ""))
    ]
    if not recipes:
        parser.error(f"No row has {asked.only!r} in it.")
    allow_open_files(4000)
    with (
        tempfile.TemporaryDirectory() as folder,
        on_core(LOAD_CORE),
        closing(Ordinary()) as ordinary,
        World(Path(folder)) as world,
    ):
        missed = asyncio.run(run(world, ordinary, recipes, asked.seconds))
    print(f"\n{missed} of {len(recipes)} rows missed a mark.\n\nHardware: {hardware()}")
    return int(missed > 0)


if __name__ == "__main__":
    # As for Ctrl-C, so that no server is left running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main(sys.argv[1:]))
