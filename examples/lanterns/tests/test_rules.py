import pytest
from lanterns import game
from lanterns.bot import trader
from lanterns.moves import Accept, Claim, Counter, Decline, Done, Light, Offer, Traded, Withdraw
from lanterns.valley import CROPS, LAND, Terms

from parlour.bots import choose
from parlour.testing import check, start

POST, NEXT_POST = "A1 SE corner", "A1 NE corner"


def goods(**held):
    return dict.fromkeys(CROPS, 0) | held


@pytest.fixture
def match():
    """The first market. The three players have only tea, only rice and only honey."""
    match = start(game, seats=3)
    with match.rigged() as valley:
        valley.crops |= {"A1": "tea", "A2": "rice", "B2": "honey"}
    for seat, field in enumerate(["A1", "A2", "B2"]):
        match.play(seat, Claim(field))
    assert match.state.goods[0] == goods(tea=4, rice=1, honey=1, silk=1)
    with match.rigged() as valley:
        valley.goods = [goods(tea=4), goods(rice=4), goods(honey=4)]
    return match


def asked(match):
    return [*match.waiting]


def test_random_matches_show_no_fault():
    check(game, matches=1, options={"nights": 1})


def test_a_counter_offer_goes_to_one_player_and_ends_their_offer(match):
    match.play(0, Offer({"tea": 1}, {"rice": 2}))
    match.play(1, Counter(0, {"rice": 1}, {"tea": 1}))
    terms = Terms(1, {"rice": 1}, {"tea": 1})
    assert match.state.stalls[0].offer is None
    match.refuses(2, Accept(terms), "offer_gone")
    match.play(0, Accept(terms))
    assert match.state.goods[:2] == [goods(tea=3, rice=1), goods(tea=1, rice=3)]


def test_an_acceptance_fails_once_the_offer_has_changed_or_gone(match):
    seen = Terms(0, {"tea": 3}, {"rice": 1})
    match.play(0, Offer(seen.give, seen.get))
    match.refuses(2, Accept(seen), "too_dear")
    match.play(0, Offer({"tea": 1}, {"rice": 3}))
    match.refuses(1, Accept(seen), "offer_gone")
    match.play(0, Withdraw())
    match.refuses(1, Accept(Terms(0, {"tea": 1}, {"rice": 3})), "offer_gone")
    match.refuses(0, Offer({"tea": 1}, {"tea": 2}), "same_crop")


def test_no_offer_is_made_without_the_goods_or_beyond_the_limit(match):
    with match.rigged() as valley:
        valley.goods[2] = goods()
    match.refuses(2, Offer(goods(tea=1), goods(rice=1)))
    match.refuses(1, Counter(0, goods(rice=-1), goods(tea=1)))
    for _ in range(8):
        match.play(0, Offer({"tea": 1}, {"rice": 1}))
    match.refuses(0, Offer(goods(tea=1), goods(rice=1)), "not_allowed")


def test_goods_cannot_be_promised_twice(match):
    match.play(0, Offer({"tea": 4}, {"rice": 1}))
    match.play(2, Offer({"honey": 1}, {"tea": 1}))
    match.play(0, Accept(Terms(2, {"honey": 1}, {"tea": 1})))
    match.refuses(1, Accept(Terms(0, {"tea": 4}, {"rice": 1})), "offer_gone")


def test_those_who_are_done_still_answer_offers_that_they_could_afford(match):
    match.play(1, Done())
    match.play(2, Done())
    match.play(0, Offer({"tea": 1}, {"rice": 1}))
    match.play(0, Done())
    assert asked(match) == [1]
    match.play(1, Decline(Terms(0, {"tea": 1}, {"rice": 1})))
    assert asked(match) == [0]


def test_a_lantern_scores_for_variety_own_fields_and_garlands(match):
    with match.rigged() as valley:
        valley.goods = [goods(tea=2, rice=2, honey=1), goods(), goods()]
    match.time_out()
    match.play(0, Light(POST))
    assert match.state.scores[0] == 6 + 1
    match.play(0, Light(NEXT_POST))
    assert match.state.scores[0] == 7 + 3 + 1 + 1
    assert match.view(None)["owners"][LAND.edge_between(POST, NEXT_POST)] == 0
    assert (match.state.night, asked(match)) == (2, [0])


def test_the_bot_takes_a_fair_offer_and_not_a_greedy_one(match):
    match.play(0, Offer({"tea": 1}, {"rice": 4}))
    assert isinstance(choose(trader, match.match, 1, seed=0), Counter)
    match.play(0, Offer({"tea": 2}, {"rice": 2}))
    assert isinstance(choose(trader, match.match, 1, seed=0), Accept)


def test_bots_trade_with_one_another_and_finish():
    (match, _), trades = game.start(4, seed=0), 0
    while not match.result and match.seq < 400:
        seat = match.waiting[match.seq % len(match.waiting)].seat
        match, events = match.apply(seat, choose(trader, match, seat, seed=match.seq), match.now)
        trades += sum(isinstance(event, Traded) for event in events)
    assert match.result and trades >= 6
