"""A script holds what it takes to play a match again: how it was dealt, and each step."""

from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from parlour.engine import Game, Record, Step, features_of
from parlour.engine.tools import Delay, Position

START = datetime(2030, 1, 1, tzinfo=UTC)


class Setup(Struct, frozen=True):
    seed: int | str = 0
    seats: int | None = None
    options: Any = None
    house: Any = None
    teams: dict[str, int] | None = None
    """Each team's size. By default they are even."""

    def deal(self, game: Game[Any]) -> Position:
        dealt = game.start(self.seats, self.options, self.house, self.seed, START, self.teams)
        return Position(*dealt, START)


def move_step(seat: int, move: object) -> Step[Delay]:
    """Gives the step in which a seat makes a move at once. It holds the move's JSON form."""
    return Step("move", 0, seat, msgspec.to_builtins(move))


def as_call(step: Step[Delay]) -> str:
    """Writes a step as a call of one of `Rehearsal`'s methods."""
    if step.kind == "move":
        return f"play({step.seat}, {step.move!r})"
    if step.kind == "tick":
        return "time_out()" if step.at is None else f"wait({step.at!r})"
    return f"{step.kind}({'' if step.seat is None else step.seat})"


class Script(Struct):
    setup: Setup
    steps: list[Step[Delay]] = []

    def as_python(self, game: str) -> str:
        """A program that plays this match. `game` is the expression that gives its game."""
        given = msgspec.structs.asdict(self.setup).items()
        arguments = "".join(f", {name}={value!r}" for name, value in given if value is not None)
        lines = ["from parlour.testing import start", "", f"match = start({game}{arguments})"]
        return "\n".join([*lines, *(f"match.{as_call(step)}" for step in self.steps)])

    def as_record(self, game: Game[Any]) -> Record:
        """Gives this match as a `Record`. Its last step is not taken, so that one may fail."""
        setup, steps = self.setup, []
        dealt = position = setup.deal(game)
        for step in self.steps:
            steps.append(position.timed(step))
            position = position.after(step) if len(steps) < len(self.steps) else position
        return Record(
            game=game.name,
            version=game.version,
            seats=dealt.match.next_seat,
            options=setup.options,
            house=setup.house,
            seed=str(setup.seed),
            started=START,
            steps=steps,
            features=features_of(game, None, setup.teams),
        )
