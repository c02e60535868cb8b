"""The engine's and the server's rates beside those of another commit, in one interleaved run."""

import argparse
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks import network
from benchmarks.engine import WORK
from benchmarks.machine import SERVER_CORE, hardware, on_core
from benchmarks.report import interleave, spread, table
from benchmarks.servers import source_at
from benchmarks.sizes import Sizes

ROOT = Path(__file__).parents[1]
_MEASURE = "import sys, benchmarks.engine as e; print(e.WORK[sys.argv[1]](float(sys.argv[2])))"


SOCKETS = "Moves over sockets, on SQLite"


def rate_with(source: Path, work: str, seconds: float) -> float:
    with patch.dict(os.environ, PYTHONPATH=str(source)):
        if work == SOCKETS:
            return network.measure(network.ENTRANTS["parlour-sqlite"], Sizes(seconds=seconds)).rate
        with on_core(SERVER_CORE):
            command = [sys.executable, "-c", _MEASURE, work, str(seconds)]
            return float(subprocess.check_output(command, cwd=ROOT))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks earlier", description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--seconds", type=float, default=0.7)
    parser.add_argument("--sockets", action="store_true", help="the server, and not the engine")
    asked = parser.parse_args()
    names = [SOCKETS] if asked.sockets else WORK
    with source_at(asked.commit) as earlier:
        work = {
            f"{name}, {when}": partial(rate_with, source, name, asked.seconds)
            for name in names
            for when, source in (("then", earlier), ("now", ROOT / "src"))
        }
        rates, _ = interleave(work, asked.repeats)
    rows = []
    for name in names:
        then, now = rates[f"{name}, then"], rates[f"{name}, now"]
        ratio = median(after / before for before, after in zip(then, now, strict=True))
        rows.append([name, spread(then), spread(now), f"{ratio:.2f}"])
    heads = ["Work", f"{asked.commit}, moves/s", "Now", "Median ratio of a pair of runs"]
    print(table(heads, rows, [f"Runs of each: {asked.repeats}.", f"Hardware: {hardware()}"]))


if __name__ == "__main__":
    main()
