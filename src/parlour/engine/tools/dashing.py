"""Plays a run of plain turns in one go, for programs that play very many matches."""

from collections.abc import Callable

from parlour.engine.play.routing import only_movers_moves
from parlour.engine.play.run import current
from parlour.engine.play.stepping import make
from parlour.engine.rules.messages import Events, Move, parse_move
from parlour.engine.saving.values.catalog import shape_of_class
from parlour.engine.saving.values.shape import ByClass
from parlour.engine.tools.driver import Position
from parlour.flows.tree import TRUNK

Pick = Callable[[int, str, list[Move]], Move]
"""`pick(seat, wait, legal)` gives one of the listed moves."""

_IS_FROZEN = ByClass(lambda kind: shape_of_class(kind).frozen)


def dash(position: Position, pick: Pick, until: int) -> Position:
    """Makes listed moves in place, for as long as one seat's plain `ask` is all that is awaited.

    The position must be `unshared`. It stops at the step `until`, and wherever a deadline is in the
    way. The new position has the events of all those steps, or is the old one if there were none.
    """
    run, now = position.match._run, position.now
    if run.only_mover is None:
        return position
    began, run.events = run.seq, Events()
    token = current.set(run)
    try:
        while (seat := run.only_mover) is not None and run.seq < until:
            if not (legal := only_movers_moves(run)):
                break
            strand = run.tree.strands[TRUNK]
            if (deadline := strand.request.deadline) and deadline < now:
                break
            move = pick(seat, strand.site.name, legal)
            if not _IS_FROZEN[type(move)]:
                move = parse_move(type(move), move)  # It may hold a list of the state's.
            run.seq, run.now, run.reading = run.seq + 1, now, False
            make(run, TRUNK, seat, move)
            run.reading = True
    finally:
        current.reset(token)
    if run.seq == began:
        return position
    run.quiet_until = run.nearest_deadline() if run.result is None else None
    return Position(position.match, run.events, now)
