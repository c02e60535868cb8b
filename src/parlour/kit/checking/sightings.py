"""Keeps a few positions of each sort that play has met, for the probes that run after it."""

from collections import Counter
from typing import Any

from msgspec import Struct

from parlour.engine import Match, Step
from parlour.engine.tools import Delay, Position
from parlour.kit.checking.differences import some_players
from parlour.kit.testing.faults import Fault
from parlour.kit.testing.script import Script

_FIRST = 4
"""This many of each sort are kept. After those, one is kept whenever their count has doubled."""


class Sighting(Struct, frozen=True):
    """A sighting is a seat that is asked or has a move, at one position."""

    position: Position
    seat: int
    script: Script
    """The match that leads to the position."""
    count: int
    """How many of its sort have been met, itself included."""

    @property
    def match(self) -> Match[Any]:
        return self.position.match

    def showing(self, fault: Fault, *steps: Step[Delay]) -> Fault:
        """Gives a fault the match that leads here, and then takes these steps."""
        fault.script = Script(self.script.setup, [*self.script.steps, *steps])
        return fault


class Sightings:
    """Positions are of one sort if a seat has the same waits and types of move in them."""

    def __init__(self) -> None:
        self.kept: list[Sighting] = []
        self._met: Counter[object] = Counter()

    def note(self, position: Position, script: Script) -> None:
        match = position.match
        for seat in some_players(match):
            requests, legal = match.turn(seat)
            if requests or legal:
                waits = tuple((each.name, each.deadline is None) for each in requests)
                sort = waits, frozenset(map(type, legal)), min(len(match.seats), 3)
                count = self._met[sort] = self._met[sort] + 1
                if count <= _FIRST or count.bit_count() == 1:
                    so_far = Script(script.setup, [*script.steps])
                    self.kept.append(Sighting(position, seat, so_far, count))
