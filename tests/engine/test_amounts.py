"""`amounts` leaves a dict of counts open."""

from enum import Enum
from itertools import islice, product
from random import Random

import pytest

from parlour import FlowError, Game, IllegalMove, Move, State, amounts, ask, flow
from parlour.engine import as_sent, domains_in


class Good(Enum):
    WOOD = "wood"
    ORE = "ore"


class Give(Move):
    goods: dict[Good, int]


class Market(State):
    hand: dict[Good, int]
    given: list[dict[Good, int]] = []


@flow
async def play(market):
    while True:
        offered = [Give(amounts(market.hand, least=1, most=3))]
        move = await ask(
            "give", 0, Give, options=offered, check=lambda give: give.goods[Good.ORE] < 9
        )
        market.given.append(move.goods)


def start(wood=3, ore=1):
    hand = {Good.WOOD: wood, Good.ORE: ore}
    game = Game("give", seats=1, setup=lambda _: Market(hand), play=play, view=lambda *_: {})
    return game.load(game.start()[0].save())


def test_clients_are_told_the_limits_and_the_rules_get_every_key():
    match = start()
    described = {"amounts": {"wood": 3, "ore": 1}, "least": 1, "most": 3}
    assert match.choices(0) == [{"type": "give", "goods": described}]
    assert len(match.legal(0)) == 6
    match, _ = match.apply(0, {"type": "give", "goods": {"wood": 2}}, match.now)
    assert match.state.given == [{Good.WOOD: 2, Good.ORE: 0}]
    assert start(0, 0).legal(0) == start(0, 0).choices(0) == []


@pytest.mark.parametrize(
    ("goods", "said"),
    [
        ({"ore": 2}, "at most 1 of ore, not 2"),
        ({"wood": 3, "ore": 1}, "1 to 3 in all, not 4"),
        ({}, "1 to 3 in all, not 0"),
        ({"wood": 3, "ore": -1}, "from 0 up"),
        ({"wood": 1.5}, "malformed"),
        ({"gold": 1}, "malformed"),
    ],
)
def test_amounts_out_of_bounds_are_refused_in_words(goods, said):
    with pytest.raises(IllegalMove, match=said):
        start().apply(0, {"type": "give", "goods": goods}, start().now)


def test_a_key_that_is_not_on_offer_may_only_be_zero():
    domain = amounts({"wood": 3})
    assert {"wood": 1, "gold": 1} not in domain
    assert domain.completed({"gold": 0}) == {"wood": 0} and {"gold": 0} in domain


@pytest.mark.parametrize("seed", range(40))
def test_every_method_agrees_with_a_count_by_brute_force(seed):
    dice = Random(seed)
    limits = {name: dice.randint(0, 3) for name in "abcd"[: dice.randint(0, 4)]}
    least, most = dice.randint(0, 4), dice.randint(0, 8)
    rows = product(*(range(limit + 2) for limit in limits.values()))
    tried = [dict(zip(limits, row, strict=True)) for row in rows]
    right = [
        x for x in tried if least <= sum(x.values()) <= most and all(x[n] <= limits[n] for n in x)
    ]
    domain = amounts(limits, least, most)
    assert [*domain.each()] == [each for each in tried if each in domain] == right
    assert not domain.is_more_than(len(right))
    assert domains_in({"goods": as_sent(domain.describe())}) == {"goods": domain}
    if right:
        drawn = [*islice(domain.spread(), 40), *(domain.sample(dice) for _ in range(20))]
        assert all(x in right and domain.sample_near(x, dice) in right for x in drawn)


def test_a_huge_space_is_never_gone_through():
    domain = amounts(dict.fromkeys(range(2000), 10**9), least=10**12)
    assert domain.is_more_than(100)
    assert all(x in domain for x in (*islice(domain.spread(), 3), domain.sample(Random(0))))


@pytest.mark.parametrize("given", [(["wood"],), ({"wood": 1.5},), ({(1, 2): 1},), ({}, "1")])
def test_a_slip_is_explained(given):
    with pytest.raises(FlowError, match="amounts"):
        amounts(*given)
