import asyncio
import shutil
import signal
import tempfile
from collections import Counter
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import pytest
import typer

from faults.ordeal import Ordeal
from parlour.cli.common import fail
from tests import needs

_SHOWN = 30


class Store(StrEnum):
    SQLITE = "sqlite"
    POSTGRES = "postgres"


def main(
    db: Annotated[Store, typer.Option(help="It makes a new database of this kind.")] = Store.SQLITE,
    kills: Annotated[int, typer.Option(min=0, help="Each comes after another fault.")] = 10,
    nodes: Annotated[int, typer.Option(min=1, help="Servers, on PostgreSQL.")] = 2,
    crowds: Annotated[int, typer.Option(min=1, help="A crowd plays every game at once.")] = 1,
    pace: Annotated[float, typer.Option(min=0, help="A client's seconds between moves.")] = 0.05,
    hasty: Annotated[
        bool, typer.Option("--hasty", help="Use servers that acknowledge early. It should fail.")
    ] = False,
    only_kills: Annotated[bool, typer.Option("--only-kills", help="No other faults.")] = False,
) -> None:
    """Play every game while breaking the servers. Exits 1 if anything was lost or doubled."""
    # As with Ctrl-C, the servers and the cluster must be stopped on the way out.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    folder = Path(tempfile.mkdtemp(prefix="parlour-faults-"))
    ordeal = Ordeal(db, kills, nodes, crowds, pace, hasty, only_kills)
    try:
        needs.program("prlimit")
        report = asyncio.run(ordeal.run(folder, partial(typer.echo, err=True)))
    except pytest.skip.Exception as missing:  # How the tests' helpers say that a program is absent.
        folder.rmdir()
        fail(f"{missing}.", 2)
    typer.echo(f"Faults: {_listed(report.faults)}.")
    typer.echo(f"Moves acknowledged: {report.moves.total():,} ({_listed(report.moves)}).")
    typer.echo(f"Also: {_listed(report.counts)}.")
    for problem in report.problems[:_SHOWN]:
        typer.echo(problem)
    if report.problems:
        typer.echo(f"Problems: {len(report.problems):,}. The servers' log is in {folder}.")
        raise typer.Exit(1)
    shutil.rmtree(folder)
    typer.echo("Nothing was lost or doubled.")


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items())) or "none"


if __name__ == "__main__":
    typer.run(main)
