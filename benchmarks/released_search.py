"""Splendor's `search` as it was first released, to play against on today's engine."""

import runpy
from functools import cache
from typing import Any

from msgspec.structs import replace

from benchmarks.servers import source_at
from parlour import Move
from parlour.bots import Turn

RELEASE = "2be2086"


@cache
def _released() -> tuple[Any, Any]:
    with source_at(RELEASE) as source:
        search = runpy.run_path(str(source / "parlour/bots/search.py"))
        lookahead = runpy.run_path(str(source / "parlour/games/splendor/lookahead.py"))
    return search["Search"](), lookahead["chances"]


class _JudgedAsThen:
    """A playout whose `evaluate` is the release's, since today's is part of what is measured."""

    def __init__(self, world: Any) -> None:
        self._world = world

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)

    def evaluate(self, seat: int) -> float:
        return _released()[1](self._world.state, seat)


def released_search(turn: Turn) -> Move:
    """It is given time for all of its iterations, however busy the machine is."""
    return _released()[0](replace(turn, seconds=60, imagine=lambda: _JudgedAsThen(turn.imagine())))
