"""The match that an author is working on: its steps, and what becomes of them at each edit."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from parlour.engine import (
    Game,
    IllegalMove,
    IncompatibleSave,
    InvalidSetup,
    Step,
    UnknownGame,
    as_json,
)
from parlour.engine.tools import Delay, Position
from parlour.kit.checking.differences import shown
from parlour.kit.checking.purity import look_without_touching
from parlour.kit.checking.report import counted
from parlour.kit.checking.showing import naming_what_cannot_be_shown
from parlour.kit.testing.faults import Fault, running_rules
from parlour.kit.testing.script import Script, Setup, as_call
from parlour.kit.testing.setups import Wishes, find_setup


class Workbench:
    """The match that `parlour dev` shows. It keeps every position, so that it can go back."""

    def __init__(self, wishes: Wishes, seed: int) -> None:
        self.wishes = wishes
        self.game: Game[Any] | None = None
        self.script = Script(Setup(seed))
        self.positions: list[Position] = []
        """The deal, and then one for each step of the script."""
        self.ahead: list[Step[Delay]] = []
        """The steps that were gone back over. They are kept until a different one is taken."""
        self._opened: Setup | None = None
        self.broken = ""
        """Why the rules on disk cannot be used. The last good ones stay in play meanwhile."""
        self.notice = ""
        self.is_trouble = False

    @property
    def position(self) -> Position:
        return self.positions[-1]

    def take(self, step: Step[Delay]) -> None:
        """Makes a step. If it fails, this shows why, raises the error and changes nothing."""
        try:
            with running_rules():
                self.positions.append(_shown(self.position.after(step)))
        except IllegalMove as refusal:
            self.say(f"{as_call(step)} is refused as {refusal.code}: {refusal}", trouble=True)
            raise
        except Fault as fault:
            self.say(f"{as_call(step)} failed.\n{fault}", trouble=True)
            raise
        self.script.steps.append(step)
        self.ahead = self.ahead[1:] if self.ahead[:1] == [step] else []
        self.say("")

    def explain(self, step: Step[Delay]) -> None:
        """Says why a move would be refused, and does not make it."""
        with suppress(IllegalMove, Fault):
            ahead = self.ahead
            self.take(step)
            self.go_back(len(self.script.steps) - 1)
            self.ahead = ahead
            self.say(f"The rules would accept {as_call(step)}, though the board disables it.")

    def go_to(self, steps: int) -> None:
        """Goes back to a step, or forward again as far as the rules allow."""
        if steps <= len(self.script.steps):
            self.go_back(steps)
        for step in self.ahead[: max(steps - len(self.script.steps), 0)]:
            self.take(step)

    def go_back(self, steps: int) -> None:
        """Keeps only the first `steps`."""
        self.ahead = self.script.steps[steps:] + self.ahead
        del self.script.steps[steps:], self.positions[steps + 1 :]
        self.say("")
        if self.game is not None and self.position.match.game is not self.game:
            try:
                if self._carry_over(self.game):
                    self.replay()
            except Fault as fault:
                self.say(str(fault), trouble=True)

    def deal(self, seed: int | str, seats: int | None, teams: dict[str, int] | None = None) -> None:
        assert self.game is not None
        wishes = replace(self.wishes, seats=seats, teams=teams) if seats or teams else self.wishes
        try:
            self._play(self.game, Script(find_setup(self.game, wishes, seed, vary=False)))
            self.say("")
        except Fault as fault:
            self.say(str(fault), trouble=True)

    def open(self, script: Script) -> None:
        """Takes up a match that was played elsewhere. It stops before a step that fails."""
        assert self.game is not None
        try:
            why = self._play(self.game, script)
        except (Fault, InvalidSetup) as fault:
            self.say(f"That match cannot be dealt.\n{fault}", trouble=True)
            return
        self._opened = script.setup
        told = f"Opened the match at step {len(self.script.steps)} of {len(script.steps)}."
        self.say(f"{told} {why or 'Go to any step, and play on from there.'}", trouble=bool(why))

    def replay(self) -> None:
        """Plays the same steps from the deal, so that an edit reaches the past too."""
        assert self.game is not None
        try:
            self.say(self._replay(self.game))
        except Fault as fault:
            self.say(str(fault), trouble=True)

    def adopt(self, game: Game[Any]) -> None:
        """Loads the match as a redeploy would. If it does not fit, replays it as far as it goes."""
        try:
            if not self.positions:
                self._replay(game)
                self.say("")
            elif (unfit := self._carry_over(game)) is None:
                self.say("Reloaded. The match goes on.")
            else:
                self.say(f"Reloaded. {self._replay(game)}\nA server would park it. {unfit}")
        except Fault as fault:
            self.fail(fault)
        else:
            self.game, self.broken = game, ""

    def fail(self, problem: Fault | UnknownGame) -> None:
        self.broken = str(problem)
        self.say("")

    def say(self, notice: str, *, trouble: bool = False) -> None:
        self.notice, self.is_trouble = notice, trouble

    def _carry_over(self, game: Game[Any]) -> IncompatibleSave | None:
        with running_rules():
            try:
                loaded = game.load(self.position.match.save())
            except IncompatibleSave as unfit:
                return unfit
            self.positions[-1] = _shown(self.position.holding(loaded))
        return None

    def _replay(self, game: Game[Any]) -> str:
        old = self.script
        as_before = replace(self.wishes, seats=old.setup.seats, teams=old.setup.teams)
        wishes = as_before if self.positions and _can_seat(game, as_before) else self.wishes
        if old.setup is self._opened and _can_deal(game, old.setup):
            setup = old.setup  # Its options and house input did not come from our wishes.
        else:
            setup = find_setup(game, wishes, old.setup.seed, vary=False)
        ahead, why = self.ahead, self._play(game, Script(setup, old.steps))
        self.ahead += ahead
        steps = counted(len(old.steps), "step", "steps")
        return f"Replayed {len(self.script.steps)} of {steps} from the deal. {why}".strip()

    def _play(self, game: Game[Any], script: Script) -> str:
        """Plays a script from the deal, as far as it goes. If it stops early, this gives why."""
        with running_rules():
            positions = [_shown(script.setup.deal(game))]
        why = ""
        for step in script.steps:
            try:
                with running_rules():
                    positions.append(_shown(positions[-1].after(step)))
            except (IllegalMove, Fault) as error:
                why = f"Then {as_call(step)} gave: {error}"
                break
        self.positions, self.ahead = positions, script.steps[len(positions) - 1 :]
        self.script = Script(script.setup, script.steps[: len(positions) - 1])
        return why


def _can_seat(game: Game[Any], wishes: Wishes) -> bool:
    """Whether edited rules still allow these seats and teams."""
    if not wishes.teams:
        return wishes.seats in game.seats
    with suppress(InvalidSetup):
        dealt = game.teams.deal(wishes.teams) if game.teams else {}
        return bool(dealt) and sum(wishes.teams.values()) in game.seats
    return False


def _can_deal(game: Game[Any], setup: Setup) -> bool:
    with suppress(InvalidSetup, Fault), running_rules():
        setup.deal(game)
        return True
    return False


def _shown(position: Position) -> Position:
    """Checks that the page can show this position, so that a fault is blamed on its own step."""
    with naming_what_cannot_be_shown(position):
        look_without_touching(position.match, position.match.save())
        shown(position.match)
        as_json([*position.events])
    return position
