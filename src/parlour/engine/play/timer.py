"""The match's one timer. It covers both the deadlines of waits and the table's clock.

`Match.tick` takes every step that is due. A server takes the same steps one at a time, because it
logs each of them and may give a seat to a bot in between.
"""

from collections.abc import Container
from datetime import datetime, timedelta

from parlour.engine.play.display import as_sent
from parlour.engine.play.routing import turn_of
from parlour.engine.play.run import Run
from parlour.engine.play.step import Step
from parlour.engine.rules.messages import Move
from parlour.engine.rules.rng import Rng

INSTANT = timedelta(microseconds=1)
"""A move at the deadline itself is in time, so the deadline has passed this much later."""


def next_due(run: Run, now: datetime, bots: Container[int]) -> Step[datetime] | None:
    """Gives the first step that time has made due by `now`, or None if there is none.

    A seat whose clock has run out has a move made for it. It leaves instead if it has spent its
    time bank or has no move, unless its wait is secret or it is among the seats that `bots` play.
    """
    if (turns := run.turns) is None and run.quiet_until is None:
        return None
    out = turns.next_out() if turns else None
    until = min(out[0], now) if out else now
    if run.has_a_late_wait(until):
        # Beside a clock, waits end one at a time, because the next wait may start the clock.
        deadline = run.nearest_deadline() if turns else None
        return Step("tick", deadline + INSTANT if deadline else until)
    if turns is None or out is None or until == now:
        return None
    seat = out[1]
    may_leave = not turns.clocks[seat].secret and seat not in bots
    if may_leave and turns.control.is_a_bank:
        return Step("leave", until, seat)
    if (move := timeout_move(run, seat)) is None:
        return Step("leave" if may_leave and run.game.leave else "resign", until, seat)
    return Step("timeout", until, seat, as_sent(move))


def timeout_move(run: Run, seat: int) -> Move | None:
    """Gives the game's own choice, or else a random listed move. It is None if there is neither."""
    if run.game.on_timeout and (move := run.ask(run.game.on_timeout, run.tree.root, seat)):
        return move
    requests, legal = run.ask(turn_of, run, seat)
    kinds = tuple(kind for request in requests for kind in request.moves)
    answers = [each for each in legal if isinstance(each, kinds)]
    # From the match's own secret, so that it is the same each time and nobody can foresee it.
    return Rng(b"%b turn clock %d" % (run.key, run.seq)).choice(answers) if answers else None
