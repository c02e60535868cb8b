"""How fast a playtest is, how much memory it takes, and how often its findings are right.

Run `python -m benchmarks playtests`, or name some parts. It exits 1 if a mark is missed. `rate` is
in processor time. `cores` is by the clock, and needs two idle cores.
"""

import argparse
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from statistics import median

from benchmarks.engine import in_place
from parlour import find_game, playtest
from tests.kit.playtested import PLANTED
from tests.kit.playtested import game as rules

Line = tuple[str, str, str, bool]
"""What was measured, the figure, its mark, and whether that was met."""

GAMES = {"tictactoe": 20_000, "splendor": 1500}


def _moves_in(game: str, games: int, workers: int) -> float:
    (run,) = playtest.run(game, games=games, bots=["random"], workers=workers, skill=False)["runs"]
    return sum(length * count for length, count in run["length"]["counts"])


def _bare_moves_in(game: str, games: int) -> float:
    """Each playout has a deal of its own, as each match of a playtest has."""
    found, chance = find_game(game), random.Random(1)
    return sum(in_place(found.start(seed=seed)[0], chance) for seed in range(games))


def _undealt_moves_in(game: str, games: int) -> float:
    (start, _), chance = find_game(game).start(seed=1), random.Random(1)
    return sum(in_place(start, chance) for _ in range(games))


def _rate(clock: Callable[[], float], work: Callable[..., float], *given: object) -> float:
    began = clock()
    return work(*given) / (clock() - began)


def rate(scale: float) -> Iterator[Line]:
    for game, games in GAMES.items():
        games, cpu = max(int(games * scale), 1), time.process_time
        rounds = [
            [
                _rate(cpu, _moves_in, game, games, 1),
                _rate(cpu, _bare_moves_in, game, games),
                _rate(cpu, _undealt_moves_in, game, games),
            ]
            for _ in range(3)
        ]
        ours, bare, undealt = map(median, zip(*rounds, strict=True))
        figure = (
            f"{ours:,.0f} moves/s: {ours / bare:.2f} of bare playouts, "
            f"or {ours / undealt:.2f} of those that share one deal"
        )
        yield f"{game}, one core", figure, "0.6", ours / bare >= 0.6


def cores(scale: float) -> Iterator[Line]:
    for game, games in GAMES.items():
        games = max(int(6 * games * scale), 1)
        one, two = (_rate(time.perf_counter, _moves_in, game, games, n) for n in (1, 2))
        yield f"{game}, two cores", f"{two / one:.2f} times one", "1.7", two / one >= 1.7


def memory(scale: float) -> Iterator[Line]:
    peaks, sizes = [], [max(int(games * scale), 1) for games in (20_000, 200_000)]
    for games in sizes:
        command = [sys.executable, "-m", "benchmarks.playtests", "--peak-of", str(games)]
        peaks.append(int(subprocess.check_output(command)) / 1024)
    figure = " and ".join(f"{x:.1f} MB for {n:,} games" for x, n in zip(peaks, sizes, strict=True))
    yield "tictactoe, peak memory", figure, "flat", peaks[1] <= peaks[0] * 1.05


def trials(scale: float) -> Iterator[Line]:
    seeds = range(max(int(100 * scale), 1))
    for name, (options, bot, expected) in PLANTED.items():
        terms = {"games": 600, "options": options, "bots": [bot], "skill": False, "workers": 1}
        reports = [playtest.run(rules, seed=seed, **terms)["runs"][0] for seed in seeds]
        found = [
            {(x["kind"], x.get("move", x.get("seat"))) for x in run["findings"]} for run in reports
        ]
        times = sum(expected in each if expected else bool(each) for each in found)
        is_met = times >= 0.9 * len(seeds) if expected else times <= 0.1 * len(seeds)
        figure = f"{'found' if expected else 'a false finding'} in {times} of {len(seeds)}"
        yield name, figure, "9 in 10" if expected else "1 in 10", is_met


PARTS = {each.__name__: each for each in (rate, cores, memory, trials)}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks playtests", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies each size")
    parser.add_argument("--peak-of", type=int, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"There is no part called {unknown.pop()!r}.")
    if asked.peak_of:
        _moves_in("tictactoe", asked.peak_of, 1)
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        return 0
    missed = False
    print("| Work | Figure | Mark |\n|---|---|---|")
    for part in asked.parts or PARTS:
        for work, figure, mark, is_met in PARTS[part](asked.scale):
            print(f"| {work} | {figure} | {mark}: {'met' if is_met else 'MISSED'} |", flush=True)
            missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
