"""Plays a match in place, with no copies and no probes, to get far into a game in little time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from parlour.engine import Game, IllegalMove, Match, Step
from parlour.engine.tools import Delay, Position, drive, step_in_place, unshared
from parlour.flows.runtime import WaitSite
from parlour.kit.checking.lines import Lines
from parlour.kit.checking.player import RandomPlayer
from parlour.kit.checking.referee import require_invariant, sites_of
from parlour.kit.testing.faults import Fault, running_rules
from parlour.kit.testing.script import Script, Setup

_STRIDE = 8
"""How many steps pass between two counts of the lines that have run, since a count is slow."""


class Trail(Struct):
    """What happened in one scouted match."""

    steps: list[Step[Delay]] = []
    new: set[int] = set()
    """The steps that deserve a closer look: they may have run a new line, or they went wrong."""
    reached: set[WaitSite] = set()
    finished: bool = False
    is_stuck: bool = False


def scout(
    game: Game[Any],
    setup: Setup,
    player: RandomPlayer,
    most_steps: int,
    lines: Lines,
    visit: Callable[[Match[Any]], None],
) -> Trail:
    trail, unrun = Trail(), lines.count_missing()

    def note_new_lines() -> None:
        nonlocal unrun
        if unrun > (unrun := lines.count_missing()):
            trail.new.update(range(len(trail.steps))[-_STRIDE:])

    with _ending_at_trouble(trail):
        for position in drive(
            unshared(setup.deal(game)), player.choices, step_in_place, trail.steps
        ):
            player.learn(position.match)
            require_invariant(position.match)
            trail.reached.update(sites_of(position.match))
            visit(position.match)
            if len(trail.steps) >= most_steps:
                break
            if len(trail.steps) % _STRIDE == 0:
                note_new_lines()
        else:
            if position.match.result is None:
                trail.is_stuck = True
                trail.new.add(len(trail.steps) - 1)
        note_new_lines()
        if position.match.result is not None:
            trail.finished = True
            for seat in position.match.seats:
                position.match.view(seat)
    return trail


def replay_in_place(game: Game[Any], script: Script) -> Position | None:
    """Plays a script with no copies between its moves. It gives None if a step is refused."""
    position: Position | None = unshared(script.setup.deal(game))
    for step in script.steps:
        position = position and step_in_place(position, step)
    return position


@contextmanager
def _ending_at_trouble(trail: Trail) -> Iterator[None]:
    """Trouble is left for the referee to meet again, who can say what it is."""
    try:
        with running_rules():
            yield
    except (Fault, IllegalMove) as trouble:
        if isinstance(trouble, Fault) and trouble.kind == "loop":
            raise
        trail.new.add(len(trail.steps) - 1)
