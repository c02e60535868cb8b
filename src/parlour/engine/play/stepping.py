"""How each kind of step changes a run: the deal, a move, a deadline, and seats that come and go.

Each function is called within the run, on a copy that is dropped if the function raises.
"""

from datetime import datetime

from msgspec.structs import replace

from parlour.engine.play import ongoing
from parlour.engine.play.routing import Target, route_of, why_unrouted
from parlour.engine.play.run import Run
from parlour.engine.rules.chips import Result, checked_result, forfeit, overdrawn
from parlour.engine.rules.errors import IllegalMove
from parlour.engine.rules.messages import Move, parse_move
from parlour.engine.rules.teams import side_of
from parlour.flows.errors import FlowError
from parlour.flows.runtime import Frame
from parlour.flows.tree import TRUNK, Path

WAKE_BUDGET = 10_000


def begin(run: Run) -> None:
    run.tree.start(run.game.play(run.tree.root))
    _settle(run)


def play(run: Run, seat: int, given: object) -> None:
    """Finds who takes the move, reads it, judges it and makes it."""
    if type(seat) is not int:
        raise TypeError(f"A seat is a whole number, not {type(seat).__name__}.")
    if (route := route_of(run, seat, given)) is None:
        raise why_unrouted(run, seat, given)
    target, offer, kind = route
    move = parse_move(kind, given)
    run.reading = True
    move = offer.judge(move)
    run.reading = False
    make(run, target, seat, move)


def make(run: Run, target: Target, seat: int, move: Move) -> None:
    """Makes a move that has been judged."""
    tree = run.tree
    if run.only_mover is not None:
        tree.resume(TRUNK, move)
        _settle(run, seat)
        return
    ongoing.note_waits(run)
    if not isinstance(target, tuple):
        _end_with(run, target.handler(tree.root, seat, move))
    elif (pending := tree.strands[target].request).kind == "one":
        tree.resume(target, move)
    elif pending.kind == "any":
        tree.resume(target, (seat, move))
    else:
        tree.hold(target, seat, move)
        run.change_wait(target, seats=pending.without(seat))
    _settle(run, seat)


def next_deadline(run: Run) -> tuple[datetime, Path] | None:
    if nearest := run.nearest_deadline():
        strands = run.tree.strands.items()
        return nearest, min(path for path, each in strands if each.request.deadline == nearest)
    return None


def expire_before(run: Run, now: datetime) -> None:
    """Fires each deadline that has passed, in order. The limit itself is in time."""
    at_this_instant = 0
    while (due := next_deadline(run)) and due[0] < now:
        at_this_instant = at_this_instant + 1 if due[0] <= run.now else 0
        if at_this_instant > WAKE_BUDGET:
            raise _spinning(run, due[1])
        expire(run, *due)


def expire(run: Run, deadline: datetime, path: Path) -> None:
    run.now = max(run.now, deadline)
    strand = run.tree.strands[path]
    ongoing.note_waits(run, but=path)
    try:
        run.tree.resume(path, _unanswered(strand))
        _settle(run)
    except IllegalMove as refusal:
        raise FlowError(f"{strand.site}: after a timeout there is no move to refuse.") from refusal


def ask_afresh(run: Run, seat: int) -> None:
    """Renumbers the seat's own waits, so that a move chosen before an undo is stale."""
    for path, strand in run.asking(seat):
        if strand.request.seats == (seat,) and not strand.held and not strand.request.ongoing:
            if run.turns and run.turns.clocks[seat].opened == strand.request.opened:
                run.turns = run.turns.with_clock(seat, opened=run.seq)
            run.change_wait(path, opened=run.seq)


def join(run: Run) -> None:
    if run.result is not None:
        raise IllegalMove("game_over", "The game is over.")
    if run.game.join is None or len(run.seats) >= run.game.seats[-1]:
        raise IllegalMove("table_full", "There is no free seat at this table.")
    seat = run.dealt
    run.seats, run.dealt = (*run.seats, seat), seat + 1
    if run.buy_in:
        run.raise_stake(seat, run.buy_in)
        run.events.prepaid = {seat: run.buy_in}
    ongoing.note_waits(run)
    run.game.join(run.tree.root, seat)
    run.tree.join(seat)
    _settle(run)


def leave(run: Run, seat: int) -> None:
    """The rules hear of it, and choose when the seat goes. Rules that cannot, end the match."""
    if run.game.leave is None:
        resign(run, seat)
        return
    _require_in_play(run, seat)
    ongoing.note_waits(run)
    _end_by_going(run, seat, run.game.leave(run.tree.root, seat))
    _settle(run)


def set_away(run: Run, seat: int, is_away: bool) -> None:
    """Tells the rules that a seat's player has gone for now, or has come back."""
    _require_in_play(run, seat)
    if run.game.away is not None:
        ongoing.note_waits(run)
        outcome = run.game.away(run.tree.root, seat, is_away)
        if is_away:
            _end_by_going(run, seat, outcome)
        else:
            _end_with(run, outcome)
        _settle(run)


def resign(run: Run, seat: int) -> None:
    _require_in_play(run, seat)
    outcome = run.game.resign(run.tree.root, seat) if run.game.resign else None
    _end_by_going(run, seat, outcome or _forfeit(run, seat))
    run.follow_turns()


def _forfeit(run: Run, seat: int) -> Result:
    return forfeit(side_of(run.teams, seat), run.seats, run.stakes, run.left_behind)


def _end_by_going(run: Run, seat: int, outcome: object) -> None:
    """A seat's going never wins the match for its own team, whatever the rules return."""
    _end_with(run, outcome)
    if run.teams and run.result and {*side_of(run.teams, seat)} & {*run.result.winners}:
        run.result = replace(_forfeit(run, seat), scores=run.result.scores)


def _require_in_play(run: Run, seat: int) -> None:
    if run.result is not None:
        raise IllegalMove("game_over", "The game is over.")
    if seat not in run.seats:
        raise IllegalMove("not_your_turn", "That seat is not in this match.")


def _end_with(run: Run, outcome: object) -> None:
    if outcome is None:
        return
    result = checked_result(outcome, run.dealt, bool(run.stakes or run.left_behind))
    if run.game.zero_sum:
        if (paid := sum(result.payouts.values()) + result.rake) > run.chips_in_play:
            raise overdrawn(paid, run.chips_in_play)
        if any(chips and seat not in run.seats for seat, chips in result.payouts.items()):
            raise FlowError("The Result pays a seat that has left.")
    run.result, run.only_mover = result, None
    run.tree.stop()


def _settle(run: Run, mover: int | None = None) -> None:
    """Ends a step: sees to the waits that are over, and then to the table's clock."""
    strands = run.tree.strands
    if (
        len(strands) == 1
        and (wait := (trunk := strands[TRUNK]).request).kind == "one"
        and wait.seats
        and "unless" not in trunk.site.defers
        and not run.game.anytime
    ):
        run.only_mover = wait.seats[0]
    else:
        run.only_mover = None
        _pass_ended_waits(run)
    if run.ongoing is not None:
        ongoing.carry_on(run)
    if run.turns is not None:
        run.follow_turns(mover)


def _pass_ended_waits(run: Run) -> None:
    """Runs on past every wait that has what it was waiting for, or that is withdrawn."""
    tree, ended = run.tree, 0
    while not tree.finished:
        for path, strand in tree.awake.items():
            if strand.request.seats and "unless" not in strand.site.defers:
                continue
            if _ended(run, path, strand):
                break
        else:
            break
        if (ended := ended + 1) >= WAKE_BUDGET:
            raise _spinning(run, min(tree.strands))
    else:
        _end_with(run, Result() if tree.outcome is None else tree.outcome)


def _ended(run: Run, path: Path, strand: Frame) -> bool:
    """Ends a wait if it is over, and says whether it was."""
    kind, asks_nobody = strand.request.kind, not strand.request.seats
    if kind == "fork":
        return False
    if kind != "all" or not asks_nobody:
        deferred = run.tree.deferred(strand)
        test = deferred.condition if kind == "until" else deferred.unless
        if test is None or not run.look(test):
            if kind == "one" and asks_nobody:
                raise FlowError(f"{strand.site}: it waits for a seat that has left.")
            return False
    try:
        run.tree.resume(path, True if kind == "until" else _unanswered(strand))
    except IllegalMove as refusal:
        if len(strand.held) < (2 if asks_nobody else 1):
            raise
        # The last to move would be blamed for another's answer, and might be told it.
        advice = "judge each answer in `check`, not afterwards."
        raise FlowError(f"{strand.site}: {advice}") from refusal
    return True


def _unanswered(strand: Frame) -> object:
    """What a wait gives when it takes no more answers."""
    return {"all": dict(strand.held), "until": False}.get(strand.request.kind)


def _spinning(run: Run, path: Path) -> FlowError:
    site = run.tree.strands[path].site
    return FlowError(f"{site}: {WAKE_BUDGET:,} waits ended at once; this loop never rests.")
