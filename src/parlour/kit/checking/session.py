"""One run of `parlour check`: seeded matches, until the first that shows a fault."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from parlour.engine import Game, IllegalMove, Match, Step, as_json
from parlour.engine.tools import Delay, Position, drive, registry_of
from parlour.flows.runtime import WaitSite
from parlour.kit.checking.boards import draw_what_is_beside
from parlour.kit.checking.differences import difference, outcome, shown
from parlour.kit.checking.hash_seeds import CannotReplay, compare_across_processes
from parlour.kit.checking.lines import Lines
from parlour.kit.checking.modules import identity_tests, unrepeatable_calls
from parlour.kit.checking.own_bots import require_sound_bots
from parlour.kit.checking.player import Experience, RandomPlayer, lists_every_move
from parlour.kit.checking.referee import Referee, differs_on_replay, sites_of
from parlour.kit.checking.report import Report
from parlour.kit.checking.scout import Trail, replay_in_place, scout
from parlour.kit.checking.shrinking import shrink
from parlour.kit.checking.sides import require_fair_resignations, require_whole_teams
from parlour.kit.checking.sightings import Sightings
from parlour.kit.checking.stalls import left_with_no_move
from parlour.kit.checking.unjudged import require_judged
from parlour.kit.testing.faults import Fault, nearby, running_rules
from parlour.kit.testing.pictures import BoardDrawer
from parlour.kit.testing.script import Script, Setup
from parlour.kit.testing.setups import Wishes, find_setup, other_sizes

MOST_MATCHES = 200
SECONDS = 3.0
STEPS = 400
SECONDS_TO_SCOUT = 10.0
_STEPS_ELSEWHERE = 500
_FEW = 20


class Session:
    def __init__(
        self,
        game: Game[Any],
        wishes: Wishes,
        *,
        steps: int = STEPS,
        boards: BoardDrawer | None = None,
        visit: Callable[[Match[Any]], None] = lambda match: None,
        reads_events: bool = True,
    ) -> None:
        self.game, self.wishes, self.steps, self.visit = game, wishes, steps, visit
        self.boards = boards
        self.report = Report(game.name)
        self.lines = Lines(game)
        self.referee = Referee(
            game, thorough=False, boards=boards, lines=self.lines, reads_events=reads_events
        )
        self.experience = Experience()
        self.reached: set[WaitSite] = set()
        self.scripts: list[Script] = []
        self.sightings = Sightings()

    def run(self, seed: int = 0, matches: int | None = None) -> Report:
        """Probes this many `matches`. Without a number, it plays for a few seconds."""
        return self._reporting(lambda: self._check(seed, matches))

    def tour(self, matches: int, probed_steps: int, steps: int) -> Report:
        """Visits as much of the game as it can, with little probing. It is the same each time."""

        def play() -> None:
            report, longest = self.report, self.steps
            while report.matches < matches and report.steps < probed_steps:
                self.steps = probed_steps - report.steps
                self._match(report.matches)
            self.steps = longest
            while report.matches < matches and report.steps < steps:
                self._scout_one_more(report.matches)

        return self._reporting(play)

    def _check(self, seed: int, matches: int | None) -> None:
        report = self.report
        if self.boards is not None:
            draw_what_is_beside(self.boards, self.game)
        for index in range(matches) if matches is not None else _for_a_while(SECONDS):
            self._match(seed + index)
            if index == 0:
                self._try_other_sizes(seed)
        if matches is None:
            for _ in _for_a_while(SECONDS_TO_SCOUT):
                if report.matches >= _FEW and report.finished and not self.lines.count_missing():
                    break
                self._scout_one_more(seed + report.matches)
            if report.matches < _FEW:
                report.notes.append("its matches are long. For more, give --matches.")

    def _reporting(self, play: Callable[[], None]) -> Report:
        report = self.report
        try:
            play()
        except Fault as fault:
            report.faults.append(shrink(self.game, fault, self.boards))
        else:
            report.unrun = self.lines.never_run()
            self._after_clean_play()
        report.faults += [
            Fault("identity", f"{place} is false after a restart. Compare frozen values with ==.")
            for place, is_sure in identity_tests(self.game).items()
            if is_sure
        ]
        return report

    def play_on(self, start: Position, seed: str, script: Script) -> Position:
        """Plays to the end, or to the limit. After a fault, the script's last step has it."""
        player, taken = RandomPlayer(seed, self.experience), script.steps

        def propose(position: Position) -> Iterator[Step[Delay]]:
            self._try_asides(position, player, taken)
            choices = player.choices(position)
            while True:
                with running_rules():
                    step = next(choices, None)
                if step is None:
                    return
                yield step

        for count, position in enumerate(drive(start, propose, self._unless_refused, taken)):
            player.learn(position.match)
            self.report.steps += count > 0
            self.reached.update(sites_of(position.match))
            self.visit(position.match)
            with running_rules():
                self.sightings.note(position, script)
            if len(taken) >= self.steps:
                return position
        if position.match.result is None:
            self._dead_end(position.match)
        return position

    def _setup(self, seed: int) -> Setup:
        with self.lines.watched():
            return find_setup(self.game, self.wishes, seed, vary=bool(self.scripts))

    def _try_other_sizes(self, seed: int) -> None:
        for wishes in other_sizes(self.game, self.wishes):
            try:
                setup = find_setup(self.game, wishes, seed, vary=False, attempts=3)
            except Fault as fault:
                if fault.kind != "setup":
                    raise
                size = f"teams of {wishes.teams}" if wishes.teams else f"{wishes.seats} seats"
                self.report.notes.append(f"the rules refused to deal {size}.")
            else:
                self._scout(setup, self.steps, probes_the_ends=True)

    def _match(self, seed: int) -> None:
        script = Script(self._setup(seed))
        self.report.matches += 1
        try:
            last = self.play_on(self.referee.deal(script.setup), f"play {seed}", script)
            self.referee.globals.require_unchanged()
            require_whole_teams(self.referee, last.match, script.steps)
            self._replay(script, last)
        except Fault as fault:
            fault.script = script
            raise
        self.report.finished += last.match.result is not None
        self.scripts.append(script)

    def _scout_one_more(self, seed: int) -> None:
        self.report.matches += 1
        trail = self._scout(self._setup(seed), self.steps * 2)
        self.report.steps += len(trail.steps)
        self.report.finished += trail.finished

    def _scout(self, setup: Setup, steps: int, *, probes_the_ends: bool = False) -> Trail:
        """Plays a match fast and unprobed. Then it probes only the steps that did something new."""
        player = RandomPlayer(f"play {setup.seed}", self.experience)
        with self.lines.watched():
            trail = scout(self.game, setup, player, steps, self.lines, self.visit)
        if probes_the_ends or (self.game.teams and trail.finished):
            trail.new.add(len(trail.steps) - 1)
        self.reached |= trail.reached
        self.referee.globals.require_unchanged()
        script = Script(setup)
        try:
            position = self.referee.deal(setup) if trail.new else None
            for index, step in enumerate(trail.steps[: max(trail.new, default=-1) + 1]):
                assert position is not None
                script.steps.append(step)
                if index in trail.new:
                    position = self.referee.step(position, step, draw=True)
                else:
                    with running_rules():
                        position = position.after(step)
            if position is not None and trail.is_stuck:
                self._dead_end(position.match)
            if position is not None:
                require_whole_teams(self.referee, position.match, script.steps)
        except IllegalMove:
            pass  # It came after the move had changed the state, which is why the scout stopped.
        except Fault as fault:
            fault.script = script
            raise
        return trail

    def _try_asides(
        self, position: Position, player: RandomPlayer, taken: list[Step[Delay]]
    ) -> None:
        with running_rules():
            saved = position.match.save()
            for step in player.asides(position.match):
                taken.append(step)
                with suppress(IllegalMove):
                    self.referee.attempt(position, step, saved)
                taken.pop()

    def _unless_refused(self, position: Position, step: Step[Delay]) -> Position | None:
        with suppress(IllegalMove):
            return self.referee.step(position, step)
        return None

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
            # A match that is played in place has no earlier copy to go back to.
            if len(self.scripts) < _FEW and all(step.kind != "undo" for step in script.steps):
                self._replay_in_place(script, last)

    def _replay_in_place(self, script: Script, last: Position) -> None:
        """Plain Python makes no copies, so this is what the author meant the rules to do."""
        copied, plain = shown(last.match), as_json({"view": "a refused move"})
        with suppress(IllegalMove):
            plain = shown(end.match) if (end := replay_in_place(self.game, script)) else plain
        self.referee.globals.require_unchanged()
        if plain != copied:
            place, here, there = difference(plain, copied)
            raise Fault(
                "copy",
                f"Play differs once the match is copied between steps: {place} is {here} in plain "
                f"Python, and {there} on a server. If a set is to blame, use sorted(...) of it.",
            )

    def _after_clean_play(self) -> None:
        report = self.report
        if not report.finished:
            report.notes.append(
                "no match came to its end. If this game has one, give more --steps."
            )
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
        except CannotReplay as reason:
            report.notes.append(f"the order of sets was not tried in another process: {reason}.")
        self._probe_sightings()
        report.notes[:0] = sorted(self.referee.warnings)

    def _probe_sightings(self) -> None:
        """The bots come last, since one may keep a cache in the rules' module."""
        kept, report = self.sightings.kept, self.report
        probes: list[Callable[[], None]] = [
            lambda: self.referee.warnings.update(left_with_no_move(kept)),
            lambda: require_judged(kept),
            lambda: require_fair_resignations(self.referee, kept),
            lambda: require_sound_bots(self.game, kept),
        ]
        for probe in probes:
            try:
                probe()
            except Fault as fault:
                report.faults.append(fault)


def _for_a_while(seconds: float) -> Iterator[int]:
    """Counts matches until the processor time is used up. Rules that dawdle use little of it."""
    computed, by_the_clock = time.process_time() + seconds, time.monotonic() + 5 * seconds
    for index in range(MOST_MATCHES):
        yield index
        if time.process_time() > computed or time.monotonic() > by_the_clock:
            return
