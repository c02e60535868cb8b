"""`between`, `subset`, and moves that can be listed from their types alone."""

import enum
from collections import Counter
from itertools import combinations
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct, field

from parlour import Anytime, FlowError, Game, IllegalMove, Move, State, ask, between, flow, subset
from parlour.bots import Search, choose, find_bot


class Table(State):
    made: list[str] = []


class Fold(Move):
    pass


class Raise(Move):
    to: int


class Discard(Move):
    cards: list[str]


class Gem(Struct, frozen=True):
    worth: int


class Trade(Move):
    partner: int
    gems: tuple[Gem, ...]
    extra_coins: int = field(name="coins")


class Suit(enum.Enum):
    CUPS = "cups"
    COINS = "coins"


class Declare(Move):
    suit: Suit
    blind: bool
    level: Literal[1, 2] | None


def asking(options, check=None, moves=(Fold, Raise, Discard, Trade), **more):
    @flow
    async def play(table):
        for _ in range(2):
            table.made.append(repr(await ask("act", 0, moves, options=options, check=check)))

    game = Game("g", seats=1, setup=lambda _: Table(), play=play, view=lambda t, _: t, **more)
    return game.start()[0]


def refusal_of(match, move):
    try:
        match.apply(0, move, match.now)
    except IllegalMove as refusal:
        return refusal.message
    return None


def test_a_small_range_is_listed_whole_and_described():
    match = asking(lambda: [Fold(), Raise(between(20, 55, step=10))])
    assert match.legal(0) == [Fold(), *map(Raise, (20, 30, 40, 50))]
    assert match.choices(0) == [{"type": "raise", "to": {"between": [20, 50], "step": 10}}]
    for amount in (10, 25, 55, 60):
        assert refusal_of(match, Raise(amount)) == "Choose a number from 20 to 50, in steps of 10."
    assert refusal_of(match, Discard([])) == "That move is not allowed now."


@pytest.mark.parametrize(("top", "count"), [(100, 100), (101, 24), (10**9, 24), (10**30, 24)])
def test_a_large_range_is_a_spread_with_both_ends(top, count):
    match = asking(lambda: [Raise(between(1, top))])
    legal = match.legal(0)
    assert len(set(legal)) == len(legal) == count
    assert {Raise(1), Raise(top)} <= {*legal}
    assert legal == match.game.load(match.save()).legal(0)
    assert [refusal_of(match, move) for move in (*legal, Raise(top - 7))] == [None] * (count + 1)
    assert refusal_of(match, Raise(top + 1))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from("abcd"), max_size=7), st.integers(0, 4), st.integers(0, 8))
def test_a_small_subset_lists_each_handful_once(hand, least, most):
    match = asking(lambda: [Discard(subset(hand, least, most))])
    every = {each for size in range(least, most + 1) for each in combinations(sorted(hand), size)}
    assert sorted(tuple(sorted(move.cards)) for move in match.legal(0)) == sorted(every)
    assert bool(match.choices(0)) == bool(every)


def test_a_subset_takes_any_order_and_each_item_as_often_as_given():
    match = asking(lambda: [Discard(subset(["a", "b", "a"], least=2, most=9))])
    described = {"subset": ["a", "b", "a"], "least": 2, "most": 3}
    assert match.choices(0) == [{"type": "discard", "cards": described}]
    assert refusal_of(match, Discard(["b", "a", "a"])) is None
    assert refusal_of(match, Discard(["a"])) == "Choose 2 to 3, not 1."
    for cards in ("bb", "aaa", "ac"):
        assert "on offer" in refusal_of(match, Discard([*cards]))


@pytest.mark.parametrize(("least", "most"), [(0, None), (20, 20), (1, 3)])
def test_a_subset_of_forty_is_a_spread_that_reaches_every_card(least, most):
    hand = [f"card {number}" for number in range(40)]
    match = asking(lambda: [Discard(subset(hand, least, most))])
    legal = match.legal(0)
    sizes = Counter(len(move.cards) for move in legal)
    assert (len(legal), min(sizes), max(sizes)) == (24, least, most or 40)
    assert len({card for move in legal for card in move.cards}) >= (40 if most != 3 else 30)
    assert not any(refusal_of(match, move) for move in legal)


def test_several_fields_may_be_open_beside_fixed_ones():
    gems = [Gem(1), Gem(2)]
    match = asking(lambda: [Trade(p, subset(gems, 1), between(0, 10**p)) for p in (1, 6)])
    assert match.choices(0)[0] == {
        "type": "trade",
        "partner": 1,
        "gems": {"subset": [{"worth": 1}, {"worth": 2}], "least": 1, "most": 2},
        "coins": {"between": [0, 10], "step": 1},
    }
    assert Trade(1, (Gem(1), Gem(2)), 10) in match.legal(0)
    assert not any(refusal_of(match, move) for move in match.legal(0))
    trade = {"type": "trade", "gems": [{"worth": 2}], "coins": 11}
    assert refusal_of(match, trade | {"partner": 6}) is None
    assert refusal_of(match, trade | {"partner": 1}) == "Choose a number from 0 to 10."
    assert refusal_of(match, trade | {"partner": 2})


def test_check_narrows_a_choice_and_never_widens_it():
    match = asking(lambda: [Raise(between(1, 10**6)), Raise(-7)], lambda move: move.to % 7 == 0)
    legal = match.legal(0)
    assert len(legal) > 5
    assert all(move.to % 7 == 0 for move in legal)
    assert [bool(refusal_of(match, Raise(to))) for to in (14, -7, 15, -14)] == [0, 0, 1, 1]


def test_open_moves_can_be_kept_in_a_local():
    @flow
    async def offer(table, moves):
        table.made.append(repr(await ask("act", 0, Raise | Discard, options=moves)))

    @flow
    async def play(table):
        await offer(table, [Raise(between(1, 500)), Discard(subset({"b", "a"}))])

    game = Game("g", seats=1, setup=lambda _: Table(), play=play, view=lambda t, _: t)
    match = game.load(game.start()[0].save())
    assert match.choices(0)[1]["cards"]["subset"] == ["a", "b"]
    assert match.apply(0, Raise(333), match.now)[0].state.made == ["Raise(to=333)"]


def test_an_any_time_move_may_be_open():
    def note(table, seat, move):
        table.made.append(str(move.to))

    handler = Anytime(Raise, note, options=lambda table, seat: [Raise(between(1, 3))])
    match = asking([Fold()], moves=Fold, anytime=[handler])
    assert match.legal(0) == [Fold(), Raise(1), Raise(2), Raise(3)]
    assert len(match.choices(0)) == 1
    assert refusal_of(match, Raise(4))


def test_flags_enums_and_literals_are_listed_with_no_options():
    match = asking(None, lambda move: move != Declare(Suit.CUPS, True, None), (Declare, Raise))
    assert len(set(match.legal(0))) == 2 * 2 * 3 - 1
    assert match.choices(0) == []
    anytime = [Anytime(Declare, lambda *_: None)]
    assert asking(None, moves=Fold, anytime=anytime).legal(0) == [Fold()]


@pytest.mark.parametrize("bot", [find_bot("random"), Search(iterations=20)])
def test_both_bots_answer_a_huge_choice(bot):
    match = asking(lambda: [Raise(between(1, 10**9)), Discard(subset(map(str, range(40))))])
    assert refusal_of(match, choose(bot, match, 0, seed=1)) is None


@pytest.mark.parametrize("call", [lambda: between(0, 1.5), lambda: between(0, 9, 0)])
def test_a_range_is_of_whole_numbers(call):
    with pytest.raises(FlowError, match="whole numbers"):
        call()
