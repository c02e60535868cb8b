"""The actions reach every legal move and no other, in few steps."""

import random
from enum import Enum
from itertools import permutations, product
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from parlour import Move, between, subset
from parlour.learning import CannotEncode, env
from tests.learning.games import allowed, one_question, take

Square = Annotated[int, Meta(ge=0, lt=64)]


class Suit(Enum):
    CLUBS = "clubs"
    HEARTS = "hearts"


class Spot(Struct, frozen=True):
    x: Annotated[int, Meta(gt=0, le=4, multiple_of=2)]
    y: bool


class Lead(Move):
    suit: Suit | None
    at: Spot


class Slide(Move):
    start: Square
    end: Square


class Raise(Move):
    to: int


class Discard(Move):
    cards: list[str]


class Trade(Move):
    give: frozenset[Literal["a", "b", "c"]]
    price: Annotated[int, Meta(ge=-500, le=500)]


class Dial(Move):
    first: Literal[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
    second: Literal[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


HUGE = Raise(between(0, 10**20))
DIGITS = subset("0123456789")


def reachable(table, path=()):
    """The move at the end of each way through the masks."""
    table.reset()
    take(table, *path)
    if table.terminations["seat_0"]:
        return [table.match.state.move]
    names = allowed(table)
    assert names, f"{path} is a dead end"
    return [move for name in names for move in reachable(table, (*path, name))]


def test_bounded_types_give_an_action_for_each_move():
    table = env(one_question(Lead))
    assert table.action_space("seat_0").n == 3 * 2 * 2
    moves = [Lead(None, Spot(4, True)), Lead(Suit.HEARTS, Spot(2, False))]
    assert set(reachable(env(one_question(Lead, lambda: moves)))) == set(moves)


def test_moves_that_are_listed_by_type_are_all_reached_though_legal_has_a_spread():
    game = one_question(Dial, check=lambda move: move.first != move.second)
    assert 10 < len(game.start()[0].legal(0)) < 110
    assert len(set(reachable(env(game)))) == 110


def test_a_move_with_many_values_is_chosen_a_field_at_a_time():
    moves = [Slide(1, 9), Slide(1, 17), Slide(63, 0)]
    table = env(one_question(Slide, lambda: moves))
    assert table.action_space("seat_0").n == 1 + 64 + 64
    assert reachable(table) == moves
    table.reset()
    take(table, "slide start=… end=…", "slide.start 1")
    assert allowed(table) == ["slide.end 9", "slide.end 17"]


@pytest.mark.parametrize(("low", "high", "step"), [(0, 0, 1), (95, 312, 1), (7, 5000, 35)])
def test_a_long_range_is_chosen_by_its_digits(low, high, step):
    game = one_question(Raise, lambda: [Raise(between(low, high, step))])
    table = env(game, actions=[Raise(between(0, 10**9 - 1))])
    assert table.action_space("seat_0").n == 1 + 9 * 10
    assert [move.to for move in reachable(table)] == [*range(low, high + 1, step)]


def test_any_number_of_a_huge_range_takes_a_step_for_each_digit():
    table = env(one_question(Raise, lambda: [Raise(between(1, 10**20))]), actions=[HUGE])
    table.reset()
    take(table, "raise to=…", f"raise.to +0×{10**20}")
    take(table, *(f"raise.to +7×{10**power}" for power in reversed(range(20))))
    assert table.match.state.move == Raise(int("7" * 20))


def test_a_subset_is_chosen_an_item_at_a_time_in_any_order():
    game = one_question(Discard, lambda: [Discard(subset("aab", 1, 2))])
    table = env(game, actions=[Discard(subset("abc"))])
    found = sorted("".join(move.cards) for move in reachable(table))
    assert found == ["a", "aa", "ab", "b", "ba"]


def test_the_steps_so_far_are_observed():
    game = one_question(Discard, lambda: [Discard(subset("aaab"))])
    table = env(game, actions=[Discard(subset("abc"))])
    table.reset()
    assert table.last()[0]["observation"].tolist() == [1, 0, 0, 0, 0, 0, 0]
    take(table, "discard cards=…", 'discard.cards +"a"', 'discard.cards +"a"')
    assert table.last()[0]["observation"].tolist() == [1, 0, 1, 2, 0, 0, 0]


def test_check_rules_out_the_steps_that_lead_to_nothing_legal():
    def check(move):
        return sum(map(int, move.cards)) == 7

    game = one_question(Discard, lambda: [Discard(subset("123469"))], check)
    found = {"".join(move.cards) for move in reachable(env(game, actions=[Discard(DIGITS)]))}
    assert found == {"".join(way) for cards in ("16", "34", "124") for way in permutations(cards)}


def test_two_open_fields_and_a_check_across_them():
    def check(move):
        return move.price == 100 * len(move.give) - 101

    game = one_question(Trade, lambda: [Trade(subset("ab"), between(-101, 101))], check)
    expected = {Trade(frozenset(give), 100 * len(give) - 101) for give in ("", "a", "b", "ab")}
    assert set(reachable(env(game))) == expected


def test_a_check_that_refuses_nearly_everything_leaves_no_dead_end():
    game = one_question(Raise, lambda: [Raise(between(1, 10**6))], lambda move: move.to == 10**6)
    assert reachable(env(game, actions=[Raise(between(0, 10**6))])) == [Raise(10**6)]


def test_random_steps_through_a_large_subset_end_in_a_legal_move():
    cards = ["".join(card) for card in product("23456789TJQKA", "cdhs")]
    game = one_question(Discard, lambda: [Discard(subset(cards, 5, 9))], lambda m: "2c" in m.cards)
    table, chance = env(game, actions=[Discard(subset(cards))]), random.Random(1)
    table.reset()
    while not table.terminations["seat_0"]:
        take(table, chance.choice(allowed(table)))
    start, _ = game.start()
    assert start.apply(0, table.match.state.move, start.now)[0].result


def test_a_few_whole_moves_may_stand_for_a_range():
    game = one_question(Raise, lambda: [Raise(between(20, 500))])
    assert reachable(env(game, actions=map(Raise, (10, 20, 100, 1000)))) == [Raise(20), Raise(100)]


@pytest.mark.parametrize(
    ("option", "action"),
    [
        (Raise(7), Raise(between(0, 5))),
        (Raise(between(6, 9)), Raise(between(0, 5))),
        (Raise(between(0, 2000)), Raise(between(0, 1000))),
        (Discard(subset("az")), Discard(subset("abc"))),
        (Discard(["z"]), Discard(subset("abc"))),
    ],
)
def test_a_listed_move_with_no_action_is_an_error(option, action):
    table = env(one_question(type(option), lambda: [option]), actions=[action])
    with pytest.raises(CannotEncode, match=r"lists \{.*not among its `actions`"):
        table.reset()
        table.last()


def test_actions_must_be_the_games_moves():
    with pytest.raises(CannotEncode, match="holds 3, which is not a move"):
        env("tictactoe", actions=[3])


def test_the_error_says_which_is_missing():
    def problem(**given):
        with pytest.raises(CannotEncode) as raised:
            env(one_question(Raise, lambda: [Raise(1)], observation=None), **given)
        return str(raised.value)

    actions, observation = "needs `actions`: there are no bounds on Raise.to", "an `observation`"
    assert actions in problem() and observation in problem()
    assert observation not in problem(observation=lambda *_: [1])
    assert actions not in problem(actions=[Raise(1)])
