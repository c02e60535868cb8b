"""A sound game with a clock and a stake, and the same game with a choice of bugs."""

import sys
from typing import Any

from msgspec import Struct

from faults import small_games
from faults.holdem import holdem
from faults.simulation.loop import RUNNING
from parlour import Game, Move, Result, State, ask, flow, require
from parlour.engine.play import watchdog
from parlour.games.trivia import game as trivia

ROUNDS, SECONDS, STAKE = 6, 10, 10
BUGS = ("ante", "unstorable", "raises", "refuses", "exits", "loops", "move_exits", "move_loops")
"""The first six are met at a timeout, or at the end."""


class Options(Struct, frozen=True):
    bug: str = ""
    stake: int = STAKE


class Pick(Move):
    number: int


class Rounds(State):
    bug: str
    seats: int
    stake: int
    played: int = 0
    timeouts: int = 0


@flow
async def play(rounds: Rounds) -> Result:
    while rounds.played < ROUNDS:
        seat = rounds.played % rounds.seats
        pick = await ask("pick", seat, Pick, options=lambda: [Pick(1), Pick(2)], timeout=SECONDS)
        if pick is None:
            rounds.timeouts += 1
            trip(rounds, rounds.bug)
        elif pick.number == 2 and rounds.bug.startswith("move_"):
            trip(rounds, rounds.bug.removeprefix("move_"))
        rounds.played += 1
    return Result([0], {0: 3 * rounds.stake})


def trip(rounds: Rounds, bug: str) -> None:
    if bug == "ante":
        rounds.raise_stake(0, 10**9)
    elif bug == "raises":
        raise KeyError(bug)
    elif bug == "refuses":
        require(False, "never", "Nobody made a move to refuse.")
    elif bug == "exits":
        sys.exit(bug)
    elif bug == "loops":  # What the watchdog makes of one, without the real seconds.
        process = RUNNING.get()
        process.freeze(watchdog.SHORT_PATIENCE if process.has_run_away else watchdog.PATIENCE)
        process.has_run_away = True
        raise watchdog.Runaway


def _game(name: str) -> Game[Any]:
    return Game(
        name,
        seats=range(1, 3),
        options=Options,
        stake=lambda options: options.stake,
        setup=lambda deal: Rounds(deal.options.bug, deal.seats, deal.options.stake),
        play=play,
        view=lambda rounds, seat: rounds,
        undo=True,
        unmet=lambda rounds: ["\ud800"] if rounds.bug == "unstorable" else [],
    )


GAMES = (_game("sound"), _game("faulty"), trivia, holdem, *small_games.GAMES.values())
LIMITS = {"sound": SECONDS, "faulty": SECONDS, "trivia": 20}
"""The seconds that each gives for a move."""
