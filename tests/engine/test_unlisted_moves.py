"""A `check` may rely on an open move's limits, even while `options` does not list that move."""

import pytest

from parlour import Game, IllegalMove, Move, State, amounts, ask, between, flow, subset
from parlour.wording import Wording


class Stall(State):
    is_open: bool
    by_type: bool


class Give(Move):
    goods: dict[str, int]


class Bid(Move):
    chips: int


class Drop(Move):
    cards: list[str]


class Guess(Move):
    number: int


class Say(Move):
    word: str


def moves_of(stall):
    if stall.is_open:
        yield from (Give(amounts({"silk": 2, "tea": 1})), Bid(between(1, 5)), Drop(subset("ab")))


def judge(move):
    if isinstance(move, Give) and move.goods["tea"]:
        return "no_tea", "Keep your tea."
    return True


@flow
async def play(stall):
    kinds = Give | Bid | Drop | Guess | Say
    check = {kinds: judge} if stall.by_type else judge
    await ask("act", 0, kinds, options=lambda: moves_of(stall), check=check, sample=[Guess(1)])


def game_of(is_open=False, by_type=True):
    return Game(
        "stall", seats=1, setup=lambda _: Stall(is_open, by_type), play=play, view=lambda *_: {}
    )


def verdict(move, **how):
    match, _ = game_of(**how).start()
    try:
        match.apply(0, move, match.now)
    except IllegalMove as refusal:
        return refusal.code
    return "accepted"


@pytest.mark.parametrize("move", [Give({"silk": 1, "tea": 0}), Give({}), Bid(2), Drop(["a"])])
def test_a_move_that_may_be_open_is_refused_while_it_is_not_listed(move):
    assert verdict(move, is_open=True) == "accepted"
    assert verdict(move) == "not_allowed"


@pytest.mark.parametrize("by_type", [True, False])
def test_amounts_hold_under_either_kind_of_check_which_may_still_give_the_reason(by_type):
    assert verdict(Give({"silk": -1, "tea": 0}), by_type=by_type) == "not_allowed"
    assert verdict(Give({"tea": 1}), by_type=by_type) == "no_tea"


def test_a_check_alone_judges_what_cannot_be_listed():
    assert verdict(Say("hello")) == verdict(Guess(77)) == "accepted"
    assert verdict(Bid(77), by_type=False) == "accepted"


def test_words_leave_out_amounts_of_none_but_keep_a_records_zeros():
    wording = Wording({}, game_of())
    give = {"type": "give", "goods": {"silk": 0, "tea": 2}, "cell": {"row": 0, "column": 1}}
    assert wording.move(give) == "Give: goods (tea 2), cell (row 0, column 1)"
    assert wording.bare_move(give) == "Give: tea 2; row 0, column 1"
    assert wording.move({"type": "give", "goods": {"silk": 0}}) == "Give: none"
