"""Small games that each try one part of an environment."""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from parlour import Game, Move, Result, State, ask, ask_all, flow

DECKBUILDER = Path(__file__).parents[2] / "examples/deckbuilder"
THREE = {"tictactoe": "tictactoe", "splendor": "splendor", "deckbuilder": DECKBUILDER}

Sign = Literal["rock", "paper", "scissors"]
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class Throw(Move):
    sign: Sign


class Hands(State):
    wins: list[int]
    last: list[Sign] = []


class Seen(Struct):
    wins: tuple[Annotated[int, Meta(ge=0, le=2)], Annotated[int, Meta(ge=0, le=2)]]
    last: Annotated[list[Sign], Meta(max_length=2)]


@flow
async def best_of_three(hands: Hands) -> Result:
    while max(hands.wins) < 2:
        throws = await ask_all("throw", [0, 1], Throw)
        hands.last = [throws[0].sign, throws[1].sign]
        for seat in (0, 1):
            hands.wins[seat] += BEATS[hands.last[seat]] == hands.last[1 - seat]
    return Result([hands.wins.index(2)], scores=dict(enumerate(hands.wins)))


def seen(hands: Hands, seat: int | None) -> Seen:
    return Seen((hands.wins[0], hands.wins[1]), hands.last)


roshambo = Game("roshambo", seats=2, setup=lambda _: Hands([0, 0]), play=best_of_three, view=seen)


class Made(State):
    move: Any = None


def one_question(kind, options=None, check=None, **more):
    """A game for one, which ends with its first move and keeps it."""

    @flow
    async def play(made: Made) -> Result:
        made.move = await ask("move", 0, kind, options=options, check=check)
        return Result([0])

    more = {"view": lambda *_: {}, "observation": lambda *_: [1.0, 0.0]} | more
    return Game("question", seats=1, setup=lambda _: Made(), play=play, types=[kind], **more)


def allowed(table):
    """The names of the actions that the mask allows."""
    mask = table.last()[0]["action_mask"]
    return [name for name, flag in zip(table.action_names, mask, strict=True) if flag]


def take(table, *names):
    for name in names:
        table.step(table.action_names.index(name))
