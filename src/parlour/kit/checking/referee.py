"""Takes a step as the engine would, and tries every promise on it. Raises `Fault` if one breaks."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from parlour.engine.display import as_json
from parlour.engine.errors import IllegalMove, IncompatibleSave
from parlour.engine.game import Game
from parlour.engine.internal import run_of
from parlour.engine.match import Match
from parlour.flows.runtime import Site
from parlour.kit.checking import leaks
from parlour.kit.checking.differences import called, difference, outcome, shown
from parlour.kit.checking.modules import Globals, identity_tests
from parlour.kit.checking.purity import judge_without_touching, look_without_touching
from parlour.kit.faults import Fault, nearby, running_rules
from parlour.kit.script import Position, Setup, Step
from parlour.store.ledger import MOST_CHIPS

_EVENT_LOOKS = 6
_SETS = "If that comes from a set, use sorted(...) of it: a load can change its order."


def sites_of(match: Match[Any]) -> list[Site]:
    return [frame.site for strand in run_of(match).tree.strands.values() for frame in strand.stack]


class Referee:
    def __init__(self, game: Game[Any], *, thorough: bool) -> None:
        """Unless `thorough`, the costly probes run on a share of the steps."""
        self.game = game
        self.thorough = thorough
        self.globals = Globals(game)
        self.warnings: set[str] = set()
        self._looks: Counter[tuple[object, ...]] = Counter()

    def deal(self, setup: Setup) -> Position:
        with running_rules():
            position = setup.deal(self.game)
            self._require_same(position, lambda: setup.deal(self.game))
            self._inspect(position)
        self._compare_events(position, leaks.worlds_at_the_deal(self.game, setup))
        return position

    def step(self, before: Position, step: Step) -> Position:
        with running_rules():
            saved = before.match.save()
            after = self.attempt(before, step, saved)
            if after.match is before.match:
                return after
            self._compare_with_loaded(before, step, after, saved)
            self._inspect(after)
            self._compare_waits(before, step, after)
        self._compare_events(after, leaks.worlds_after(before, step))
        return after

    def attempt(self, before: Position, step: Step, saved: bytes) -> Position:
        """Only takes the step. A refusal passes through, unless the move was listed as legal."""
        judge_without_touching(before.match, saved, step)
        try:
            return before.after(step)
        except IllegalMove as refusal:
            legal = before.match.legal(step.seat) if step.act == "play" else []
            if step not in [Step.play(step.seat, move) for move in legal]:
                raise
            malformed = refusal.code == "unknown_move"
            advice = refusal if malformed else "Refuse it in `check`, where the list can see it."
            raise Fault(
                "refused",
                f"{as_json(step.move).decode()} is listed as legal for {called(step.seat)}, but is "
                f"refused ({refusal.code}). {advice}",
                where=refusal.code,
            ) from refusal

    def _inspect(self, position: Position) -> None:
        match = position.match
        saved = match.save()
        look_without_touching(match, saved)
        loaded = self._load(saved)
        if (again := loaded.save()) != saved:
            place, here, there = difference(saved, again)
            raise Fault("save", f"{place} is saved as {here}, but loads as {there}.")
        if (live := shown(match)) != (restored := shown(loaded)):
            self._require_equal(live, shown(match))
            raise self._differs_after_load(live, restored)
        if self.thorough:
            self.globals.require_unchanged()
        if match.result is not None:
            _require_fair_payouts(match)
        elif self.game.resample is not None:
            for seat in self._watchers(match):
                for round in range(8 if self.thorough else 1):
                    leaks.compare_views(match, seat, f"{match.seq} {round}")

    def _load(self, saved: bytes) -> Match[Any]:
        try:
            return self.game.load(saved)
        except IncompatibleSave as error:
            raise Fault("save", f"The match does not load from its own save. {error}") from error

    def _compare_with_loaded(
        self, before: Position, step: Step, after: Position, saved: bytes
    ) -> None:
        live = outcome(after)
        restored = _outcome_of(lambda: before.holding(self._load(saved)).after(step))
        if restored != live:
            for _ in range(8):
                self._require_same(after, lambda: before.after(step))
            raise self._differs_after_load(live, restored)

    def _require_same(self, first: Position, again: Callable[[], Position]) -> None:
        self._require_equal(outcome(first), _outcome_of(again))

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
        if self.game.resample is None or after.match.result is not None:
            return
        for seat in self._watchers(after.match):
            kinds = [(seat, type(event)) for event in after.events.seen_by(seat)]
            self._looks.update(set(kinds))
            looks = [self._looks[kind] for kind in kinds]
            if any(self.thorough or n <= _EVENT_LOOKS or n % 32 == 0 for n in looks):
                with running_rules():
                    leaks.compare_events(world, seat, str(after.match.seq))

    def _compare_waits(self, before: Position, step: Step, after: Position) -> None:
        match = after.match
        if self.game.resample and not self.thorough and not match.result and len(match.seats) > 1:
            seat = match.seats[match.seq // 2 % len(match.seats)]
            if leaks.waits_that_tell(before, step, after, seat, str(match.seq)):
                self.warnings.add(
                    f"{nearby(str(sites_of(before.match)[-1]))}: who is waited for next depends on "
                    "a secret, and everyone sees who that is. Ask each seat that might have a "
                    "move, not only those that do, or give the wait `secret=True`."
                )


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
