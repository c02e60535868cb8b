from pathlib import Path

import pytest

from parlour import FlowError, IllegalMove
from parlour.games.tictactoe.rules import Mark
from parlour.testing import start
from tests.kit import faulty


def test_a_test_reads_like_play():
    match = start("tictactoe")
    for seat, cell in [(0, 0), (1, 3), (0, 1), (1, 4)]:
        match.play(seat, Mark(cell))
    assert match.refuses(1, Mark(2)).code == "not_your_turn"
    match.restart()
    assert match.waiting == {0: "mark"}
    match.play(0, {"type": "mark", "cell": 2})
    assert match.result.winners == [0]


def test_each_expectation_can_fail():
    match = start("tictactoe")
    with pytest.raises(AssertionError, match="was not refused"):
        match.refuses(0, Mark(0))
    with pytest.raises(AssertionError, match="refused as not_allowed, not taken"):
        match.refuses(0, Mark(9), "taken")
    with pytest.raises(AssertionError, match="No deadline"):
        match.time_out()
    with pytest.raises(IllegalMove):
        match.play(1, Mark(0))
    with pytest.raises(FlowError, match=r"state\.cells"), match.rigged() as board:
        board.cells[0] = "X"
    assert match.view(0) == {"cells": [None] * 9}


def test_the_limit_itself_is_in_time():
    match = start(Path(__file__).parents[2] / "examples/blackjack")
    match.wait(30)
    assert match.result is None
    match.wait(0.001)
    assert match.result is not None


def test_seats_join_and_resign():
    match = start(
        faulty.after_each_pick(faulty.nothing, seats=(1, 3), join=lambda table, seat: None)
    )
    assert [match.join(), match.join()] == [1, 2]
    match.resign(0)
    assert match.result.winners == [1, 2]
