"""Steps a second through the learning environments, beside PettingZoo's and OpenSpiel's own."""

import argparse
import random
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import engine
from benchmarks.installing import Missing, python_with_open_spiel, version_of
from benchmarks.machine import SERVER_CORE, hardware, on_core
from benchmarks.rates import moves_a_second
from benchmarks.report import interleave, spread, table
from parlour.learning import env

DECKBUILDER = Path(__file__).parents[1] / "examples/deckbuilder"
OURS = "Tic-tac-toe"


def episode(aec: Any, chance: random.Random) -> int:
    """PettingZoo's usual loop. Only steps that carry an action are counted."""
    aec.reset()
    steps = 0
    for _ in aec.agent_iter():
        seen, _, has_ended, is_cut_short, _ = aec.last()
        if has_ended or is_cut_short:
            aec.step(None)
        else:
            legal = seen["action_mask"].nonzero()[0]
            aec.step(int(legal[int(chance.random() * len(legal))]))
            steps += 1
    return steps


def rate(make: Callable[[], Any], seconds: float) -> float:
    aec = make()
    aec.reset(seed=1)
    return moves_a_second(partial(episode, aec, random.Random(1)), seconds)


def pettingzoos_own(maker: str) -> Any:
    try:
        from pettingzoo.classic.tictactoe import tictactoe
    except ModuleNotFoundError as error:
        raise Missing("it needs the package pygame-ce") from error
    return getattr(tictactoe, maker)()


def open_spiel_rate(seconds: float) -> float:
    module = "benchmarks.peers.spiel_steps"
    return engine.printed_by(python_with_open_spiel(), "-m", module, seconds)


def peers() -> dict[str, Callable[[float], float]]:
    zoo = f"PettingZoo {version('pettingzoo')}'s `tictactoe_v3`"
    return {
        zoo: partial(rate, partial(pettingzoos_own, "env")),
        f"{zoo}, without its wrappers": partial(rate, partial(pettingzoos_own, "raw_env")),
        f"OpenSpiel {version_of('open_spiel')}'s `rl_environment`, over C++": open_spiel_rate,
    }


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks learning", description=__doc__)
    parser.add_argument("--seconds", type=float, default=1, help="of CPU time for each run (1)")
    parser.add_argument("--repeats", type=int, default=7, help="runs of each row (7)")
    parser.add_argument("--no-peers", action="store_true", help="measure Parlour alone")
    asked = parser.parse_args(argv)
    if asked.seconds <= 0 or asked.repeats < 1:
        parser.error("--seconds and --repeats must be above zero.")
    rivals = {} if asked.no_peers else peers()
    work = {
        OURS: partial(rate, partial(env, "tictactoe")),
        **rivals,
        "Splendor": partial(rate, partial(env, "splendor")),
        "The deck-builder": partial(rate, partial(env, DECKBUILDER)),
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
