"""Plays a match in place, with no copies and no probes, to get far into a game in little time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from parlour.engine import (
    Delay,
    Events,
    Game,
    IllegalMove,
    Match,
    Position,
    Step,
    drive,
    parse_move,
    route_of,
    run_of,
)
from parlour.engine.play import stepping
from parlour.engine.saving.sealing import copy_of
from parlour.flows.runtime import WaitSite
from parlour.kit.checking.lines import Lines
from parlour.kit.checking.player import Player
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


def scout(game: Game[Any], setup: Setup, player: Player, most_steps: int, lines: Lines) -> Trail:
    trail, unrun = Trail(), lines.count_missing()

    def note_new_lines() -> None:
        nonlocal unrun
        if unrun > (unrun := lines.count_missing()):
            trail.new.update(range(len(trail.steps))[-_STRIDE:])

    with _ending_at_trouble(trail):
        for position in drive(_own(setup.deal(game)), player.choices, _after, trail.steps):
            player.learn(position.match)
            require_invariant(position.match)
            trail.reached.update(sites_of(position.match))
            if len(trail.steps) >= most_steps:
                break
            if len(trail.steps) % _STRIDE == 0:
                note_new_lines()
        note_new_lines()
        if position.match.result is not None:
            trail.finished = True
            for seat in position.match.seats:
                position.match.view(seat)
    return trail


def replay_in_place(game: Game[Any], script: Script) -> Position | None:
    """Where a script leads with no copies between its moves. None if a step is refused."""
    position: Position | None = _own(script.setup.deal(game))
    for step in script.steps:
        position = position and _after(position, step)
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


def _after(position: Position, step: Step[Delay]) -> Position | None:
    """None if the step is refused. Only a move with no deadline in its way is made in place."""
    run, now = run_of(position.match), position.now
    deadline = position.match.deadline
    try:
        if (seat := step.mover) is None or (deadline is not None and deadline < now):
            return _own(position.after(step))
        if (route := run.within(route_of, run, seat, step.move)) is None:
            return None
        move = parse_move(route[2], step.move)
        run.within(route[1].judge, move)
    except IllegalMove:
        return None
    run.seq, run.now, run.events, run.reading = run.seq + 1, max(run.now, now), Events(), False
    run.within(stepping.make, run, route[0], seat, move)
    run.reading, run.quiet_until = True, run.nearest_deadline()
    return Position(position.match, run.events, now)


def _own(position: Position) -> Position:
    """A copy that nothing else refers to."""
    run = copy_of(run_of(position.match))
    run.reading = True
    return position.holding(Match(run))
