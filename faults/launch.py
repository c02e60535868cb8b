"""What a node's process runs. Nodes are forked with all this loaded, so each starts at once."""

import os
import sys
from multiprocessing.connection import Connection

import parlour.cli.serve
from faults.hasty import acknowledge_early
from parlour.engine.rules.finding import working_games

working_games()


def serve(flags: list[str], hasty: bool, log: Connection) -> None:
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log.fileno(), stream.fileno())
    # Opened afresh, since the old one remembers that it was a file, or a terminal.
    sys.stdout = open(sys.stdout.fileno(), "w", closefd=False)  # noqa: SIM115
    if hasty:
        acknowledge_early()
    sys.argv = ["parlour", "serve", *flags]
    parlour.cli.main()
