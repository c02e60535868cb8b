"""Takes a step as the engine would, and tries every promise on it. Raises `Fault` if one breaks."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from parlour.engine import (
    LARGEST_VIEW,
    MOST_LISTED,
    Game,
    IllegalMove,
    IncompatibleSave,
    Match,
    Rng,
    Step,
    as_json,
    channels_of,
    move_at_a_timeout,
    shown_to,
    turn_as_sent,
    view_too_large,
)
from parlour.engine.tools import Delay, Position, run_of
from parlour.flows.runtime import WaitSite
from parlour.kit.checking import leaks
from parlour.kit.checking.boards import draw_for_everyone
from parlour.kit.checking.differences import called, difference, outcome, players, shown
from parlour.kit.checking.lines import Lines
from parlour.kit.checking.modules import Globals, identity_tests
from parlour.kit.checking.purity import (
    judge_without_touching,
    look_without_touching,
    require_unchanged,
)
from parlour.kit.checking.sharing import require_own_objects, require_own_objects_at_the_deal
from parlour.kit.checking.showing import naming_what_cannot_be_shown
from parlour.kit.checking.stalls import going_stale
from parlour.kit.checking.undos import compare_undoable
from parlour.kit.testing.faults import Fault, fault_for, nearby, running_rules
from parlour.kit.testing.pictures import BoardDrawer
from parlour.kit.testing.script import Setup, move_step
from parlour.store.ledger import MOST_CHIPS

_EVENT_LOOKS = 6
_FIRST_DRAWINGS = 2
_SETS = "If that comes from a set, use sorted(...) of it: a load can change its order."


def sites_of(match: Match[Any]) -> list[WaitSite]:
    return [frame.site for strand in run_of(match).tree.strands.values() for frame in strand.stack]


class Referee:
    def __init__(
        self,
        game: Game[Any],
        *,
        thorough: bool,
        boards: BoardDrawer | None = None,
        lines: Lines | None = None,
        reads_events: bool = True,
    ) -> None:
        """Unless `thorough`, the costly probes run on a share of the steps.

        The costliest looks for leaks in events, and runs only with `reads_events`.
        """
        self.game = game
        self.thorough = thorough
        self.boards, self.reads_events = boards, reads_events
        # Watching lines is slow, so it is left off where a probe only repeats what has just run.
        self._watching: Callable[[], AbstractContextManager[None]] = (
            lines.watched if lines else nullcontext
        )
        self.globals = Globals(game)
        self.warnings: set[str] = set()
        self._looks: Counter[tuple[object, ...]] = Counter()

    def deal(self, setup: Setup) -> Position:
        with running_rules():
            with self._watching():
                position = setup.deal(self.game)
            with naming_what_cannot_be_shown(position):
                self._require_equal(outcome(position), _outcome_of(lambda: setup.deal(self.game)))
                require_own_objects_at_the_deal(self.game, setup)
                self._inspect(position)
        self._draw(position)
        self._compare_events(position, leaks.worlds_at_the_deal(self.game, setup))
        return position

    def step(self, before: Position, step: Step[Delay], *, draw: bool = False) -> Position:
        with running_rules():
            saved = before.match.save()
            after = self.attempt(before, step, saved)
            if after.match is before.match:
                return after
            with naming_what_cannot_be_shown(after):
                self._compare_with_loaded(before, step, after, saved)
                self._inspect(after)
            self.warnings.update(going_stale(before, step, after))
            self._compare_waits(before, step, after)
            self._imagine(before, step)
            if self.game.resample and step.mover is not None and after.match.can_undo(step.mover):
                compare_undoable(before, step, after, step.mover, 8 if self.thorough else 2)
        self._draw(after, draw)
        self._compare_events(after, leaks.worlds_after(before, step))
        return after

    def attempt(self, before: Position, step: Step[Delay], saved: bytes) -> Position:
        """Only takes the step. A refusal passes through, unless the move was listed as legal."""
        judge_without_touching(before.match, saved, step)
        try:
            with self._watching():
                return before.after(step)
        except IllegalMove as refusal:
            seat = step.mover
            if seat is None or step not in [move_step(seat, x) for x in before.match.legal(seat)]:
                raise
            malformed = refusal.code == "unknown_move"
            advice = refusal if malformed else "Refuse it in `check`, where the list can see it."
            raise Fault(
                "refused",
                f"{as_json(step.move).decode()} is listed as legal for {called(seat)}, but is "
                f"refused ({refusal.code}). {advice}",
                where=refusal.code,
            ) from refusal

    def _inspect(self, position: Position) -> None:
        match = position.match
        saved = match.save()
        if self.game.invariant is not None:
            with self._watching():
                require_invariant(match)
            require_unchanged(match, saved, "invariant", "")
        with self._watching():
            look_without_touching(match, saved)
        _require_within_limits(match)
        loaded = self._load(saved)
        if (again := loaded.save()) != saved:
            place, here, there = difference(saved, again)
            raise Fault("save", f"{place} is saved as {here}, but loads as {there}.")
        if (live := shown(match)) != (restored := shown(loaded)):
            self._require_equal(live, shown(match))
            raise self._differs_after_load(live, restored)
        if self.thorough:
            self.globals.require_unchanged()
        if self.game.on_timeout is not None:
            with self._watching():
                _require_timeouts_are_accepted(position)
        if callable(self.game.chat) and match.result is None:
            with self._watching():
                for seat in match.seats:
                    channels_of(match, seat)
            require_unchanged(match, saved, "chat", "")
        if self.game.rollout is not None:
            with self._watching():
                _require_rollouts_are_accepted(match, saved)
        if match.result is not None:
            _require_fair_payouts(match)
        elif self.game.resample is not None:
            for seat in self._watchers(match):
                for round in range(8 if self.thorough else 1):
                    with self._watching() if match.seq % 16 == 1 else nullcontext():
                        leaks.compare_views(match, seat, f"{match.seq} {round}")

    def _draw(self, position: Position, surely: bool = False) -> None:
        """Boards are slow to draw, so it is done where the waits or the events are new to it."""
        match = position.match
        news = [*sites_of(match), *map(type, position.events), bool(match.result)]
        self._looks.update(keys := {(each,) for each in news})
        looks = [self._looks[key] for key in keys]
        is_due = surely or self.thorough or min(looks) <= _FIRST_DRAWINGS or match.seq % 16 == 0
        if self.boards is not None and (is_due or (match.result and self._looks[True,] <= 20)):
            with self._watching():
                draw_for_everyone(self.boards, position)

    def _load(self, saved: bytes) -> Match[Any]:
        try:
            return self.game.load(saved)
        except IncompatibleSave as error:
            raise Fault("save", f"The match does not load from its own save. {error}") from error

    def _compare_with_loaded(
        self, before: Position, step: Step[Delay], after: Position, saved: bytes
    ) -> None:
        live = outcome(after)

        def again() -> Position:
            other = before.holding(self._load(saved)).after(step)
            require_own_objects(after.match, other.match)
            return other

        restored = _outcome_of(again)
        if restored != live:
            for _ in range(8):
                self._require_equal(outcome(after), _outcome_of(lambda: before.after(step)))
            raise self._differs_after_load(live, restored)

    def _require_equal(self, first: bytes, second: bytes) -> None:
        if first != second:
            self.globals.require_unchanged()
            raise differs_on_replay(first, second)

    def _differs_after_load(self, live: bytes, restored: bytes) -> Fault:
        place, here, there = difference(live, restored)
        suspects = "\n".join(f"  {place}" for place in identity_tests(self.game))
        advice = "A load makes frozen values anew, so compare them with == and not with `is`:\n"
        return Fault(
            "load",
            f"Play differs after a load: {place} is {here} without one, and {there} with one.",
            detail=advice + suspects if suspects else _SETS,
        )

    def _watchers(self, match: Match[Any]) -> tuple[int, ...]:
        """The seats from whose side to look for leaks: all of them, or one after another."""
        seats = match.seats
        return seats if self.thorough or len(seats) < 3 else (seats[match.seq // 2 % len(seats)],)

    def _compare_events(self, after: Position, world: leaks.World) -> None:
        if not self.reads_events or self.game.resample is None or after.match.result is not None:
            return
        for seat in self._watchers(after.match):
            kinds: list[tuple[int, object]] = [(seat, type(x)) for x in after.events.seen_by(seat)]
            kinds += [
                (seat, each.name)
                for each in after.match.requests(seat)
                if each.opened == after.match.seq and (each.prompt or each.data is not None)
            ]
            self._looks.update(set(kinds))
            looks = [self._looks[kind] for kind in kinds]
            if any(self.thorough or n <= _EVENT_LOOKS or n % 32 == 0 for n in looks):
                with running_rules():
                    leaks.compare_events(world, seat, str(after.match.seq))

    def _imagine(self, before: Position, step: Step[Delay]) -> None:
        if self.thorough or not self.game.resample or (seat := step.mover) is None or seat < 0:
            return
        if trouble := leaks.trouble_in_a_twin(before, step, seat, str(before.match.seq)):
            self.warnings.add(
                f"{nearby(trouble.where)}: the rules raise here once `resample` has dealt the "
                "secrets again, so the search bot sees less far. A local probably holds a secret "
                "across this wait. Keep it in the state, where `resample` can reach it."
            )

    def _compare_waits(self, before: Position, step: Step[Delay], after: Position) -> None:
        match = after.match
        if self.game.resample and not self.thorough and not match.result and len(match.seats) > 1:
            seat = match.seats[match.seq // 2 % len(match.seats)]
            if leaks.waits_that_tell(before, step, after, seat, str(match.seq)):
                self.warnings.add(
                    f"{nearby(str(sites_of(before.match)[-1]))}: who is waited for next depends on "
                    "a secret, and everyone sees who that is. Ask each seat that might have a "
                    "move, not only those that do, or give the wait `secret=True`."
                )


def require_invariant(match: Match[Any]) -> None:
    invariant, run = match.game.invariant, run_of(match)
    if invariant is None:
        return
    code = getattr(invariant, "__code__", None)
    name = (
        nearby(f"The invariant at {code.co_filename}:{code.co_firstlineno}")
        if code
        else "The invariant"
    )
    try:
        verdict = run.within(run.look, invariant, match.state)
    except Exception as error:
        cause = fault_for(error)
        message = f"{name} raises after step {match.seq}. {cause.message}"
        raise Fault("invariant", message, where=cause.where, detail=cause.detail) from error
    if verdict is not None and not verdict:
        raise Fault("invariant", f"{name} is false after step {match.seq}.")


def differs_on_replay(first: bytes, second: bytes) -> Fault:
    place, here, there = difference(first, second)
    return Fault(
        "replay",
        f"The same seed and moves gave two results: {place} was {here}, and then {there}. "
        "Take chance from state.rng and the time from state.now.",
    )


def _outcome_of(step: Callable[[], Position]) -> bytes:
    try:
        return outcome(step())
    except IllegalMove as refusal:
        return as_json({"format": f"refused ({refusal.code})"})


def _require_within_limits(match: Match[Any]) -> None:
    """A server would refuse to show the match otherwise."""
    for seat in (*players(match), None):
        turn_as_sent(match, seat, most=MOST_LISTED)
        if (size := len(as_json(shown_to(match, seat)))) > LARGEST_VIEW:
            raise view_too_large(size)


def _require_timeouts_are_accepted(position: Position) -> None:
    for seat in {request.seat for request in position.match.waiting}:
        if (move := move_at_a_timeout(position.match, seat)) is not None:
            try:
                position.match.apply(seat, move, position.match.now)
            except IllegalMove as refusal:
                problem = f"`on_timeout` gives {as_json(move).decode()} for {called(seat)}"
                raise Fault("refused", f"{problem}, which is refused ({refusal.code}).") from None


def _require_rollouts_are_accepted(match: Match[Any], saved: bytes) -> None:
    assert match.game.rollout is not None
    for seat in {request.seat for request in match.waiting}:
        if len(legal := match.legal(seat)) > 1:
            copy = match.game.load(saved)
            move = match.game.rollout(copy.state, seat, [*legal], Rng(match.seq))
            try:
                match.apply(seat, move, match.now)
            except IllegalMove as refusal:
                problem = f"`rollout` gives {move!r} for {called(seat)}"
                raise Fault("refused", f"{problem}, which is refused ({refusal.code}).") from None


def _require_fair_payouts(match: Match[Any]) -> None:
    """The engine has refused fractions and negative amounts already."""
    assert match.result is not None
    payouts = match.result.payouts
    if max(0, match.result.rake, *payouts.values(), *match.stakes.values()) > MOST_CHIPS:
        raise Fault(
            "payout",
            f"A stake, a payout or the rake is more than the ledger holds ({MOST_CHIPS:,}).",
        )
    for seat in match.result.winners:
        if match.stakes.get(seat) and not payouts.get(seat):
            raise Fault(
                "payout",
                f"Seat {seat} wins, but is paid nothing and so loses its stake of "
                f"{match.stakes[seat]}. Result.payouts says what each seat gets, stake included.",
            )
