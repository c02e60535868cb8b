"""These helpers are for a game's own tests. [Tools](tools.md) shows them at work."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from parlour.engine import Game, State, find_game
from parlour.kit.checking.examining import examine
from parlour.kit.checking.report import Report, replay_of
from parlour.kit.checking.session import STEPS
from parlour.kit.testing.faults import Fault
from parlour.kit.testing.rehearsal import Rehearsal
from parlour.kit.testing.setups import Wishes, find_setup

__all__ = ["Fault", "Rehearsal", "Report", "check", "start"]

S = TypeVar("S", bound=State)

Named = str | os.PathLike[str]


def start(
    game: Game[S] | Named,
    *,
    seats: int | None = None,
    options: object = None,
    house: object = None,
    teams: Mapping[str, int] | None = None,
    seed: int | str = 0,
) -> Rehearsal[S]:
    """Deals a match for a test, and returns a `Rehearsal` of it.

    `game` is a `Game`, a name or a path. Options and house input that the game needs, but that are
    not given, are made up. `teams` gives each team's size, as in `{"Red": 3, "Blue": 2}`.

    >>> match = start("tictactoe")
    >>> events = match.play(0, {"type": "mark", "cell": 4})
    >>> match.refuses(1, {"type": "mark", "cell": 4}).code
    'not_allowed'
    >>> match.waiting
    {1: 'mark'}
    """
    found: Game[Any] = game if isinstance(game, Game) else find_game(game)
    wishes = Wishes(seats, options, house, teams)
    return Rehearsal(found, find_setup(found, wishes, seed, vary=False))


def check(
    game: Game[Any] | Named,
    *,
    matches: int | None = None,
    steps: int = STEPS,
    seed: int = 0,
    seats: int | None = None,
    options: object = None,
    house: object = None,
    teams: Mapping[str, int] | None = None,
    lock: Named | None = None,
) -> Report:
    """Plays random matches, as `parlour check` does, and raises the first `Fault` that it finds.

    Its keywords are [that command's flags](tools.md). If it finds no fault, it returns a `Report`.

    >>> check("tictactoe", matches=2).finished
    2
    """
    from parlour.web.drawing.boards import Boards  # Slow to import, and `start` does without it.

    __tracebackhide__ = True
    found = game if isinstance(game, Game) else find_game(game)
    path = None if lock is None else Path(lock)
    wishes = Wishes(seats, options, house, teams)
    report = examine(
        found, wishes, seed=seed, matches=matches, steps=steps, lock=path, boards=Boards()
    )
    if report.faults:
        fault, *others = report.faults
        replay = replay_of(fault, "game" if game is found else repr(str(game)))
        fault.add_note("\n".join([*replay, *(f"\n{other}" for other in others)]))
        raise fault.with_traceback(None) from None
    return report
