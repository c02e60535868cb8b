"""Steps a second through the learning environments, beside PettingZoo's and OpenSpiel's own."""

import argparse
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import engine
from benchmarks.installing import python_with_peers, version_of
from benchmarks.machine import SERVER_CORE, hardware, on_core
from benchmarks.rates import steps_a_second
from benchmarks.report import interleave, spread, table
from parlour.learning import env

DECKBUILDER = Path(__file__).parents[1] / "examples/deckbuilder"
OURS = "Tic-tac-toe"


def rate(game: str | Path, seconds: float) -> float:
    return steps_a_second(env(game), seconds)


def peers_rate(module: str, *arguments: str | float) -> float:
    return engine.printed_by(python_with_peers(), "-m", f"benchmarks.peers.{module}", *arguments)


_ZOO = f"PettingZoo {version_of('pettingzoo')}'s `tictactoe_v3`"
_SPIEL = f"OpenSpiel {version_of('open_spiel')}'s `rl_environment`, over C++"
RIVALS = {
    _ZOO: partial(peers_rate, "zoo_steps", "env"),
    f"{_ZOO}, without its wrappers": partial(peers_rate, "zoo_steps", "raw_env"),
    _SPIEL: partial(peers_rate, "spiel_steps"),
}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks learning", description=__doc__)
    parser.add_argument("--seconds", type=float, default=1, help="of CPU time for each run (1)")
    parser.add_argument("--repeats", type=int, default=7, help="runs of each row (7)")
    parser.add_argument("--no-peers", action="store_true", help="measure Parlour alone")
    asked = parser.parse_args(argv)
    if asked.seconds <= 0 or asked.repeats < 1:
        parser.error("--seconds and --repeats must be above zero.")
    rivals = {} if asked.no_peers else RIVALS
    work = {
        OURS: partial(rate, "tictactoe"),
        **rivals,
        "Splendor": partial(rate, "splendor"),
        "The deck-builder": partial(rate, DECKBUILDER),
        "Splendor playouts, with no observations": partial(
            engine.rate, "splendor", engine.in_place
        ),
    }
    with on_core(SERVER_CORE):
        timed = {name: partial(each, asked.seconds) for name, each in work.items()}
        rates, skipped = interleave(timed, asked.repeats)
    rows = [
        [name, spread(each), f"{median(rates[OURS]) / median(each):.2f}×" if name in rivals else ""]
        for name, each in rates.items()
    ]
    notes = [f"Runs of each: {asked.repeats}.", *skipped, f"Hardware: {hardware()}"]
    print(table(["Environment", "Steps/s", "Parlour's, against it"], rows, notes))


if __name__ == "__main__":
    main()
