"""`prechecked` spares a wait's `check` the listed moves, and nothing else."""

import pytest

from parlour import Game, IllegalMove, Move, Result, State, ask, ask_all, ask_any, flow
from parlour.testing import Fault, check


class Table(State):
    pass


class Pick(Move):
    n: int


def is_odd(move):
    return move.n % 2 == 1 or "even"


@flow
async def one(table):
    await ask("pick", 0, Pick, options=[Pick(1), Pick(2)], check=is_odd, prechecked=True)
    return Result([0])


@flow
async def first(table):
    await ask_any("pick", [0], Pick, options=[Pick(1), Pick(2)], check=is_odd, prechecked=True)


@flow
async def everyone(table):
    await ask_all("pick", [0], Pick, options=[Pick(1), Pick(2)], check=is_odd, prechecked=True)


@pytest.mark.parametrize("play", [one, first, everyone])
def test_a_false_promise_lets_no_move_through_and_check_finds_it(play):
    game = Game("g", seats=1, setup=lambda _: Table(), play=play, view=lambda *_: {})
    match = game.load(game.start()[0].save())
    assert match.legal(0) == match.playout(0).legal(0) == [Pick(1), Pick(2)]
    assert match.apply(0, Pick(3), match.now)[0].result
    with pytest.raises(IllegalMove) as refused:
        match.apply(0, Pick(2), match.now)
    assert refused.value.code == "even"
    with pytest.raises(Fault, match=r'`prechecked`, but `check` refuses {"type":"pick","n":2}'):
        check(game, matches=1)
