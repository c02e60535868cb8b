"""Drives the load generator in load/, which is a Node process on a core of its own."""

import json
import os
import select
import subprocess
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.installing import program
from benchmarks.machine import LOAD_CORE, on_core

_PATIENCE_SECONDS = 300


class Played(NamedTuple):
    seconds: float
    latencies: list[float]
    """In milliseconds, one for each move."""


class Generator:
    def __init__(self, protocol: str, port: int) -> None:
        command = [
            program("node"),
            str(Path(__file__).parent / "load/main.js"),
            protocol,
            str(port),
        ]
        with on_core(LOAD_CORE):
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )

    def give_way(self) -> None:
        """From now on it runs only when the others on its core have nothing to do."""
        os.sched_setscheduler(self.process.pid, os.SCHED_IDLE, os.sched_param(0))

    def seat(self, matches: int, group: str = "") -> list[str]:
        return list(self._ask("seat", group=group, matches=matches))

    def play(self, moves: int, group: str = "", seconds: float = 0, interval: float = 0) -> Played:
        details = {"group": group, "moves": moves, "seconds": seconds, "interval": interval}
        return Played(**self._ask("play", **details))

    def leave(self, group: str = "") -> None:
        self._ask("leave", group=group)

    def spectate(self, match_id: str, spectators: int) -> None:
        self._ask("spectate", id=match_id, spectators=spectators)

    def spectated(self, boards: int) -> int:
        return int(self._ask("spectated", boards=boards))

    def _ask(self, command: str, **details: object) -> Any:
        replies = self.process.stdout
        assert replies is not None
        print(json.dumps({"command": command, **details}), file=self.process.stdin, flush=True)
        if not select.select([replies], [], [], _PATIENCE_SECONDS)[0]:
            raise TimeoutError(f"The load generator's {command!r} took over {_PATIENCE_SECONDS} s.")
        if not (line := replies.readline()):
            raise RuntimeError(f"The load generator failed in {command!r}: see its error above.")
        return json.loads(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.kill()
