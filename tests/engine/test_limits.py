"""A view and a list of moves have limits, which the engine applies only when it is asked to."""

from itertools import count

import pytest

from parlour import Anytime, Game, Move, State, ask, between, flow
from parlour.engine import LARGEST_VIEW, MOST_LISTED, turn_as_sent
from parlour.flows.errors import FlowError
from parlour.testing import Fault, check


class Table(State):
    pass


class Pick(Move):
    n: int


class Shout(Move):
    n: int


@flow
async def endless(table):
    await ask("pick", 0, Pick, options=lambda: map(Pick, count()))


@flow
async def checked(table):
    await ask("pick", 0, Pick, options=lambda: map(Pick, count()), check=lambda move: move.n < 2)


@flow
async def spelt_out(table):
    await ask("pick", 0, Pick, options=[Pick(between(1, 4)), Pick(between(5, 8))])


@flow
async def five(table):
    await ask("pick", 0, Pick, options=[Pick(n) for n in range(5)])


@flow
async def one_too_many(table):
    await ask("pick", 0, Pick, options=lambda: map(Pick, range(MOST_LISTED + 1)))


def game_of(play, view=lambda *_: {}, **more):
    return Game("g", seats=1, setup=lambda _: Table(), play=play, view=view, **more)


@pytest.mark.parametrize("play", [endless, checked, spelt_out])
def test_listing_stops_at_the_limit_and_names_the_wait(play):
    match, _ = game_of(play).start()
    with pytest.raises(FlowError, match=r"at wait 'pick': more than 5 moves.*`between`"):
        turn_as_sent(match, 0, most=5)


def test_the_limit_is_on_all_of_a_seats_moves_together():
    shout = Anytime(Shout, lambda *_: None, options=lambda *_: [Shout(1)])
    match, _ = game_of(five, anytime=[shout]).start()
    assert turn_as_sent(match, 0, most=6) == turn_as_sent(match, 0)
    with pytest.raises(FlowError, match=r"Anytime\(Shout\): more than 5"):
        turn_as_sent(match, 0, most=5)


def test_the_engine_sets_no_limit_by_itself():
    match, _ = game_of(one_too_many).start()
    assert len(turn_as_sent(match, 0)["legal"]) == len(match.legal(0)) == MOST_LISTED + 1


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (game_of(one_too_many), "more than 10,000 moves"),
        (game_of(five, lambda *_: "x" * LARGEST_VIEW), "4,194,306 bytes"),
    ],
)
def test_check_reports_either_limit(game, words):
    with pytest.raises(Fault, match=words) as caught:
        check(game, matches=1)
    assert caught.value.kind == "size"
