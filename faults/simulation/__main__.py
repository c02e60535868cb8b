from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from faults.simulation.run import CRASHES, simulate
from faults.simulation.undoing import UNDOINGS

_SHOWN = 5

Mend = StrEnum("Mend", list(UNDOINGS))


def main(
    crashes: Annotated[int, typer.Option(min=1, help=f"A seed has {CRASHES}.")] = CRASHES,
    seed: Annotated[int, typer.Option(help="The first. The others follow it.")] = 0,
    undo: Annotated[Mend | None, typer.Option(help="Take a mend out. It should fail.")] = None,
    log: Annotated[bool, typer.Option("--log", help="Print what the nodes logged.")] = False,
    processes: Annotated[int, typer.Option(min=1, help="Seeds to run at once.")] = 1,
) -> None:
    """Simulate nodes that crash and a store that fails. Exits 1 if a promise was broken."""
    seeds = range(seed, seed + -(-crashes // CRASHES))
    counts: Counter[str] = Counter()
    with ProcessPoolExecutor(processes) as pool:
        outcomes = pool.map(partial(simulate, undo=undo and undo.value), seeds)
        for each, outcome in zip(seeds, outcomes, strict=True):
            counts += outcome.counts
            for line in [*outcome.logged, f"Seed {each} gave {outcome.digest}."] if log else ():
                typer.echo(line)
            if outcome.problems:
                counts["seeds that failed"] += 1
                typer.echo("\n".join(outcome.problems[:_SHOWN]))
                again = f"--seed {each}" + (f" --undo {undo}" if undo else "")
                typer.echo(f"To replay it: python -m faults.simulation {again} --log")
    typer.echo(", ".join(f"{name} {count:,}" for name, count in sorted(counts.items())) + ".")
    if counts["seeds that failed"]:
        raise typer.Exit(1)
    typer.echo("Every promise was kept.")


if __name__ == "__main__":
    typer.run(main)
