"""One run of `parlour check`: seeded matches, until the first that shows a fault."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from parlour.engine.errors import IllegalMove
from parlour.engine.game import Game
from parlour.engine.internal import registry_of
from parlour.engine.match import Match
from parlour.flows.runtime import Site
from parlour.kit.checking.differences import outcome
from parlour.kit.checking.elsewhere import Unavailable, compare_across_processes
from parlour.kit.checking.modules import identity_tests, unrepeatable_calls
from parlour.kit.checking.player import Player, lists_every_move
from parlour.kit.checking.referee import Referee, differs_on_replay, sites_of
from parlour.kit.checking.report import Report
from parlour.kit.checking.shrinking import shrink
from parlour.kit.faults import Fault, nearby, running_rules
from parlour.kit.script import Position, Script, Step
from parlour.kit.setups import Wishes, find_setup

MOST_MATCHES = 200
SECONDS = 3.0
STEPS = 400
_STEPS_ELSEWHERE = 500
_FEW = 20


class Session:
    def __init__(
        self,
        game: Game[Any],
        wishes: Wishes,
        *,
        steps: int = STEPS,
        visit: Callable[[Match[Any]], None] = lambda match: None,
    ) -> None:
        self.game, self.wishes, self.steps, self.visit = game, wishes, steps, visit
        self.report = Report(game.name)
        self.referee = Referee(game, thorough=False)
        self.reached: set[Site] = set()
        self.scripts: list[Script] = []

    def run(self, seed: int = 0, matches: int | None = None) -> Report:
        """Without a number of `matches`, it plays for a few seconds of processor time."""
        report, stop = self.report, time.process_time() + SECONDS
        try:
            for index in range(MOST_MATCHES if matches is None else matches):
                self._match(seed + index)
                if matches is None and time.process_time() > stop:
                    if report.matches < _FEW:
                        report.notes.append("its matches are long. For more, give --matches.")
                    break
        except Fault as fault:
            report.faults.append(shrink(self.game, fault))
        else:
            self._after_clean_play()
        report.faults += [
            Fault("identity", f"{place} is false after a restart. Compare frozen values with ==.")
            for place, is_sure in identity_tests(self.game).items()
            if is_sure
        ]
        return report

    def play_on(self, position: Position, seed: str, taken: list[Step]) -> Position:
        """Plays to the end, or to the limit. After a fault, `taken` ends with the step at fault."""
        player = Player(seed)
        while True:
            self.reached.update(sites_of(position.match))
            self.visit(position.match)
            if position.match.result is not None or len(taken) >= self.steps:
                return position
            self._try_asides(position, player, taken)
            after = self._advance(position, player, taken)
            if after is None:
                self._dead_end(position.match)
                return position
            position = after
            self.report.steps += 1

    def _match(self, seed: int) -> None:
        script = Script(find_setup(self.game, self.wishes, seed, vary=bool(self.scripts)))
        self.report.matches += 1
        try:
            last = self.play_on(self.referee.deal(script.setup), f"play {seed}", script.steps)
            self.referee.globals.require_unchanged()
            self._replay(script, last)
        except Fault as fault:
            fault.script = script
            raise
        self.report.finished += last.match.result is not None
        self.scripts.append(script)

    def _try_asides(self, position: Position, player: Player, taken: list[Step]) -> None:
        with running_rules():
            saved = position.match.save()
            for step in player.asides(position.match):
                taken.append(step)
                with suppress(IllegalMove):
                    self.referee.attempt(position, step, saved)
                taken.pop()

    def _advance(self, position: Position, player: Player, taken: list[Step]) -> Position | None:
        choices = player.choices(position)
        while True:
            with running_rules():
                step = next(choices, None)
            if step is None:
                return None
            taken.append(step)
            with suppress(IllegalMove):
                return self.referee.step(position, step)
            taken.pop()

    def _dead_end(self, match: Match[Any]) -> None:
        place = nearby(str(sites_of(match)[-1]))
        if lists_every_move(match):
            raise Fault("stuck", f"{place}: nobody has a legal move, and no deadline is running.")
        self.referee.warnings.add(
            f"{place}: no move could be guessed. Give the wait a `sample` of moves to try."
        )

    def _replay(self, script: Script, last: Position) -> None:
        with running_rules():
            position = script.setup.deal(self.game)
            with suppress(IllegalMove):
                for step in script.steps:
                    position = position.after(step)
            if outcome(position) != outcome(last):
                raise differs_on_replay(outcome(last), outcome(position))

    def _after_clean_play(self) -> None:
        report = self.report
        report.notes += sorted(self.referee.warnings)
        report.unreached = [
            f"{name}: {site.name}"
            for name, flow in sorted(registry_of(self.game).flows.items())
            for site in flow.sites.values()
            if site.primitive is not None and site not in self.reached
        ]
        if self.game.resample is None:
            report.notes.append(
                "no leak was looked for. If the game has secrets, say which with "
                "Game(resample=...), a function that deals them again."
            )
        report.notes += [
            f"{place} differs on replay. If play depends on it, use state.now or state.rng."
            for place in unrepeatable_calls(self.game)
        ]
        some, room = [], _STEPS_ELSEWHERE
        for script in self.scripts:
            if room > 0:
                some.append(script)
                room -= len(script.steps) + 1
        try:
            compare_across_processes(self.game, some)
        except Fault as fault:
            report.faults.append(fault)
        except Unavailable as reason:
            report.notes.append(f"the order of sets was not tried in another process: {reason}.")
