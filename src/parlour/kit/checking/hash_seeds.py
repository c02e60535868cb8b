"""Replays matches in other processes, where strings hash otherwise and sets have another order."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from hashlib import blake2b
from typing import Any

import msgspec
from msgspec import Struct

from parlour.engine import Game, IllegalMove, as_json
from parlour.engine.tools import Address, Position, address_of
from parlour.kit.checking.differences import difference, outcome, shown
from parlour.kit.testing.faults import Fault, running_rules
from parlour.kit.testing.script import Script

_HASH_SEEDS = ("1", "2", "3")
_ON_AN_ERRAND = "_PARLOUR_REPLAYING"


class CannotReplay(Exception):
    """Another process could not load or play the game."""


class _Errand(Struct):
    path: list[str]
    address: Address
    scripts: list[Script]
    digests: list[list[str]]


def traces(game: Game[Any], script: Script) -> Iterator[bytes]:
    """All that can be seen of a match, after the deal and after each step."""

    def trace(position: Position) -> bytes:
        return outcome(position)[:-1] + b"," + shown(position.match)[1:]

    position = script.setup.deal(game)
    yield trace(position)
    for step in script.steps:
        try:
            position = position.after(step)
        except IllegalMove as refusal:
            yield as_json({"format": f"refused ({refusal.code})"})
            return
        yield trace(position)


def compare_across_processes(game: Game[Any], scripts: list[Script]) -> None:
    if _ON_AN_ERRAND in os.environ:
        return  # A module that checks its game on import must not start processes without end.
    if (address := address_of(game)) is None:
        raise CannotReplay("the game is not a global of any module")
    with running_rules():
        here = [list(traces(game, script)) for script in scripts]
    digests = [[_digest(trace) for trace in match] for match in here]
    errand = msgspec.json.encode(_Errand(sys.path, address, scripts, digests))
    for seed in [each for each in _HASH_SEEDS if each != os.environ.get("PYTHONHASHSEED")][:2]:
        done = subprocess.run(
            [sys.executable, "-P", "-c", f"from {__name__} import main; main()"],
            input=errand,
            capture_output=True,
            env={**os.environ, "PYTHONHASHSEED": seed, _ON_AN_ERRAND: "1"},
            check=False,
        )
        if done.returncode:
            raise CannotReplay(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
        if done.stdout:
            index, count, there = done.stdout.split(b" ", 2)
            script = scripts[int(index)]
            place, one, other = difference(here[int(index)][int(count)], there)
            fault = Fault(
                "set-order",
                f"Play differs in another process: {place} is {one} here, and {other} with "
                f"PYTHONHASHSEED={seed}. A set's order and hash() change at each restart, so go "
                "over sorted(...) of a set.",
            )
            fault.script = Script(script.setup, script.steps[: int(count)])
            raise fault


def _digest(trace: bytes) -> str:
    return blake2b(trace, digest_size=8).hexdigest()


def main() -> None:
    """Writes the first trace that is not as expected, if there is one."""
    errand = msgspec.json.decode(sys.stdin.buffer.read(), type=_Errand)
    out = sys.stdout.buffer
    with redirect_stdout(sys.stderr), running_rules():
        sys.path[:] = errand.path
        game = errand.address.load()
    for index, script in enumerate(errand.scripts):
        with redirect_stdout(sys.stderr), running_rules():
            for count, trace in enumerate(traces(game, script)):
                if _digest(trace) != errand.digests[index][count]:
                    out.write(b"%d %d %b" % (index, count, trace))
                    return
